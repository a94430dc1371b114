"""PDW for scikit-learn pipelines."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    check_non_negative,
    validate_data,
)

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import InputError
from spacy_authorsent.pdw.folds import MAX_FOLDS, deal_folds
from spacy_authorsent.pdw.settings import MAX_SEED, REPRESENTATIONS
from spacy_authorsent.pdw.vocabulary import inverse_frequency, tf_idf
from spacy_authorsent.pdw.weights import TermWeight, bow_factors, sum_statistics, supervised_unique, weigh_terms


class PDWTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turns term counts, such as `CountVectorizer`'s, into a document weight for each class.

    Like `TargetEncoder`, `fit_transform` works out of fold, so that the next step never learns from a weight
    that saw the document's own label. On the training data it therefore differs from `fit` and `transform`.

    Parameters
    ----------
    term_weight : a function from `spacy_authorsent.pdw.weights`, or one like them.
    representation : "pdw" for a column a class, or "bow" for the weighted terms themselves.
    normalize : damp repeats, give rows unit length and centre the output. False is the paper's TF-IDF.
    n_folds, seed : the folds of `fit_transform`.

    Attributes
    ----------
    classes_ : (n_classes,)
    idf_ : (n_terms,)
    term_weights_ : (n_terms, n_classes), the mean over folds; for "bow", (n_terms,).
    """

    def __init__(
        self,
        term_weight: TermWeight = supervised_unique,
        *,
        representation: str = "pdw",
        normalize: bool = True,
        n_folds: int = 5,
        seed: int = 0,
    ) -> None:
        self.term_weight = term_weight
        self.representation = representation
        self.normalize = normalize
        self.n_folds = n_folds
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Sequence[Any] | None = None) -> Self:
        self.fit_transform(X, y, groups)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Sequence[Any] | None = None) -> Any:
        """`groups` names each document's author, whose documents then share a fold."""
        check_choice("representation", self.representation, REPRESENTATIONS)
        check_setting("n_folds", self.n_folds, 2, MAX_FOLDS)
        check_setting("seed", self.seed, 0, MAX_SEED)
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        check_consistent_length(X, groups)
        counts = self._as_counts(X)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("term weights compare classes, and y has one class")
        authors = [str(author) for author in (range(len(y)) if groups is None else groups)]
        folds = deal_folds(authors, classes, self.n_folds, self.seed)
        statistics = sum_statistics(counts, classes, folds, (self.n_folds, len(self.classes_)), counts.nnz / len(y))
        everything = statistics.without([])
        if self.representation == "bow":
            self.idf_, self.term_weights_ = np.ones(X.shape[1]), bow_factors(self.term_weight, everything)
            return self._apply(counts)

        self.idf_ = inverse_frequency(everything.all_with[:, 0], len(y), smooth=self.normalize)
        matrix = tf_idf(counts, self.idf_, normalize=self.normalize)
        self._centre = matrix.mean(axis=0) * self.normalize
        by_fold = [weigh_terms(self.term_weight, statistics.without([fold])) for fold in range(self.n_folds)]
        self.term_weights_ = np.mean(by_fold, axis=0)
        features = np.empty((len(y), len(self.classes_)))
        for fold, weights in enumerate(by_fold):
            features[folds == fold] = matrix[folds == fold] @ weights - self._centre @ weights
        return features

    def transform(self, X: Any) -> Any:
        """(n_documents, n_classes); for "bow", sparse (n_documents, n_terms)."""
        check_is_fitted(self)
        return self._apply(self._as_counts(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        terms = super().get_feature_names_out(input_features)
        return terms if self.term_weights_.ndim == 1 else np.array([f"pdw_{name}" for name in self.classes_], object)

    def _as_counts(self, X: Any) -> csr_array:
        check_non_negative(X, type(self).__name__)
        counts = csr_array(X, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def _apply(self, counts: csr_array) -> Any:
        matrix = tf_idf(counts, self.idf_, normalize=self.normalize)
        if self.term_weights_.ndim == 1:
            return matrix @ diags_array(self.term_weights_, format="csr")
        return matrix @ self.term_weights_ - self._centre @ self.term_weights_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.target_tags.required = True
        return tags
