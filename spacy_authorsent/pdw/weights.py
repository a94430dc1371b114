"""Term weights for each group, from statistics that are sums over documents.

The paper's symbols, for term t and group j: a and b count the group's documents with and without t, and
c and d the other groups' documents.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from spacy_authorsent.errors import SettingError
from spacy_authorsent.pdw.vocabulary import inverse_frequency, row_sums, with_values

# In documents. It keeps a term that two documents share from looking like certain evidence.
SMOOTHING = 2.0


@dataclass(frozen=True)
class GroupStatistics:
    """What a term weight may know about the training documents."""

    n_documents: np.ndarray  # (n_groups,) a + b
    documents_with: np.ndarray  # (n_terms, n_groups) a
    occurrences: np.ndarray  # (n_terms, n_groups) tf(t, j)
    importance: np.ndarray  # (n_terms, n_groups) tf(t, k) times document k's importance, summed over the group

    @property
    def n_others(self) -> np.ndarray:
        """(n_groups,) c + d."""
        return self.n_documents.sum() - self.n_documents

    @property
    def all_with(self) -> np.ndarray:
        """(n_terms, 1) a + c."""
        return (self.documents_with @ np.ones_like(self.n_documents))[:, None]

    @property
    def others_with(self) -> np.ndarray:
        """(n_terms, n_groups) c."""
        return self.all_with - self.documents_with

    @property
    def rates(self) -> tuple[np.ndarray, np.ndarray]:
        """a / (a + b) and c / (c + d)."""
        return self.documents_with / self.n_documents.clip(min=1), self.others_with / self.n_others.clip(min=1)


TermWeight = Callable[[GroupStatistics, np.ndarray], np.ndarray]
"""From the statistics and tf, (n_terms, n_groups), to weights of that shape.

PDW passes the group's count as tf. BOW passes ones, and multiplies by the document's own count.
"""


def term_frequency(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    return tf


def term_frequency_idf(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """Equation 1."""
    return tf * inverse_frequency(statistics.all_with, statistics.n_documents.sum())


def relevance_frequency(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """Equation 2, tf * rf."""
    return tf * np.log(2 + statistics.documents_with / statistics.others_with.clip(min=1))


def iqf_qf_icf(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """Equation 3."""
    groups_with = np.count_nonzero(statistics.documents_with, axis=1, keepdims=True).clip(min=1)
    iqf = np.log(statistics.n_documents.sum().clip(min=1) / statistics.all_with.clip(min=1))
    return iqf * np.log1p(statistics.documents_with) * np.log1p(len(statistics.n_documents) / groups_with)


def supervised_unique(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """Equation 4, the paper's own weight. It is negative where other groups use the term more."""
    own, others = statistics.rates
    occurrences = statistics.occurrences
    return statistics.importance / np.where(occurrences > 0, occurrences, 1) * (own - others)


def log_ratio(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """The smoothed log of the group's rate over the others'. It favours rare, telling terms."""
    own, others = statistics.rates
    floor = SMOOTHING / statistics.n_documents.sum().clip(min=1)
    return np.log((own + floor) / (others + floor))


def signed_chi_square(statistics: GroupStatistics, tf: np.ndarray) -> np.ndarray:
    """Chi-square per document, signed as the difference in rates. It favours well-attested terms."""
    own, others = statistics.rates
    total = statistics.n_documents.sum().clip(min=1)
    pooled = statistics.all_with / total
    balance = statistics.n_documents * statistics.n_others / total**2
    return (own - others) * np.abs(own - others) * balance / (pooled * (1 - pooled) + SMOOTHING / total)


def weigh_terms(weight: TermWeight, statistics: GroupStatistics, tf: np.ndarray | None = None) -> np.ndarray:
    """(n_terms, n_groups) weights, checked because users write their own functions."""
    weights = np.asarray(weight(statistics, statistics.occurrences if tf is None else tf))
    if weights.shape != statistics.occurrences.shape or not np.isfinite(weights).all():
        raise SettingError(
            f"the term weight {getattr(weight, '__name__', weight)} must return finite numbers of shape "
            f"(n_terms, n_groups) = {statistics.occurrences.shape}"
        )
    return weights


def bow_factors(weight: TermWeight, statistics: GroupStatistics) -> np.ndarray:
    """(n_terms,) what BOW multiplies a count by: the largest over groups, as a document's own is unknown."""
    return weigh_terms(weight, statistics, np.ones_like(statistics.occurrences)).max(axis=1)


@dataclass(frozen=True)
class FoldStatistics:
    """`GroupStatistics` for each fold. Those of two shards add up."""

    n_documents: np.ndarray  # (n_folds, n_groups)
    term_sums: np.ndarray  # (n_folds, 3, n_terms, n_groups), in the order of GroupStatistics

    def __add__(self, other: "FoldStatistics") -> "FoldStatistics":
        return FoldStatistics(self.n_documents + other.n_documents, self.term_sums + other.term_sums)

    def without(self, held_out: Sequence[int]) -> GroupStatistics:
        """The statistics of the other folds. They are summed afresh: no trace of a held-out label stays."""
        kept = [fold for fold in range(len(self.n_documents)) if fold not in held_out]
        term_sums = np.zeros_like(self.term_sums[0])
        for fold in kept:
            term_sums += self.term_sums[fold]
        return GroupStatistics(self.n_documents[kept].sum(axis=0), *term_sums)


def sum_statistics(
    counts: csr_array, groups: np.ndarray, folds: np.ndarray, shape: tuple[int, int], mean_unique_terms: float
) -> FoldStatistics:
    """Sum the (n_documents, n_terms) `counts` by fold and group; `shape` is (n_folds, n_groups).

    Documents whose group is -1 have no label and count for nothing.
    """
    lengths, unique_terms = row_sums(counts, counts.data), np.diff(counts.indptr)
    importance = np.log(lengths.clip(min=1)) / (0.8 * mean_unique_terms + 0.2 * unique_terms).clip(min=1e-12)
    n_documents = np.zeros(shape, counts.dtype)
    term_sums = np.zeros((shape[0], 3, counts.shape[1], shape[1]), counts.dtype)
    for fold, group in np.ndindex(shape):
        rows = np.flatnonzero((folds == fold) & (groups == group))
        cell, ones = counts[rows], np.ones(len(rows), counts.dtype)
        n_documents[fold, group] = len(rows)
        term_sums[fold, :, :, group] = (
            ones @ with_values(cell, np.ones_like(cell.data)),
            ones @ cell,
            importance[rows].astype(counts.dtype) @ cell,
        )
    return FoldStatistics(n_documents, term_sums)
