"""The settings of the JAST model, with their limits."""

from dataclasses import dataclass

from spacy_authorsent.checks import check_choice, check_setting

MAX_LEVELS = 11
MAX_WORDS = 500_000
LIMITS: dict[str, tuple[float, float]] = {
    "n_topics": (1, 512),
    "n_classes": (2, 63),
    "n_iter": (1, 100_000),
    "n_threads": (1, 256),
    "seed": (0, 2**32 - 1),
    "n_blocks": (1, 4096),
    "n_levels": (1, MAX_LEVELS),
    "min_count": (1, 1_000_000),
    "max_words": (1, MAX_WORDS),
    "tilt": (0.0, 0.99),
    "run_length": (1.0, 48.0),
    "shrinkage": (0.001, 1_000_000.0),
}


@dataclass(frozen=True)
class Settings:
    """See docs/rater.md for what each does."""

    n_topics: int = 50
    n_classes: int = 20
    n_iter: int = 500
    n_threads: int = 1
    seed: int = 0
    n_blocks: int = 4
    n_levels: int = 5
    min_count: int = 2
    max_words: int = 50_000
    priors: str = "population"
    tilt: float = 0.8
    run_length: float = 2.0
    shrinkage: float = 3000.0

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            check_setting(name, getattr(self, name), low, high)
        check_choice("priors", self.priors, ["population", "paper"])
