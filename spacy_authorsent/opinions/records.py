"""Opinions in word indices to the plain records on a Doc."""

from itertools import pairwise

import numpy as np

from spacy_authorsent.lang.words import OPERATORS, SENTIMENTS, Operator, Role, Sentiment
from spacy_authorsent.opinions.gold import Record
from spacy_authorsent.opinions.holders import AUTHOR, Opinion
from spacy_authorsent.opinions.words import Sentences, Span

NEGATION_REACH = 3
SCORE_DIGITS = 4
VALENCE = np.zeros(len(SENTIMENTS), np.int64)
VALENCE[[Sentiment.POSITIVE, Sentiment.VERY_POSITIVE, Sentiment.NEGATIVE, Sentiment.VERY_NEGATIVE]] = 1, 2, -1, -2
OPERATOR_VALENCE = np.zeros(len(OPERATORS), np.int64)
OPERATOR_VALENCE[[Operator.APPROVAL, Operator.OBJECTION]] = 2, -2


def word_valence(sentences: Sentences) -> np.ndarray:
    """(n_words,) from -2 to 2, reversed shortly after a negation in the same clause."""
    columns = sentences.words.columns
    of_operator = OPERATOR_VALENCE[columns["operator"]]
    valence = np.where(of_operator, of_operator, VALENCE[columns["sentiment"]] * (columns["role"] == 0))
    here = np.arange(len(valence))
    last_negation = np.maximum.accumulate(np.where(columns["role"] == Role.NEGATION, here, -1))
    last_mark = np.maximum.accumulate(np.where(columns["mark"], here, sentences.bounds[sentences.of_word] - 1))
    valence[(here - last_negation <= NEGATION_REACH) & (last_negation > last_mark)] *= -1
    return valence


def add_lexical_polarity(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """Where the tagger gave no polarity, count the sentiment words of the expression and statement."""
    if not sentences.words.lexicon.has_sentiment:
        return
    totals = [0, *np.cumsum(word_valence(sentences)).tolist()]
    for sentence, opinions in enumerate(chosen):
        for opinion in opinions:
            if opinion.polarity is None:
                # "Condemned" outweighs whatever good things were condemned.
                balance = totals[opinion.expression[1]] - totals[opinion.expression[0]] if opinion.expression else 0
                spans = [sentences.extent(sentence)] if opinion.holder == AUTHOR else opinion.statement
                balance = balance or sum(totals[end] - totals[start] for start, end in spans)
                if balance or spans:
                    opinion.polarity = "positive" if balance > 0 else "negative" if balance < 0 else "neutral"


def to_records(
    sentences: Sentences, starts: np.ndarray, ends: np.ndarray, chosen: list[list[Opinion]]
) -> list[list[Record]]:
    """Each document's records. `starts` and `ends` are the words' character offsets."""
    start_chars, end_chars = starts.tolist(), ends.tolist()

    def offsets(span: Span) -> list[int]:
        return [start_chars[span[0]], end_chars[span[1] - 1]]

    documents = []
    for first, stop in pairwise(sentences.documents):
        records: list[Record] = []
        for sentence in range(first, stop):
            opinions = chosen[sentence]
            if len(opinions) > 1:
                opinions.sort(
                    key=lambda opinion: (opinion.parent is not None, -opinion.score, opinion.expression or ())
                )
            offset = len(records)
            records += [
                {
                    "holder": opinion.holder if isinstance(opinion.holder, str) else offsets(opinion.holder),
                    "sentence": offsets(sentences.extent(sentence)),
                    "score": round(opinion.score, SCORE_DIGITS),
                    "expression": [offsets(opinion.expression)] if opinion.expression else [],
                    "statement": [offsets(span) for span in sorted(opinion.statement)],
                    "target": [offsets(span) for span in opinion.target],
                    "polarity": opinion.polarity,
                    "holder_name": opinion.name,
                    "parent": offset + opinions.index(opinion.parent) if opinion.parent in opinions else None,
                }
                for opinion in opinions
            ]
        documents.append(records)
    return documents
