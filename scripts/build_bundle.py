"""Join the bundled pipeline's two halves, score it, and put it in the package.

python -m scripts.build_bundle DATA OPINIONS_DIR RATER_DIR
"""

from pathlib import Path

import spacy
import typer
from spacy.util import load_model_from_config

from benchmarks.common import markdown_table, publish
from spacy_authorsent import BUNDLED_PIPELINE
from spacy_authorsent.analysis.scores import FIGURES, named_figures, score_rows
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Source
from spacy_authorsent.training.saved import META_KEY

MAX_BYTES = 20_000_000
MODEL_CARD = "MODEL_CARD.md"
META = {
    "name": "authorsent",
    "version": "0.1.0",
    "description": "Opinion holders, the writer's own opinions, and ratings from 1 to 5, for English",
    "license": f"MIT; {MODEL_CARD} gives the terms of the training data",
}
SCORED = {
    "opinions": ("holders/mpqa.test", "MPQA's test split of news, a corpus that it never saw"),
    "rater": ("ratings/amazon.test", "held-out Amazon reviews of car parts; expect less in other domains"),
}


def main(data: Path, opinions: Path, rater: Path) -> None:
    halves = [spacy.load(opinions), spacy.load(rater)]
    config = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "authorsent.PrimedTokenizer.v1"}}}).config
    for half in halves:
        config["nlp"]["pipeline"] += half.pipe_names
        config["components"].update(half.config.interpolate()["components"])
    config["nlp"]["batch_size"] = 256
    config["components"]["jast_rater"]["skip_quoted"] = True
    # Built afresh rather than sourced, so that the vocabulary holds no string from any corpus.
    nlp = load_model_from_config(config, auto_fill=True)
    for half in halves:
        nlp.from_bytes(half.to_bytes(exclude=["vocab", "tokenizer", "meta.json"]), exclude=["vocab"])

    with replacing(BUNDLED_PIPELINE) as draft:
        nlp.to_disk(draft)
        quality = {part: _measure(spacy.load(draft), data, *SCORED[part]) for part in SCORED}
        nlp.meta.update({**META, META_KEY: {"quality": quality}})
        nlp.to_disk(draft)
        (draft / MODEL_CARD).write_bytes((BUNDLED_PIPELINE / MODEL_CARD).read_bytes())
        size = sum(file.stat().st_size for file in draft.rglob("*") if file.is_file())
        if size > MAX_BYTES:
            raise SystemExit(f"The pipeline has {size:,} bytes; the limit is {MAX_BYTES:,}")
    rows = [[SCORED[part][0], *item] for part in SCORED for item in quality[part]["figures"].items()]
    publish("bundle", f"{size / 1e6:.1f} MB\n\n" + markdown_table(["Corpus", "Score", "Value"], rows))


def _measure(nlp: spacy.Language, data: Path, corpus: str, description: str) -> dict:
    scores = score_rows(nlp, read_labelled(Source(data / f"{corpus}.jsonl.gz"), Labels()))
    headline = {key: value for key, value in scores.items() if key in FIGURES and not key.startswith("sentence_")}
    return {"measured_on": description, "figures": named_figures(headline)}


if __name__ == "__main__":
    typer.run(main)
