"""CHAID (Kass 1980) for whether a word is part of a holder, and the paper's rules for joining such words."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_array, check_offsets
from spacy_authorsent.errors import ModelError
from spacy_authorsent.lang.words import Role
from spacy_authorsent.opinions.calibration import logit
from spacy_authorsent.opinions.evidence import Candidates
from spacy_authorsent.opinions.features import PAPER_COLUMNS, column
from spacy_authorsent.opinions.words import Sentences

COLUMNS = PAPER_COLUMNS.split()
ALPHA, MAX_DEPTH, MIN_LEAF, MAX_CATEGORIES = 0.05, 6, 20, 200
LEAF = -1


class Tree(NamedTuple):
    """Node n tests column `tests[n]`. Its rules are `rules[n]:rules[n + 1]`: sorted `values`, and the child for each.

    A word whose value has no rule goes to `fallbacks[n]`. `rates[n]` is the share of holder words there.
    """

    tests: np.ndarray
    rates: np.ndarray
    fallbacks: np.ndarray
    rules: np.ndarray
    values: np.ndarray
    children: np.ndarray

    def predict(self, table: np.ndarray) -> np.ndarray:
        """(n_words,) P(holder) from (n_columns, n_words) categories."""
        rates = np.empty(table.shape[1])
        pending = [(0, np.arange(table.shape[1]))]
        while pending:
            node, rows = pending.pop()
            if self.tests[node] == LEAF:
                rates[rows] = self.rates[node]
                continue
            own = slice(*self.rules[node : node + 2])
            found = table[self.tests[node], rows]
            at = self.values[own].searchsorted(found).clip(max=own.stop - own.start - 1)
            children = np.where(self.values[own][at] == found, self.children[own][at], self.fallbacks[node])
            pending += [(child, rows[children == child]) for child in np.unique(children).tolist()]
        return rates

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Tree":
        tests = check_array("tests", state["tests"], np.int64, (None,), low=LEAF, below=len(COLUMNS))
        values = check_array("values", state["values"], np.uint64, (None,))
        tree = cls(
            tests,
            check_array("rates", state["rates"], np.float64, tests.shape, low=0, below=1),
            check_array("fallbacks", state["fallbacks"], np.int64, tests.shape, below=len(tests)),
            check_offsets("rules", state["rules"], np.int64, len(tests), len(values)),
            values,
            check_array("children", state["children"], np.int64, values.shape, below=len(tests)),
        )
        nodes, n_rules, splits = np.arange(len(tests)), np.diff(tree.rules), tests != LEAF
        descends = (tree.children > np.repeat(nodes, n_rules)).all() and (tree.fallbacks > nodes)[splits].all()
        if not (len(tests) and descends and n_rules[splits].all()):
            raise ModelError("the CHAID rules do not form a tree")
        return tree


def category_table(sentences: Sentences) -> np.ndarray:
    return np.array([column(sentences, name).astype(np.uint64) for name in COLUMNS])


def chi_square(positives: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Pearson's statistic for tables of (..., n_groups) positives among totals."""
    rate = positives.sum(axis=-1, keepdims=True) / totals.sum(axis=-1, keepdims=True)
    variance = np.maximum(totals * rate * (1 - rate), 1e-12)
    return ((positives - totals * rate) ** 2 / variance).sum(axis=-1)


def merge_categories(positives: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, float]:
    """Each category's group, once all groups differ significantly, and the split's adjusted log p-value."""
    from scipy import special, stats

    # With two classes, the most alike pair of groups is taken from neighbours in order of rate.
    order = np.argsort(positives / totals, kind="stable")
    counts = np.array([positives[order], totals[order]], float)
    cuts, critical = np.arange(len(order)), stats.chi2.isf(ALPHA, 1)
    while len(cuts) > 1:
        merged = np.add.reduceat(counts, cuts, axis=1)
        pairs = np.stack([merged[:, :-1], merged[:, 1:]], axis=-1)
        differences = chi_square(*pairs)
        too_small = pairs[1].min(axis=1) < MIN_LEAF
        if differences.min() >= critical and not too_small.any():
            break
        weakest = (
            differences.argmin() if differences.min() < critical else np.where(too_small, differences, np.inf).argmin()
        )
        cuts = np.delete(cuts, weakest + 1)
    groups = np.empty(len(order), np.int64)
    groups[order] = cuts.searchsorted(np.arange(len(order)), "right") - 1
    if len(cuts) == 1:
        return groups, 0.0
    statistic, freedom = chi_square(*np.add.reduceat(counts, cuts, axis=1)), len(cuts) - 1
    # Far in the tail the p-value underflows, and its leading asymptotic term takes over.
    tail = (freedom / 2 - 1) * np.log(statistic / 2) - statistic / 2 - special.gammaln(freedom / 2)
    log_p = max(stats.chi2.logsf(statistic, freedom), tail)
    # Bonferroni: there are this many ways to put the categories into so many groups.
    return groups, float(log_p + np.log(special.stirling2(len(order), len(cuts))))


def fit_tree(table: np.ndarray, is_holder: np.ndarray) -> Tree:
    """table: (n_columns, n_words) categories. At each node, the rare values of a column count as one."""
    coded = [np.unique(values, return_inverse=True) for values in table]
    nodes = [(np.arange(len(is_holder)), 0)]
    tests, rates, fallbacks, rules = [], [], [], []
    for rows, depth in nodes:
        rates.append((is_holder[rows].sum() + 0.5) / (len(rows) + 1))
        can_split = depth < MAX_DEPTH and 0 < is_holder[rows].sum() < len(rows)
        splits = [_split(codes[rows], is_holder[rows]) for _, codes in coded] if can_split else []
        best = min(range(len(splits)), key=lambda index: splits[index][0], default=LEAF)
        if best == LEAF or splits[best][0] >= np.log(ALPHA):
            tests.append(LEAF)
            fallbacks.append(LEAF)
            rules.append((np.zeros(0, np.uint64), np.zeros(0, np.int64)))
            continue
        _, common, groups, row_groups, fallback = splits[best]
        tests.append(best)
        fallbacks.append(len(nodes) + fallback)
        rules.append((coded[best][0][common], len(nodes) + groups))
        nodes += [(rows[row_groups == group], depth + 1) for group in range(row_groups.max() + 1)]
    values, children = map(np.concatenate, zip(*rules, strict=True))
    offsets = np.cumsum([0, *(len(own) for own, _ in rules)])
    return Tree(np.array(tests), np.array(rates), np.array(fallbacks), offsets, values, children)


def _split(codes: np.ndarray, is_holder: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, np.ndarray, int]:
    """The log p-value, the common codes, their groups, each row's group, and the group of other codes."""
    counts = np.bincount(codes)
    common = np.flatnonzero(counts >= MIN_LEAF)
    common = np.sort(common[np.argsort(-counts[common], kind="stable")[: MAX_CATEGORIES - 1]])
    categories = np.full(len(counts), len(common))
    categories[common] = np.arange(len(common))
    totals = np.bincount(categories[codes])
    groups, log_p = merge_categories(np.bincount(categories[codes], is_holder), totals)
    fallback = groups[-1] if len(totals) > len(common) else groups[totals.argmax()]
    return log_p, common, groups[: len(common)], groups[categories[codes]], int(fallback)


def join_phrases(sentences: Sentences, rates: np.ndarray) -> Candidates:
    """Section 3.4: a word labelled YES takes in the nouns beside it, and those across a conjunction."""
    labelled = rates > 0.5
    member = column(sentences, "is_noun") | labelled
    member[1:-1] |= (column(sentences, "role")[1:-1] == Role.CONJUNCTION) & member[:-2] & member[2:]
    changes = np.union1d(np.flatnonzero(member[1:] != member[:-1]) + 1, sentences.bounds)
    spans = [(start, end) for start, end in pairwise(changes.tolist()) if labelled[start:end].any()]
    best = np.array([rates[start:end].max() for start, end in spans])
    return Candidates(np.array(spans, np.int64).reshape(-1, 2), logit(best))
