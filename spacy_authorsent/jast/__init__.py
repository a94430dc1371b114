"""The Joint Author Sentiment Topic model, on arrays."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_authorsent.jast.estimator import JAST

__all__ = ["JAST"]


def __getattr__(name: str) -> Any:
    # Every spaCy process reads the settings in this package, and must not pay for numba.
    if name != "JAST":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from spacy_authorsent.jast.estimator import JAST

    return JAST
