"""The head: a score that is a plain sum over tokens, so that explaining it takes no approximation."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.errors import ModelError
from spacy_authorsent.jast.posterior import Reading
from spacy_authorsent.jast.tables import NEGATIVE, POSITIVE
from spacy_authorsent.rating.cues import Marks
from spacy_authorsent.rating.ngrams import PREFIX, WORD, KeyTable, find_ngrams, spread_over_tokens, token_shares
from spacy_authorsent.rating.ordinal import Link
from spacy_authorsent.rating.texts import Texts

# The head input that each row of `token_signals` belongs to.
SIGNALS = ("lexicon", "lexicon", "lexicon", "jast", "jast")
N_LENGTH_TERMS = 2


class Scalars(NamedTuple):
    baseline: float
    author: float  # The multiple of an author's or group's effect that enters the score.
    # Lengths outside those seen in training count as the nearest.
    shortest: float
    longest: float


def token_sentiments(reading: Reading) -> np.ndarray:
    """P(positive) - P(negative) for each token; zero at syntactic ones."""
    return reading.tokens.labels[:, POSITIVE] - reading.tokens.labels[:, NEGATIVE]


def token_evidence(reading: Reading) -> np.ndarray:
    """How steeply each token's log probability under JAST rises with the rating."""
    log_probabilities = np.log(reading.tokens.probabilities[:, :-1])
    return (log_probabilities * _slope_weights(log_probabilities.shape[1])).sum(axis=1)


@cache
def _slope_weights(n_levels: int) -> np.ndarray:
    return np.linspace(-1, 1, n_levels)


def token_signals(texts: Texts, marks: Marks, reading: Reading) -> np.ndarray:
    """(len(SIGNALS), n_tokens)."""
    lexical = [np.maximum(marks.sentiment, 0), np.minimum(marks.sentiment, 0), marks.sentiment * marks.lateness]
    return np.array([*lexical, token_evidence(reading), token_sentiments(reading)]) * token_shares(texts, marks)


def length_terms(lengths: np.ndarray, shortest: float, longest: float) -> np.ndarray:
    """(N_LENGTH_TERMS, n_docs), zero midway between the two."""
    ratios = np.clip(lengths, shortest, longest) / np.sqrt(shortest * longest)
    return np.array([np.log(ratios), np.sqrt(ratios) - 1])


@dataclass(frozen=True)
class Head:
    """Scores are in rating units."""

    keys: np.ndarray  # (n_features,) sorted uint32
    weights: np.ndarray  # (n_features + 1, 2) float32: anywhere, and times lateness; zeros for unknown keys
    signal_weights: np.ndarray  # (len(SIGNALS),)
    length_weights: np.ndarray  # (N_LENGTH_TERMS,)
    scalars: Scalars
    links: tuple[Link, Link]  # For unknown authors, then for known ones.

    @cached_property
    def key_table(self) -> KeyTable:
        return KeyTable.of(self.keys)

    def ngram_contributions(self, texts: Texts, marks: Marks) -> tuple[np.ndarray, np.ndarray]:
        """Each token's part of the n-grams' score, and whether training saw its word or prefix."""
        (ngrams, shares), amounts = find_ngrams(texts, marks), np.empty(len(texts.tokens))
        rows = self.key_table.find(ngrams.keys)[ngrams.entries]
        weights = self.weights.take(rows, axis=0)
        spread_over_tokens((weights[..., 0] + weights[..., 1] * marks.lateness) * shares, marks.indices, amounts)
        return amounts, np.minimum(rows[WORD], rows[PREFIX]) < len(self.keys)

    def signal_contributions(self, signals: np.ndarray) -> np.ndarray:
        return (self.signal_weights[:, None] * signals).sum(axis=0)

    def length_contributions(self, lengths: np.ndarray) -> np.ndarray:
        terms = length_terms(lengths, self.scalars.shortest, self.scalars.longest)
        return (self.length_weights[:, None] * terms).sum(axis=0)

    def probabilities(self, scores: np.ndarray, author_known: np.ndarray) -> np.ndarray:
        if not author_known.any():
            return self.links[0].probabilities(scores)
        return np.where(author_known[:, None], self.links[1].probabilities(scores), self.links[0].probabilities(scores))

    def to_state(self) -> dict[str, Any]:
        saved = {field.name: getattr(self, field.name) for field in fields(self)}
        return saved | {"scalars": np.array(self.scalars), "links": [link._asdict() for link in self.links]}

    @classmethod
    def from_state(cls, state: dict[str, Any], n_values: int) -> "Head":
        keys = check_array("feature keys", state["keys"], np.uint32, (None,))
        scalars = Scalars(*check_array("scalars", state["scalars"], np.float64, (len(Scalars._fields),)).tolist())
        if (keys[1:] <= keys[:-1]).any() or not 0 < scalars.shortest <= scalars.longest:
            raise ModelError("feature keys or review lengths are out of order")
        unknown, known = (Link.from_state(link, n_values) for link in state["links"])
        return cls(
            keys,
            check_array("feature weights", state["weights"], np.float32, (len(keys) + 1, 2)),
            check_array("signal weights", state["signal_weights"], np.float64, (len(SIGNALS),)),
            check_array("length weights", state["length_weights"], np.float64, (N_LENGTH_TERMS,)),
            scalars,
            (unknown, known),
        )
