"""The model folder that training writes, and the scores recorded in it."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_authorsent.analysis.models import STAGE_FACTORIES
from spacy_authorsent.analysis.scores import named_figures
from spacy_authorsent.io.atomic import check_output_folder, replacing

META_KEY = "authorsent"
SPACY_ENTRIES = ("config.cfg", "meta.json", "tokenizer", "vocab")


def check_model_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder that holds anything but a model that we wrote."""
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        ours = {*SPACY_ENTRIES, *meta["components"]} if META_KEY in meta else set()
    except (OSError, ValueError, LookupError, TypeError):
        ours = set()
    check_output_folder(folder, inputs, lambda entry: entry.name in ours)


def save_model(nlp: Language, folder: Path) -> None:
    nlp.meta.setdefault(META_KEY, {})
    # Training may have taken hours, in which the folder can have gained a file.
    check_model_folder(folder, [])
    with replacing(folder) as draft:
        nlp.to_disk(draft)


def recorded_quality(nlp: Language) -> dict[str, dict[str, Any]]:
    """`{part of the pipeline: {"measured_on": ..., "figures": ...}}`, also for models from `spacy train`."""
    if quality := nlp.meta.get(META_KEY, {}).get("quality"):
        present = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
        return {part: quality[part] for part in quality if present.intersection(STAGE_FACTORIES[part])}
    figures = named_figures(nlp.meta.get("performance", {}))
    return {"pipeline": {"measured_on": "its development data", "figures": figures}} if figures else {}
