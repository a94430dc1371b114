"""The `pdw_profiler` factory, its scorer, tokenizer and term weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry

TERM_WEIGHTS = {
    "authorsent.TermFrequency.v1": "term_frequency",
    "authorsent.TfIdf.v1": "term_frequency_idf",
    "authorsent.TfRf.v1": "relevance_frequency",
    "authorsent.IqfQfIcf.v1": "iqf_qf_icf",
    "authorsent.SupervisedUnique.v1": "supervised_unique",
    "authorsent.LogRatio.v1": "log_ratio",
    "authorsent.SignedChiSquare.v1": "signed_chi_square",
}


@Language.factory(
    "pdw_profiler",
    assigns=["doc._.profile"],
    default_config={
        "views": [
            {"unit": "word", "shortest": 1, "longest": 1, "n_terms": 100_000},
            {"unit": "word", "shortest": 2, "longest": 2, "n_terms": 60_000},
            {"unit": "style", "shortest": 1, "longest": 2, "n_terms": 20_000},
            {"unit": "character", "shortest": 3, "longest": 3, "n_terms": 30_000},
        ],
        "term_weights": ["authorsent.SupervisedUnique.v1", "authorsent.LogRatio.v1", "authorsent.SignedChiSquare.v1"],
        "representation": "pdw",
        "normalize": True,
        "first_order": True,
        "first_order_prior": "authorsent.LogRatio.v1",
        "classifier": "logistic",
        "n_folds": 5,
        "seed": 0,
        "threshold": 0.0,
        "skip_quoted": False,
        "scorer": {"@scorers": "authorsent.ProfileScorer.v1"},
    },
    default_score_weights={"profile_accuracy": 1.0, "profile_macro_f": 0.0, "profile_per_trait": None},
)
def make_pdw_profiler(
    nlp: Language,
    name: str,
    views: list[dict[str, Any]],
    term_weights: list[str],
    representation: str,
    normalize: bool,
    first_order: bool,
    first_order_prior: str | None,
    classifier: str,
    n_folds: int,
    seed: int,
    threshold: float,
    skip_quoted: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from spacy_authorsent.pdw.settings import Settings
    from spacy_authorsent.pdw.views import View, Wording
    from spacy_authorsent.pipeline.pdw_profiler import PDWProfiler, find_term_weight

    settings = Settings(
        views=[View.from_setting(view) for view in views],
        term_weights=[find_term_weight(weight) for weight in term_weights],
        representation=representation,
        normalize=normalize,
        first_order=first_order,
        first_order_prior=None if first_order_prior is None else find_term_weight(first_order_prior),
        classifier=classifier,
        n_folds=n_folds,
        seed=seed,
    )
    wording = Wording(nlp.lang or "xx", frozenset(nlp.Defaults.stop_words))
    return PDWProfiler(
        name, settings=settings, wording=wording, threshold=threshold, skip_quoted=skip_quoted, scorer=scorer
    )


@registry.scorers("authorsent.ProfileScorer.v1")
def make_profile_scorer() -> Callable[..., dict[str, Any]]:
    from spacy_authorsent.pipeline.pdw_profiler import score_profiles

    return score_profiles


@registry.tokenizers("authorsent.PrimedTokenizer.v1")
def make_primed_tokenizer() -> Callable[[Language], Any]:
    from spacy_authorsent.pipeline.tokenizer import create_tokenizer

    return create_tokenizer


def _make_term_weight(function_name: str) -> Callable[..., Any]:
    from spacy_authorsent.pdw import weights

    return getattr(weights, function_name)


for _name, _function_name in TERM_WEIGHTS.items():
    registry.misc.register(_name, func=partial(_make_term_weight, _function_name))
