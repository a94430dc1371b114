"""A trained profiler: probabilities, the terms behind them, and its saved state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from spacy_authorsent.checks import check_array, check_offsets, check_setting
from spacy_authorsent.errors import ModelError
from spacy_authorsent.pdw.forest import Forest
from spacy_authorsent.pdw.reader import TermReader, check_weights

Label = str | int | float | bool


class Term(NamedTuple):
    term: str
    view: str
    weight: float


@dataclass(frozen=True)
class Calibration:
    """Scales the evidence and leaves the groups' shares alone, so no sharpness means those shares."""

    MAX_SHARPNESS: ClassVar[float] = 1000.0

    log_shares: np.ndarray  # (n_groups,)
    sharpness: float

    def log_probs(self, scores: np.ndarray, trust: np.ndarray) -> np.ndarray:
        """From (n_documents, n_groups) scores, and each document's trust."""
        evidence = scores.astype(np.float64) - self.log_shares
        logits = self.log_shares + self.sharpness * trust[:, None] * evidence
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


class Projection(NamedTuple):
    """A document's features: `tf_idf @ weights - offsets`, with the views' terms side by side."""

    weights: csr_array  # (n_terms of all views, n_features)
    offsets: np.ndarray  # (n_features,)

    def apply(self, matrices: Sequence[csr_array]) -> Any:
        features = hstack(matrices, "csr") @ self.weights
        return features.toarray() - self.offsets if self.offsets.any() else features


@dataclass(frozen=True)
class TraitModel:
    """A linear classifier over document weights is linear in the terms, and is kept that way.

    With a forest, the linear model only explains: it is a logistic regression on the forest's features.
    """

    labels: list[Label]
    term_scores: list[np.ndarray]  # (n_terms, n_groups) for each view
    intercepts: np.ndarray  # (n_groups,)
    calibration: Calibration
    forest: tuple[Projection, Forest] | None

    def log_probs(self, matrices: Sequence[csr_array], trust: np.ndarray) -> np.ndarray:
        """(n_documents, n_groups) from each view's TF-IDF."""
        if self.forest:
            projection, forest = self.forest
            return self.calibration.log_probs(forest.scores(projection.apply(matrices)), trust)
        by_view = (matrix @ scores for matrix, scores in zip(matrices, self.term_scores, strict=True))
        return self.calibration.log_probs(sum(by_view, self.intercepts), trust)

    def leanings(self, view: int, group: int, terms: np.ndarray | slice) -> np.ndarray:
        """What a unit of each term's TF-IDF adds to the group's log odds against the average other group."""
        scores = self.term_scores[view][terms].astype(np.float64)
        others = (scores.sum(axis=1) - scores[:, group]) / (len(self.labels) - 1)
        return (scores[:, group] - others) * (1 if self.forest else self.calibration.sharpness)

    def get_state(self) -> dict[str, Any]:
        state = {
            "labels": self.labels,
            "term_scores": self.term_scores,
            "intercepts": self.intercepts,
            "log_shares": self.calibration.log_shares,
            "sharpness": self.calibration.sharpness,
            "forest": None,
        }
        if self.forest:
            (weights, offsets), forest = self.forest
            state["forest"] = {
                **forest._asdict(),
                "term_offsets": weights.indptr.astype(np.int64),
                "term_features": weights.indices.astype(np.int64),
                "term_weights": weights.data,
                "feature_offsets": offsets,
            }
        return state

    @classmethod
    def from_state(cls, state: dict[str, Any], view_sizes: Sequence[int]) -> Self:
        labels = state["labels"]
        plain = isinstance(labels, list) and all(isinstance(label, Label) for label in labels)
        if not plain or len(labels) < 2 or len(set(map(str, labels))) != len(labels):
            raise ModelError("a trait's labels are not two or more different values")
        check_setting("sharpness", state["sharpness"], 0.0, Calibration.MAX_SHARPNESS)
        log_shares = check_weights("log_shares", state["log_shares"], (len(labels),))
        return cls(
            labels,
            [
                check_weights("term_scores", scores, (size, len(labels)))
                for scores, size in zip(state["term_scores"], view_sizes, strict=True)
            ],
            check_weights("intercepts", state["intercepts"], (len(labels),)),
            Calibration(log_shares, state["sharpness"]),
            None if state["forest"] is None else _load_forest(state["forest"], sum(view_sizes), len(labels)),
        )


def _load_forest(state: dict[str, Any], n_terms: int, n_groups: int) -> tuple[Projection, Forest]:
    offsets = check_weights("feature_offsets", state["feature_offsets"], (None,))
    weights = check_weights("term_weights", state["term_weights"], (None,))
    features = check_array("term_features", state["term_features"], np.int64, weights.shape, low=0, below=len(offsets))
    starts = check_offsets("term_offsets", state["term_offsets"], np.int64, n_terms, len(weights))
    projection = Projection(csr_array((weights, features, starts), (n_terms, len(offsets))), offsets)
    return projection, Forest.from_state(state, len(offsets), n_groups)


@dataclass(frozen=True)
class ProfileModel:
    reader: TermReader
    traits: dict[str, TraitModel]

    def predict(self, texts: Sequence[str]) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each trait's (n_documents, n_groups) probabilities, and which texts have a known term.

        A text with none gets the groups' shares of the training data.
        """
        matrices = self.reader.read(texts)
        trust = self.reader.trust(matrices)
        return {name: np.exp(trait.log_probs(matrices, trust)) for name, trait in self.traits.items()}, trust > 0

    def driving_terms(self, text: str, trait: str, group: int, n_terms: int) -> list[Term]:
        """The text's terms that add most to the group's log odds."""
        matrices = self.reader.read([text])
        leanings = self.traits[trait].leanings
        trust = self.reader.trust(matrices)
        parts = [
            (row.indices, trust * row.data * leanings(view, group, row.indices)) for view, row in enumerate(matrices)
        ]
        return self._strongest(parts, n_terms)

    def top_terms(self, trait: str, group: int, n_terms: int) -> list[Term]:
        """The terms that speak most for the group, per unit of TF-IDF."""
        leanings = [self.traits[trait].leanings(view, group, slice(None)) for view in range(len(self.reader.views))]
        return self._strongest([(np.arange(len(weights)), weights) for weights in leanings], n_terms)

    def _strongest(self, by_view: Sequence[tuple[np.ndarray, np.ndarray]], n_terms: int) -> list[Term]:
        found = [
            Term(terms.names[columns[place]], terms.view.name, float(weights[place]))
            for terms, (columns, weights) in zip(self.reader.views, by_view, strict=True)
            for place in np.argsort(-weights, kind="stable")[:n_terms]
            if weights[place] > 0
        ]
        return sorted(found, key=lambda term: -term.weight)[:n_terms]

    def get_state(self) -> dict[str, Any]:
        traits = {name: trait.get_state() for name, trait in self.traits.items()}
        return {"reader": self.reader.get_state(), "traits": traits}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        reader = TermReader.from_state(state["reader"])
        if not state["traits"]:
            raise ModelError("it has no trait")
        sizes = [len(terms.names) for terms in reader.views]
        return cls(reader, {name: TraitModel.from_state(trait, sizes) for name, trait in state["traits"].items()})
