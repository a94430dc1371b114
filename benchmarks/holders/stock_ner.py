"""The peer that a spaCy user would reach for: a stock NER trained on holder spans."""

from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.util import filter_spans

from benchmarks.holders.scoring import read_split


def write_entities(rows: list[dict[str, Any]], path: Path) -> None:
    nlp = spacy.blank("en")
    docs = DocBin()
    for row in rows:
        doc = nlp.make_doc(row["text"])
        holders = [opinion["holder"] for opinion in row["opinions"]]
        spans = [
            doc.char_span(holder[0], holder[1], label="HOLDER", alignment_mode="expand")
            for holder in holders
            if not isinstance(holder, str)
        ]
        doc.set_ents(filter_spans(span for span in spans if span))
        docs.add(doc)
    docs.to_disk(path)


def train_ner(data: Path, corpus: str, output: Path) -> None:
    """Train spaCy's efficiency config until its own early stopping ends the run."""
    output.mkdir(parents=True, exist_ok=True)
    paths = {split: output / f"{split}.spacy" for split in ("train", "dev")}
    for split, path in paths.items():
        write_entities(read_split(data, corpus, split), path)
    init_config(lang="en", pipeline=["ner"], optimize="efficiency").to_disk(output / "ner.cfg")
    train(output / "ner.cfg", output, overrides={f"paths.{k}": str(v) for k, v in paths.items()})
