"""Texts to matrices over a trained vocabulary."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from spacy_authorsent.checks import check_array, check_setting
from spacy_authorsent.errors import ModelError
from spacy_authorsent.pdw.views import TermCounter, View, ViewCounts, Wording
from spacy_authorsent.pdw.vocabulary import TermIndex, tf_idf

# Far above any trained value, and low enough that no float32 sum of products overflows.
MAX_WEIGHT = 1e12
# Rows have unit length, so a few words score as loudly as a long text. This power of their share of a typical
# text's terms is what keeps probabilities calibrated on held-out texts that are cut short.
TRUST_EXPONENT = 0.3


class ViewTerms(NamedTuple):
    view: View
    lookup: TermIndex
    names: list[str]
    idf: np.ndarray
    mean_unique: float  # distinct known terms in the mean training text


@dataclass(frozen=True)
class TermReader:
    views: list[ViewTerms]
    wording: Wording
    normalize: bool

    def read(self, texts: Sequence[str]) -> list[csr_array]:
        """Each view's (n_documents, n_terms) TF-IDF."""
        counter = TermCounter(texts, self.wording)
        return self.weigh(self.known_counts([counter.count(terms.view) for terms in self.views]))

    def known_counts(self, counts: Sequence[ViewCounts]) -> list[csr_array]:
        return [terms.lookup.count_matrix(view.ngrams) for terms, view in zip(self.views, counts, strict=True)]

    def weigh(self, counts: Sequence[csr_array]) -> list[csr_array]:
        pairs = zip(self.views, counts, strict=True)
        return [tf_idf(matrix, terms.idf, normalize=self.normalize) for terms, matrix in pairs]

    def trust(self, matrices: Sequence[csr_array]) -> np.ndarray:
        """(n_documents,) from 0 for no known term to 1 for as many as the mean training text has.

        Only words count where a view has them, as even gibberish has known letters and a known style.
        """
        views = range(len(self.views))
        counted = [view for view in views if self.views[view].view.unit in ("word", "stem")] or views
        known = np.sum([np.diff(matrices[view].indptr) for view in counted], axis=0)
        typical = max(1.0, sum(self.views[view].mean_unique for view in counted))
        return np.minimum(1, known / typical) ** TRUST_EXPONENT

    def get_state(self) -> dict[str, Any]:
        return {
            "language": self.wording.language,
            "stop_words": sorted(self.wording.stop_words),
            "normalize": self.normalize,
            "views": [
                {
                    "view": asdict(terms.view),
                    "keys": terms.lookup.keys,
                    "names": terms.names,
                    "idf": terms.idf,
                    "mean_unique": terms.mean_unique,
                }
                for terms in self.views
            ],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        views = []
        for saved in state["views"]:
            names = check_strings("a view's terms", saved["names"])
            keys = check_array("a view's keys", saved["keys"], np.uint64, (len(names),))
            idf = check_array("idf", saved["idf"], np.float32, (len(names),), low=-100, below=100)
            check_setting("mean_unique", saved["mean_unique"], 0.0, len(names))
            views.append(ViewTerms(View(**saved["view"]), TermIndex(keys), names, idf, saved["mean_unique"]))
        if not views or not isinstance(state["normalize"], bool) or not isinstance(state["language"], str):
            raise ModelError("its views, language or normalize setting are not valid")
        stop_words = frozenset(check_strings("the stop words", state["stop_words"]))
        return cls(views, Wording(state["language"], stop_words), state["normalize"])


def check_strings(name: str, value: Any) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise ModelError(f"{name} are not a list of strings")
    return value


def check_weights(name: str, array: Any, shape: tuple[int | None, ...]) -> np.ndarray:
    return check_array(name, array, np.float32, shape, low=-MAX_WEIGHT, below=MAX_WEIGHT)
