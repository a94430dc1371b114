"""Train the bundled English opinion pipeline, on corpora whose weights may ship.

python -m scripts.bundle_opinions DATA OUTPUT_DIR
"""

import sys
from pathlib import Path
from random import Random

import spacy
import typer
from spacy.language import Language

from benchmarks.common import read_corpus
from scripts.opinion_labels import Row, add_nested, add_writer, clean_attributions, label_reviews, split_reviews
from scripts.opinion_templates import contrast_rows, nested_rows
from spacy_authorsent.training.stages import train_stage

# Reviews for training. Those for dev are an eighth as many, from the same files.
N_REVIEWS = {"amazon": 1200, "polarity": 40, "scale": 40}
N_TEMPLATES = 2000
DEV_SHARE = 8
TEACHER = {"nlp.pipeline": ["opinion_holder"], "training.max_steps": 1601, "training.eval_frequency": 1600}


def labelled_rows(data: Path, split: str, teacher: Language) -> list[Row]:
    news = clean_attributions(
        [row for name in ("polnear", "gum") for row in read_corpus(data, f"holders/{name}.{split}")]
    )
    add_nested(teacher, news)
    reviews = []
    for name, count in N_REVIEWS.items():
        sample = Random(0).sample(read_corpus(data, f"ratings/{name}.train"), count + count // DEV_SHARE)
        reviews += sample[:count] if split == "train" else sample[count:]
    n_templates, seed = (N_TEMPLATES, 0) if split == "train" else (N_TEMPLATES // DEV_SHARE, 1)
    templates = contrast_rows(n_templates, seed) + nested_rows(n_templates // 5, seed)
    proxies = add_writer(teacher, news + label_reviews(teacher, split_reviews(teacher, reviews)))
    hotels = read_corpus(data, f"holders/opener.{split}")
    # Its few holder spans are slips for the writer's "we".
    hotels = [row for row in hotels if all(record["holder"] == "author" for record in row["opinions"])]
    return proxies + hotels + templates


def bundle(data: Path, output: Path, max_steps: int = 6001) -> None:
    news = [read_corpus(data, f"holders/polnear.{split}") for split in ("train", "dev")]
    teacher = train_stage("opinions", news[0], news[1], TEACHER, log=sys.stdout)
    train, dev = (labelled_rows(data, split, teacher) for split in ("train", "dev"))
    overrides = {"training.max_steps": max_steps, "training.eval_frequency": 2000}
    trained = train_stage("opinions", train, dev, overrides, log=sys.stdout)
    # A fresh pipeline's vocabulary holds none of the corpora's strings.
    nlp = spacy.util.load_model_from_config(trained.config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(bundle)
