"""Test scores of the opinion components: in their own corpus, across corpora, and field by field.

python -m benchmarks.holders.accuracy DATA MODELS [CONFIG:CORPUS ...]

Pipelines that are not yet in the folder MODELS are trained and kept there. The config "ner" is spaCy's stock NER.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer
from spacy.language import Language

from benchmarks.common import bootstrap, markdown_table, publish
from benchmarks.holders.scoring import Row, all_scores, percent, predict, read_split, trained
from benchmarks.holders.stock_ner import train_ner
from spacy_authorsent.opinions.gold import Record
from spacy_authorsent.opinions.metrics import named_holders

ENGLISH, CHINESE = ("mpqa", "polnear", "gum", "opener"), ("zh_cec", "zh_traditional")
DEFAULT_RUNS = [*(f"opinions:{corpus}" for corpus in ENGLISH), *(f"opinions_zh:{corpus}" for corpus in CHINESE)]
MAIN = ("holder_accuracy", "author_f", "author_given_f", "opinion_f")
FIELDS = (*(f"{name}{kind}_f" for name in ("expression", "statement", "target") for kind in ("", "_overlap")),
          "polarity_accuracy", "parent_f")  # fmt: skip


def span_interval(rows: list[Row], predicted: list[list[Record]]) -> str:
    counts = np.zeros((len(rows), 2))
    for index, (row, records) in enumerate(zip(rows, predicted, strict=True)):
        gold, found = (set(named_holders(side)) - {"author"} for side in (row["opinions"], records))
        counts[index] = 2 * len(gold & found), len(gold) + len(found)
    low, high = bootstrap(lambda picked: counts[picked, 0].sum() / max(counts[picked, 1].sum(), 1), len(rows))
    return f"({percent(low)} to {percent(high)})"


def pipeline(data: Path, models: Path, config: str, corpus: str) -> Language:
    if config == "bundled":
        return spacy.load("spacy_authorsent", exclude=["jast_rater"])
    if config != "ner":
        return trained(data, models, config, corpus)
    folder = models / f"ner.{corpus}"
    if not folder.exists():
        train_ner(data, corpus, folder)
    return spacy.load(folder / "model-best")


def main(data: Path, models: Path, runs: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    own, fields, across = [], [], []
    for run in runs or DEFAULT_RUNS:
        config, corpus = run.split(":")
        nlp = pipeline(data, models, config, corpus)
        rows = read_split(data, corpus, "test")
        predicted = predict(nlp, rows)
        scores = all_scores(rows, predicted)
        spans = f"{percent(scores['holder_span_f'])} {span_interval(rows, predicted)}"
        own.append([run, spans, *(percent(scores[name]) for name in MAIN), nlp.meta.get("training_seconds", "")])
        if config != "ner":
            fields.append([run, *(percent(scores[name]) for name in FIELDS)])
        for other in (CHINESE if corpus in CHINESE else ENGLISH) if run in DEFAULT_RUNS else ():
            if other != corpus:
                rows = read_split(data, other, "test")
                scores = all_scores(rows, predict(nlp, rows))
                across.append([corpus, other, *(percent(scores[name]) for name in ("holder_span_f", *MAIN))])
    tables = [
        markdown_table(["Run", "holder_span_f (95%)", *MAIN, "CPU s to train"], own),
        markdown_table(["Run", *FIELDS], fields),
        markdown_table(["Trained on", "Tested on", "holder_span_f", *MAIN], across),
    ]
    publish("holders_accuracy", "\n\n".join(tables))


if __name__ == "__main__":
    typer.run(main)
