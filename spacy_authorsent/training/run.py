"""Running a plan: each stage trains on top of the earlier ones, which stay frozen."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from spacy.language import Language

from spacy_authorsent.analysis.models import STAGE_FACTORIES, find_component
from spacy_authorsent.analysis.scores import named_figures, score_rows
from spacy_authorsent.io.rows import Row
from spacy_authorsent.training.plan import Stage
from spacy_authorsent.training.saved import META_KEY, recorded_quality
from spacy_authorsent.training.splits import hold_out
from spacy_authorsent.training.stages import is_fit_only, train_stage

DEV_SHARE = 0.1
MAX_DEV_ROWS = 3000
# These name one run's surroundings, not the model.
RUN_SETTINGS = ("checkpoint", "scheduler")

logger = logging.getLogger("spacy_authorsent")


def run_stages(
    stages: Sequence[Stage],
    rows: Sequence[Row],
    dev_rows: Sequence[Row] = (),
    *,
    traits: Sequence[str] = (),
    base: Language | None = None,
    log: IO[str] | None = None,
) -> Language:
    """One pipeline with every stage's components, and those of `base` that no stage replaces."""
    nlp = base
    quality = recorded_quality(base) if base else {}
    for stage in stages:
        train, dev = stage.rows_for(rows, traits), stage.rows_for(dev_rows, traits)
        fit_only = is_fit_only(stage.config)
        if not dev and not fit_only:
            train, dev = hold_out(train, max(1, min(MAX_DEV_ROWS, round(DEV_SHARE * len(train)))), ["doc"])
        logger.info(f"Training the {stage.name} on {len(train):,} rows")
        with tempfile.TemporaryDirectory() as earlier:
            if nlp is not None:
                _source_earlier(stage, nlp, Path(earlier))
            loop_dev = () if fit_only else dev
            nlp = train_stage(stage.config, train, loop_dev, traits=traits, log=None if fit_only else log)
        quality[stage.name] = _measure(nlp, stage, dev)
    assert nlp is not None
    nlp.config["initialize"]["before_init"] = None
    for settings in nlp.config["initialize"]["components"].values():
        for name in RUN_SETTINGS:
            settings.pop(name, None)
    nlp.meta.pop("performance", None)
    nlp.meta[META_KEY] = {"quality": quality}
    return nlp


def _source_earlier(stage: Stage, earlier: Language, folder: Path) -> None:
    config = stage.config
    own = list(config["nlp"]["pipeline"])
    replaced = STAGE_FACTORIES[stage.name]
    kept = [
        name for name in earlier.pipe_names if name not in own and earlier.get_pipe_meta(name).factory not in replaced
    ]
    earlier.to_disk(folder)
    config["components"].update({name: {"source": str(folder)} for name in kept})
    config["training"]["frozen_components"] = [*config["training"].get("frozen_components", []), *kept]
    # The earlier components learned from this tokenizer's tokens, and perhaps from these vectors.
    config["nlp"]["tokenizer"] = earlier.config["nlp"]["tokenizer"]
    copy = {"@callbacks": "spacy.copy_from_base_model.v1", "tokenizer": str(folder), "vocab": str(folder)}
    config.setdefault("initialize", {})["before_init"] = copy
    stage_order = list(STAGE_FACTORIES)
    later = [factory for name in stage_order[stage_order.index(stage.name) + 1 :] for factory in STAGE_FACTORIES[name]]
    after = [name for name in kept if earlier.get_pipe_meta(name).factory in later]
    config["nlp"]["pipeline"] = [*(name for name in kept if name not in after), *own, *after]


def _measure(nlp: Language, stage: Stage, dev: Sequence[Row]) -> dict[str, Any]:
    factories = STAGE_FACTORIES[stage.name]
    if figures := dev and named_figures(score_rows(nlp, dev, factories)):
        chose = "" if is_fit_only(stage.config) else ", which also chose when to stop"
        return {"measured_on": f"{len(dev):,} held-out rows{chose}", "figures": figures}
    scores = getattr(find_component(nlp, factories[0]), "validation_scores", None) or {}
    return {"measured_on": "the training rows, by cross-validation", "figures": named_figures(scores)}
