"""Author-aware sentiment for spaCy. spaCy imports this module in every process, so it stays light."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

BUNDLED_PIPELINE = Path(__file__).parent / "bundled"


def load(**overrides: Any) -> "Language":
    """Load the bundled English pipeline; `spacy.load("spacy_authorsent")` calls this."""
    from spacy.util import load_model_from_path

    return load_model_from_path(BUNDLED_PIPELINE, **overrides)
