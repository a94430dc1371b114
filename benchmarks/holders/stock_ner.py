"""The peer that a spaCy user would reach for: a stock NER trained on holder spans."""

from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import filter_spans

from benchmarks.holders.scoring import Row, read_split


def entity_doc(nlp: Language, row: Row) -> Doc:
    doc = nlp.make_doc(row["text"])
    holders = [record["holder"] for record in row["opinions"] if not isinstance(record["holder"], str)]
    spans = (doc.char_span(start, end, label="HOLDER", alignment_mode="expand") for start, end in holders)
    doc.set_ents(filter_spans(span for span in spans if span))
    return doc


def train_ner(data: Path, corpus: str, output: Path) -> None:
    """Train spaCy's efficiency config until its own early stopping ends the run."""
    output.mkdir(parents=True, exist_ok=True)
    nlp = spacy.blank("en")
    paths = {split: output / f"{split}.spacy" for split in ("train", "dev")}
    for split, path in paths.items():
        DocBin(docs=(entity_doc(nlp, row) for row in read_split(data, corpus, split))).to_disk(path)
    init_config(lang="en", pipeline=["ner"], optimize="efficiency").to_disk(output / "ner.cfg")
    train(output / "ner.cfg", output, overrides={f"paths.{k}": str(v) for k, v in paths.items()})
