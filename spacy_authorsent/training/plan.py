"""Deciding what to train, and refusing a bad plan before any of it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy.schemas import ConfigSchemaTraining
from spacy.util import get_lang_class, load_model_from_config, registry
from thinc.api import Config

from spacy_authorsent.analysis.models import STAGE_FACTORIES
from spacy_authorsent.errors import InputError, SettingError
from spacy_authorsent.io.rows import Row
from spacy_authorsent.training.stages import apply_overrides, is_fit_only, stage_config


@dataclass(frozen=True)
class Request:
    """What the user asked for. `configs` replace the default config of the components that they hold."""

    lang: str = "en"
    traits: Sequence[str] = ()
    unsupervised: bool = False
    configs: Sequence[str] = ()
    overrides: Mapping[str, Any] = field(default_factory=dict)
    # Overrides that apply only if their component is trained.
    defaults: Mapping[str, Any] = field(default_factory=dict)


class Stage(NamedTuple):
    name: str
    config: Config

    def rows_for(self, rows: Sequence[Row], traits: Sequence[str]) -> Sequence[Row]:
        """The rows that this stage learns from. The rater also learns from unrated ones."""
        labels = {"opinions": ["opinions", "annotations"], "profiler": traits, "rater": ["text"]}[self.name]
        return [row for row in rows if any(row.get(label) is not None for label in labels)]


def plan_stages(rows: Sequence[Row], request: Request, source: Path) -> list[Stage]:
    try:
        get_lang_class(request.lang)
    except ImportError as error:
        raise SettingError(f"spaCy has no language {request.lang!r}; use a code such as en, or xx") from error
    chinese = request.lang == "zh"
    configs = {
        name: stage_config("opinions_zh" if chinese and name == "opinions" else name)
        for name in _labelled_stages(rows, request, source)
    }
    for path in request.configs:
        config = stage_config(path)
        factories = {component.get("factory") for component in config["components"].values()}
        names = [name for name in configs if factories & set(STAGE_FACTORIES[name])]
        if len(names) != 1:
            raise SettingError(f"{path} must train just one of what {source} has labels for: {', '.join(configs)}")
        configs[names[0]] = config
    unused = set(request.overrides)
    for name, config in configs.items():
        config["nlp"]["lang"] = request.lang
        if chinese and (name != "opinions" or "tokenizer" not in config["nlp"]):
            config["nlp"]["tokenizer"] = stage_config("opinions_zh")["nlp"]["tokenizer"]
        wanted = {
            key: value for key, value in {**request.defaults, **request.overrides}.items() if _applies(key, config)
        }
        apply_overrides(config, wanted)
        unused -= set(wanted)
        _check_settings(config)
    if unused:
        raise SettingError(f"{min(unused)} is no setting of what {source} trains: {', '.join(configs)}")
    return [Stage(name, config) for name, config in configs.items()]


def _labelled_stages(rows: Sequence[Row], request: Request, source: Path) -> list[str]:
    stages = []
    annotated = [row[name] for row in rows for name in ("opinions", "annotations") if row.get(name) is not None]
    if annotated:
        if not any(annotated):
            raise InputError(f"{source}: every row's list of opinions is empty, so there is nothing to learn")
        stages.append("opinions")
    for trait in request.traits:
        _require_two_values(rows, trait, source)
    if request.traits:
        stages.append("profiler")
    if any(row["rating"] is not None for row in rows):
        _require_two_values(rows, "rating", source)
        stages.append("rater")
    elif request.unsupervised:
        stages.append("rater")
    if not stages:
        raise InputError(
            f"{source} has no ratings and no opinions to learn from. Name the rating's column with "
            "--rating-column, name --traits, or rate from a lexicon alone with --unsupervised"
        )
    return stages


def _require_two_values(rows: Sequence[Row], label: str, source: Path) -> None:
    values = {row[label] for row in rows} - {None}
    if not values:
        raise InputError(f"{source}: no row has a value in a column named {label!r}")
    if len(values) == 1:
        raise InputError(f"{source}: every {label} is {values.pop()!r}; training needs at least two different ones")


def _applies(key: str, config: Config) -> bool:
    section, *rest = key.removeprefix("initialize.").split(".")
    if section == "components":
        return len(rest) > 1 and rest[0] in config["components"]
    if section == "training" and rest != ["seed"]:
        return not is_fit_only(config)
    return key.split(".")[0] in config


def _check_settings(config: Config) -> None:
    nlp = load_model_from_config(config, auto_fill=True)
    registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)
