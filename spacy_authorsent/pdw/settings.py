"""What training can vary."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import SettingError
from spacy_authorsent.pdw.folds import MAX_FOLDS
from spacy_authorsent.pdw.views import View
from spacy_authorsent.pdw.weights import TermWeight

REPRESENTATIONS = ("pdw", "bow")
CLASSIFIERS = ("logistic", "naive_bayes", "forest")
MAX_VIEWS = 16
MAX_TERM_WEIGHTS = 16
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Settings:
    """The `pdw_profiler` factory holds the defaults."""

    views: Sequence[View]
    term_weights: Sequence[TermWeight]
    representation: str
    normalize: bool
    first_order: bool
    first_order_prior: TermWeight | None
    classifier: str
    n_folds: int
    seed: int

    def __post_init__(self) -> None:
        check_setting("the number of views", len(self.views), 1, MAX_VIEWS)
        check_setting("the number of term_weights", len(self.term_weights), int(not self.first_order), MAX_TERM_WEIGHTS)
        check_choice("representation", self.representation, REPRESENTATIONS)
        check_choice("classifier", self.classifier, CLASSIFIERS)
        check_setting("n_folds", self.n_folds, 3, MAX_FOLDS)
        check_setting("seed", self.seed, 0, MAX_SEED)
        if self.representation == "bow" and (len(self.term_weights) != 1 or self.first_order):
            raise SettingError("representation 'bow' takes exactly one of term_weights, and first_order = false")
        if self.first_order and not self.normalize:
            raise SettingError("first_order needs normalize = true")
