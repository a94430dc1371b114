"""Factories and registered functions of `author_opinion` and `opinion_holder`."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

ENCODER = "authorsent.HashedEncoder.v1"
SHARED_SETTINGS: dict[str, Any] = {
    "annotations": [],
    "agreement": "lenient",
    "disputed_author": "author",
    "max_passes": None,
}
FIELD_SCORES = [f"{name}{kind}_f" for name in ("expression", "statement", "target") for kind in ("", "_overlap")]


@Language.factory(
    "author_opinion",
    assigns=["span._.author_opinion", "token.is_sent_start"],
    default_config={
        "model": {"@architectures": "authorsent.SentenceRegression.v1"},
        **SHARED_SETTINGS,
        "scorer": {"@scorers": "authorsent.AuthorOpinionScorer.v1"},
    },
    default_score_weights={"sentence_author_f": 0.5, "sentence_opinion_f": 0.5},
)
def make_author_opinion(
    nlp: Language,
    name: str,
    model: Model,
    annotations: list[str],
    agreement: str,
    disputed_author: str,
    max_passes: int | None,
    scorer: Callable | None,
) -> Any:
    from spacy_authorsent.pipeline.author_opinion import AuthorOpinion

    return AuthorOpinion(
        nlp,
        name,
        model,
        annotations=annotations,
        agreement=agreement,
        disputed_author=disputed_author,
        max_passes=max_passes,
        scorer=scorer,
    )


@Language.factory(
    "opinion_holder",
    assigns=["doc.spans", "doc._.opinions", "token.is_sent_start"],
    default_config={
        "model": {"@architectures": "authorsent.OpinionTagger.v1", "encoder": {"@architectures": ENCODER}},
        "spans_key": "holders",
        "strategy": "joint",
        "chaid": "off",
        "rules": True,
        "name_recovery": False,
        "self_training": None,
        **SHARED_SETTINGS,
        "scorer": {"@scorers": "authorsent.OpinionHolderScorer.v1"},
    },
    default_score_weights={
        **dict.fromkeys(("holder_span_f", "holder_accuracy", "author_f", "opinion_f"), 0.25),
        **dict.fromkeys(("author_given_f", "parent_f", "polarity_accuracy", *FIELD_SCORES)),
    },
)
def make_opinion_holder(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    strategy: str,
    chaid: str,
    rules: bool,
    name_recovery: bool,
    self_training: float | None,
    annotations: list[str],
    agreement: str,
    disputed_author: str,
    max_passes: int | None,
    scorer: Callable | None,
) -> Any:
    from spacy_authorsent.pipeline.opinion_holder import OpinionHolder

    return OpinionHolder(
        nlp,
        name,
        model,
        spans_key=spans_key,
        strategy=strategy,
        chaid=chaid,
        rules=rules,
        name_recovery=name_recovery,
        self_training=self_training,
        annotations=annotations,
        agreement=agreement,
        disputed_author=disputed_author,
        max_passes=max_passes,
        scorer=scorer,
    )


@registry.architectures(ENCODER)
def make_hashed_encoder(
    features: list[str] = ["forms", "classes"],  # noqa: B006
    width: int = 48,
    depth: int = 2,
    lstm_width: int = 64,
    word_vectors: bool = True,
    min_count: int = 3,
    max_features: int = 24_000,
    dropout: float = 0.3,
) -> Model:
    from spacy_authorsent.pipeline.layers.hashed import hashed_encoder

    return hashed_encoder(
        features=features,
        width=width,
        depth=depth,
        lstm_width=lstm_width,
        word_vectors=word_vectors,
        min_count=min_count,
        max_features=max_features,
        dropout=dropout,
    )


@registry.architectures("authorsent.OpinionTagger.v1")
def make_opinion_tagger(encoder: Model, tag_set: str = "HITSO", dropout: float = 0.2) -> Model:
    from spacy_authorsent.pipeline.layers.heads import opinion_tagger

    return opinion_tagger(encoder=encoder, tag_set=tag_set, dropout=dropout)


@registry.architectures("authorsent.SentenceClassifier.v1")
def make_sentence_classifier(encoder: Model, dropout: float = 0.2) -> Model:
    from spacy_authorsent.pipeline.layers.heads import sentence_classifier

    return sentence_classifier(encoder=encoder, dropout=dropout)


@registry.architectures("authorsent.SentenceRegression.v1")
def make_sentence_regression(
    features: list[str] = ["phrases"],  # noqa: B006
    cost: float = 3.0,
    max_features: int = 60_000,
) -> Model:
    from spacy_authorsent.pipeline.layers.fitted import sentence_regression

    return sentence_regression(features=features, cost=cost, max_features=max_features)


@registry.architectures("authorsent.SentenceSVM.v1")
def make_sentence_svm(cost: float = 1.0) -> Model:
    from spacy_authorsent.pipeline.layers.fitted import sentence_svm

    return sentence_svm(cost=cost)


@registry.tokenizers("authorsent.ChineseTokenizer.v1")
def make_chinese_tokenizer(names: list[str] = [], titles: list[str] = []) -> Callable[[Language], Any]:  # noqa: B006
    from spacy_authorsent.pipeline.chinese import ChineseTokenizer

    return lambda nlp: ChineseTokenizer(nlp.vocab, names=names, titles=titles)


@registry.scorers("authorsent.OpinionHolderScorer.v1")
def make_opinion_holder_scorer() -> Callable:
    from spacy_authorsent.pipeline.opinion_scores import score_opinions

    return score_opinions


@registry.scorers("authorsent.AuthorOpinionScorer.v1")
def make_author_opinion_scorer() -> Callable:
    from spacy_authorsent.pipeline.opinion_scores import score_sentences

    return score_sentences


@registry.callbacks("authorsent.CalibrateOpinions.v1")
def make_calibration() -> Callable[[Language], Language]:
    from spacy_authorsent.pipeline.opinion_scores import CalibrateOnDev

    return CalibrateOnDev()
