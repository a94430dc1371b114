"""Loading a pipeline and finding our components in it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_authorsent import BUNDLED_PIPELINE, load
from spacy_authorsent.checks import check_choice
from spacy_authorsent.errors import AuthorsentError, ModelError

OPINION_FACTORIES = ("author_opinion", "opinion_holder")
FACTORIES = (*OPINION_FACTORIES, "pdw_profiler", "jast_rater")
STAGE_FACTORIES = {"opinions": OPINION_FACTORIES, "profiler": ("pdw_profiler",), "rater": ("jast_rater",)}
KEPT_STRINGS = 60_000


def load_pipeline(
    model: str | Path | None, config: dict[str, Any] | None = None, without: Sequence[str] = ()
) -> Language:
    """A saved or installed pipeline; None is the bundled one."""
    nlp = _load(model, config or {})
    for name in dict.fromkeys(without):
        check_choice("--without", name, nlp.pipe_names)
        nlp.remove_pipe(name)
    return nlp


def _load(model: str | Path | None, config: dict[str, Any]) -> Language:
    if model is None:
        return load(config=config)
    folder = Path(model)
    if not (folder / "config.cfg").is_file() and not spacy.util.is_package(str(model)):
        best = folder / "model-best"
        hint = f"; did you mean {best}?" if best.is_dir() else ""
        raise ModelError(f"{model} is neither a folder with a saved pipeline nor an installed one{hint}")
    try:
        return spacy.load(folder if (folder / "config.cfg").is_file() else str(model), config=config)
    except AuthorsentError:
        raise
    except Exception as error:
        # spaCy's own files (config, vocabulary, tokenizer) fail in many ways when damaged.
        raise ModelError(f"cannot load {model}: {str(error).strip() or repr(error)}") from error


def bounded_vocabulary(nlp: Language) -> AbstractContextManager[Any]:
    """A memory zone, which forgets the block's new words, once the vocabulary holds the common ones.

    Not from the start, because the tokenizer caches nothing inside a zone.
    """
    return nlp.memory_zone() if len(nlp.vocab.strings) > KEPT_STRINGS else nullcontext()


def find_component(nlp: Language, factory: str) -> Any:
    """The last active component that this factory made, or None."""
    names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == factory]
    return nlp.get_pipe(names[-1]) if names else None


def require_component(nlp: Language, *factories: str) -> Any:
    for factory in factories:
        if (component := find_component(nlp, factory)) is not None:
            return component
    raise ModelError(f"this needs a model with {' or '.join(factories)}; this one has {nlp.pipe_names}")


def trait_names(nlp: Language) -> list[str]:
    profiler = find_component(nlp, "pdw_profiler")
    return [] if profiler is None else list(profiler.traits)


def model_files(model: str | Path | None) -> list[Path]:
    """The files that no output may replace."""
    folder = Path(model or BUNDLED_PIPELINE)
    return [*folder.glob("config.cfg"), *folder.glob("meta.json"), *folder.glob("*/*.json"), *folder.glob("*/*.npz")]
