"""Docs back to text."""

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc


def doc_text(doc: Doc) -> str:
    """`doc.text` without a Python object for every token, which makes it several times as fast."""
    tokens = doc.to_array([ORTH, SPACY]).reshape(len(doc), 2)
    orths, types = np.unique(tokens[:, 0], return_inverse=True)
    pieces = np.array(["", " ", *map(doc.vocab.strings.__getitem__, orths.tolist())], object)
    tokens[:, 0] = types + 2
    return "".join(pieces[tokens.ravel().view(np.int64)].tolist())
