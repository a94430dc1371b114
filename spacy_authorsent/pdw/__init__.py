"""Profile-specific document weighting (PDW), on texts and arrays.

The scikit-learn transformer is `spacy_authorsent.pdw.transformer.PDWTransformer`.
"""
