"""The rater's settings, with their limits."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import SettingError
from spacy_authorsent.jast.settings import LIMITS, Settings

MAX_SCALE_STEPS = 1000
LARGEST_RATING = 1e12
HEAD_INPUTS = ("ngrams", "lexicon", "jast", "length", "author")


@dataclass(frozen=True)
class RaterSettings(Settings):
    """JAST's own settings and those around it. See docs/rater.md for what each does."""

    n_topics: int = 20
    n_classes: int = 12
    n_iter: int = 200
    joint_iter: int = 10
    unsupervised: bool = False
    scale: Sequence[float] | None = None
    rule: str = "head"
    topic_words: str = "aspects"
    negation: bool = True
    bigrams: bool = False
    subjective_only: bool = False
    oversample: bool = False
    lexical_margin: float = 0.0
    head_inputs: Sequence[str] = HEAD_INPUTS
    head_tokens: int = 4_000_000
    max_features: int = 1_000_000

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("unsupervised", "negation", "bigrams", "subjective_only", "oversample"):
            check_choice(name, getattr(self, name), [True, False])
        check_choice("rule", self.rule, ["head", "likelihood", "paper"])
        check_choice("topic_words", self.topic_words, ["aspects", "content", "all"])
        check_setting("joint_iter", self.joint_iter, *LIMITS["n_iter"])
        check_setting("lexical_margin", self.lexical_margin, 0.0, 1.0)
        check_setting("head_tokens", self.head_tokens, 1000, 200_000_000)
        check_setting("max_features", self.max_features, 100, 20_000_000)
        for name in self.head_inputs:
            check_choice("each of head_inputs", name, HEAD_INPUTS)
        if self.scale is not None:
            _check_scale(self.scale)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """As a config holds them."""
        return {f.name: list(f.default) if isinstance(f.default, tuple) else f.default for f in fields(cls)}


def _check_scale(scale: Sequence[float]) -> None:
    if not isinstance(scale, list | tuple) or len(scale) not in (2, 3):
        raise SettingError(f"scale must be [low, high] or [low, high, step], not {scale!r}")
    for value in scale:
        check_setting("each number in scale", value, -LARGEST_RATING, LARGEST_RATING)
    low, high, *step = scale
    if low >= high:
        raise SettingError(f"scale must run from low to high, not from {low} to {high}")
    if step:
        check_setting("the step of scale", step[0], (high - low) / MAX_SCALE_STEPS, float(high - low))
