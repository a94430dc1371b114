"""Training one config on rows, with spaCy's own loop."""

import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from spacy.util import load_config, registry
from thinc.api import Config

from spacy_authorsent.errors import SettingError
from spacy_authorsent.io.rows import Row
from spacy_authorsent.pipeline.examples import make_example

CONFIGS = Path(__file__).parent.parent / "configs"
FIT_ONLY_FACTORIES = ("jast_rater", "pdw_profiler")
LOOP_NOTICE = re.compile(
    "Pipeline: |components: |learn rate: |annotations on update|Saved pipeline|Aborting and saving"
)
ROWS_READER = "authorsent.RowsInMemory.v1"
Reader = Callable[[Language], Iterable[Example]]

# A config can name a reader but cannot hold one, so a running stage leaves its readers here.
_readers: dict[int, Reader] = {}


@registry.readers(ROWS_READER)
def _find_reader(key: int) -> Reader:
    return _readers[key]


def stage_config(config: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """Load a config file, or one of ours by its name. An override may add a setting that the file omits."""
    path = CONFIGS / f"{str(config).removesuffix('.cfg')}.cfg"
    loaded = load_config(config if isinstance(config, Path) or not path.exists() else path)
    apply_overrides(loaded, overrides or {})
    return loaded


def apply_overrides(config: Config, overrides: Mapping[str, Any]) -> None:
    for dotted, value in overrides.items():
        *sections, name = dotted.split(".")
        section = config
        for key in sections:
            section[key] = section.get(key) or {}
            section = section[key]
            if not isinstance(section, dict):
                raise SettingError(f"{dotted} is no setting: {key} has no parts")
        section[name] = value


def is_fit_only(config: Config) -> bool:
    """Whether the config's components learn in `initialize`, leaving the loop nothing to update."""
    return all(config["components"][name].get("factory") in FIT_ONLY_FACTORIES for name in _unfrozen(config))


def _needs_tokens(config: Config) -> bool:
    """A profiler splits words itself, and tokenising for it would double its training time."""
    components = config["components"].values()
    return any(component.get("factory") != "pdw_profiler" or component.get("skip_quoted") for component in components)


def _unfrozen(config: Config) -> list[str]:
    return [name for name in config["nlp"]["pipeline"] if name not in config["training"].get("frozen_components", ())]


def train_stage(
    config: str | Path | Config,
    train_rows: Sequence[Row],
    dev_rows: Sequence[Row] = (),
    overrides: Mapping[str, Any] | None = None,
    *,
    traits: Sequence[str] | None = None,
    log: IO[str] | None = None,
) -> Language:
    """Train a config and return its best pipeline. `traits` defaults to those of the config's reader."""
    config = config.copy() if isinstance(config, Config) else stage_config(config, overrides)
    corpora = config["corpora"]
    traits = config.interpolate()["corpora"]["train"].get("traits") or () if traits is None else traits
    fit_only, tokenise = is_fit_only(config), _needs_tokens(config)
    with (
        _registered(_rows_reader(train_rows, traits, keep=not fit_only, tokenise=tokenise)) as train_reader,
        _registered(_rows_reader(train_rows[:1], traits, keep=False)) as token_reader,
        _registered(_rows_reader(dev_rows, traits, keep=True)) as dev_reader,
        tempfile.TemporaryDirectory() as scratch,
    ):
        config["corpora"] = {"train": train_reader, "dev": dev_reader}
        nlp = init_nlp(config)
        if fit_only:
            # Fitting is done, and the loop's one idle step would tokenise every row again.
            nlp.config["corpora"]["train"] = token_reader
        train(nlp, None if fit_only else Path(scratch), stdout=_TableOnly(log))
        if not fit_only:
            nlp.from_disk(Path(scratch, DIR_MODEL_BEST), exclude=["vocab", "tokenizer"])
    nlp.config["corpora"] = corpora
    return nlp


class _TableOnly(io.StringIO):
    """Passes on the loop's table, but not its notices, which would name our scratch folder as the output."""

    def __init__(self, log: IO[str] | None) -> None:
        super().__init__()
        self._log = log

    def write(self, text: str) -> int:
        if self._log and not LOOP_NOTICE.search(text):
            print(text, end="", file=self._log, flush=True)
        return len(text)


def _rows_reader(rows: Sequence[Row], traits: Sequence[str], *, keep: bool, tokenise: bool = True) -> Reader:
    def stream(nlp: Language) -> Iterable[Example]:
        return (make_example(nlp, row, traits, tokenise=tokenise) for row in rows)

    return cache(lambda nlp: list(stream(nlp))) if keep else stream


@contextmanager
def _registered(reader: Reader) -> Iterator[dict[str, Any]]:
    _readers[id(reader)] = reader
    try:
        yield {"@readers": ROWS_READER, "key": id(reader)}
    finally:
        del _readers[id(reader)]
