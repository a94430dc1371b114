"""Training and scoring opinion pipelines on the prepared corpora."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, cast

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from thinc.api import Adam, Optimizer, fix_random_seed

from benchmarks.common import read_corpus, timed
from spacy_authorsent.opinions.gold import Record
from spacy_authorsent.opinions.metrics import field_scores, holder_scores
from spacy_authorsent.training.stages import stage_config, train_stage

Row = dict[str, Any]


def read_split(data: Path, corpus: str, split: str) -> list[Row]:
    return read_corpus(data, f"holders/{corpus}.{split}")


def trained(data: Path, models: Path, config: str, corpus: str) -> Language:
    """The pipeline in `models`, trained first if it is not there yet."""
    path = models / f"{config}.{corpus}"
    if not path.exists():
        overrides = {}
        if "transformer" in config:
            # bfloat16 products are five times as fast on a processor that has them.
            import_module("torch").set_float32_matmul_precision("medium")
        if corpus.startswith("zh"):
            lexicon = {"@misc": "authorsent.Lexicon.v1", "path": str(data / "lexicons/ntusd")}
            overrides = {
                f"initialize.components.{name}.lexicon": lexicon for name in ("author_opinion", "opinion_holder")
            }
        train, dev = (read_split(data, corpus, split) for split in ("train", "dev"))
        nlp, seconds = timed(lambda: train_stage(config, train, dev, overrides, log=sys.stderr))
        nlp.meta["training_seconds"] = round(seconds)
        models.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(path)
    return spacy.load(path)


def predict(nlp: Language, rows: Sequence[Row]) -> list[list[Record]]:
    """Opinion records from one of our pipelines, or from a stock NER's entities."""
    docs = nlp.pipe(row["text"] for row in rows)
    if nlp.has_pipe("opinion_holder"):
        return [doc._.opinions for doc in docs]
    return [[{"holder": [ent.start_char, ent.end_char], "expression": []} for ent in doc.ents] for doc in docs]


def all_scores(rows: Sequence[Row], predicted: Sequence[list[Record]]) -> dict[str, float | None]:
    gold = [row["opinions"] for row in rows]
    return holder_scores(gold, predicted) | field_scores(gold, predicted)


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def blank_pipeline(config: str, overrides: Mapping[str, Any]) -> Language:
    fix_random_seed(0)
    return spacy.util.load_model_from_config(stage_config(config, overrides), auto_fill=True)


def training_steps(nlp: Language, examples: list[Example], batch_words: int, learn_rate: float) -> Iterator[Optimizer]:
    """Initialise the pipeline, then yield after each update, without end and without spaCy's checkpoints."""
    optimizer = Adam(learn_rate, use_averages=True)
    for _, component in nlp.pipeline:
        cast(Any, component).initialize(lambda: examples, nlp=nlp)
    random, shuffled = Random(0), list(examples)
    while True:
        random.shuffle(shuffled)
        for batch in minibatch_by_words(shuffled, batch_words):
            for _, component in nlp.pipeline:
                cast(Any, component).update(batch, sgd=optimizer)
            yield optimizer


def holders_only(row: Row) -> Row:
    """The row with nothing but its holders, which is all that the paper and the peers learn."""
    return {**row, "opinions": [{"holder": record["holder"]} for record in row["opinions"]], "objective_speech": []}
