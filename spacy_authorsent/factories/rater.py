"""The `jast_rater` factory and its scorer."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from spacy_authorsent.rating.settings import RaterSettings


@Language.factory(
    "jast_rater",
    assigns=[
        "doc._.rating",
        "doc._.expected_rating",
        "doc._.rating_probs",
        "doc._.rating_evidence",
        "doc._.author_known",
        "doc._.aspects",
        "token._.topic",
        "token._.topic_sentiment",
    ],
    default_config={
        **RaterSettings.defaults(),
        "skip_quoted": False,
        "fallback_trait": None,
        "scorer": {"@scorers": "authorsent.RatingScorer.v1"},
    },
    default_score_weights={"rating_accuracy": 1.0, "rating_mae": 0.0, "rating_rmse": 0.0, "rating_unrated": None},
)
def make_jast_rater(
    nlp: Language,
    name: str,
    n_topics: int,
    n_classes: int,
    n_iter: int,
    n_threads: int,
    seed: int,
    n_blocks: int,
    n_levels: int,
    min_count: int,
    max_words: int,
    priors: str,
    tilt: float,
    run_length: float,
    shrinkage: float,
    joint_iter: int,
    unsupervised: bool,
    scale: list[float] | None,
    rule: str,
    topic_words: str,
    negation: bool,
    bigrams: bool,
    subjective_only: bool,
    oversample: bool,
    lexical_margin: float,
    head_inputs: list[str],
    head_tokens: int,
    max_features: int,
    skip_quoted: bool,
    fallback_trait: str | None,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from spacy_authorsent.pipeline.jast_rater import JastRater

    given = locals()
    settings = RaterSettings(**{setting: given[setting] for setting in RaterSettings.defaults()})
    return JastRater(nlp, name, settings, skip_quoted=skip_quoted, fallback_trait=fallback_trait, scorer=scorer)


@registry.scorers("authorsent.RatingScorer.v1")
def make_rating_scorer() -> Callable[..., dict[str, Any]]:
    from spacy_authorsent.pipeline.rater_scorer import score_ratings

    return score_ratings
