"""What one asks of a linear-chain CRF: likelihood, marginals, the best path and likely spans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_authorsent.checks import check_setting
from spacy_authorsent.crf import kernels
from spacy_authorsent.crf.schemes import Scheme


@dataclass(frozen=True)
class Chain:
    """The CRF's scores for a batch of sentences.

    emissions: (n_words, n_tags).
    transitions: (n_tags + 1, n_tags + 1), the sentence's edge last. Those the scheme forbids are ignored.
    bounds: (n_sentences + 1,) rising from 0 to n_words.
    """

    scheme: Scheme
    emissions: np.ndarray
    transitions: np.ndarray
    bounds: np.ndarray

    def __post_init__(self) -> None:
        bounds = self.bounds
        if bounds[0] != 0 or (bounds[1:] < bounds[:-1]).any():
            raise ValueError("sentence bounds must rise from 0")
        wanted = ((bounds[-1], self.scheme.n_tags), self.scheme.legal.shape)
        if (self.emissions.shape, self.transitions.shape) != wanted:
            raise ValueError(f"emissions and transitions must have the shapes {wanted}")

    @cached_property
    def _scores(self) -> np.ndarray:
        return np.ascontiguousarray(self.emissions, np.float64)

    @cached_property
    def _masked_transitions(self) -> np.ndarray:
        return np.where(self.scheme.legal, self.transitions.astype(np.float64), -np.inf)

    @cached_property
    def _moves(self) -> np.ndarray:
        return np.exp(self._masked_transitions)

    @cached_property
    def _lattice(self) -> kernels.Lattice:
        return self._sum_paths(np.ones(self.emissions.shape, bool))

    def _sum_paths(self, allowed: np.ndarray) -> kernels.Lattice:
        weights, alpha, beta = np.empty((3, *allowed.shape))
        lattice = kernels.Lattice(weights, alpha, beta, np.empty(len(self.bounds) - 1))
        kernels.forward_backward(self._scores, allowed, self._moves, self.bounds, lattice)
        return lattice

    def _sum_allowed_paths(self, allowed: np.ndarray) -> kernels.Lattice:
        if allowed.shape != self.emissions.shape:
            raise ValueError(f"allowed tags must have the shape {self.emissions.shape}")
        gold = self._sum_paths(np.ascontiguousarray(allowed, bool))
        if not np.isfinite(gold.log_partition).all():
            raise ValueError("no legal path uses only the allowed tags")
        return gold

    def log_partition(self) -> np.ndarray:
        """(n_sentences,)"""
        return self._lattice.log_partition

    def marginals(self) -> np.ndarray:
        """(n_words, n_tags)"""
        return self._lattice.alpha * self._lattice.beta

    def loss(self, allowed: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """-log P(the path uses only `allowed` tags), and its gradient for emissions and for transitions.

        allowed: (n_words, n_tags) booleans. One tag a word is ordinary gold; all of them is "not annotated".
        """
        gold = self._sum_allowed_paths(allowed)
        counts = np.zeros((2, *self.transitions.shape))
        kernels.count_transitions(self._lattice, self._moves, self.bounds, counts[0])
        kernels.count_transitions(gold, self._moves, self.bounds, counts[1])
        loss = float((self.log_partition() - gold.log_partition).sum())
        return loss, self.marginals() - gold.alpha * gold.beta, counts[0] - counts[1]

    def probability(self, allowed: np.ndarray) -> np.ndarray:
        """(n_sentences,) P(the path uses only `allowed` tags)."""
        return np.exp(self._sum_allowed_paths(allowed).log_partition - self.log_partition())

    def best_path(self) -> np.ndarray:
        """(n_words,) tags."""
        path = np.empty(len(self.emissions), np.int32)
        kernels.viterbi(self._scores, self._masked_transitions, self.bounds, np.empty_like(self._scores), path)
        return path

    def likely_spans(self, floor: float) -> tuple[np.ndarray, np.ndarray]:
        """The (n_spans, 2) spans, in order, whose exact extent has probability `floor` or more, and those."""
        check_setting("floor", floor, 1e-9, 1.0)
        within = self._moves * self.scheme.continues
        n_found = len(self.emissions)
        while True:
            found = np.empty((n_found, 3))
            n_found = kernels.find_spans(self._lattice, within, self._moves - within, self.bounds, floor, found)
            if n_found <= len(found):
                return found[:n_found, :2].astype(np.int64), np.minimum(found[:n_found, 2], 1.0)
