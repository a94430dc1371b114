"""Train the bundled English rater: 1 to 5 stars, on corpora whose terms let their weights ship.

python -m scripts.bundle_rater DATA OUTPUT_DIR
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer
from spacy.language import Language

from benchmarks.common import read_corpus
from scripts.rater_sentences import template_reviews
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.lang.sentiment import aspect_domains, default_lexicon
from spacy_authorsent.training.stages import train_stage

Row = dict[str, Any]
MAX_BYTES = 8_000_000
N_TEMPLATE_REVIEWS = 6000
# A length says nothing about a rating that holds from one domain to the next.
SETTINGS = {
    "scale": [1, 5],
    "n_topics": 40,
    "head_inputs": ["ngrams", "lexicon", "jast", "author"],
    "head_tokens": 10_000_000,
    "max_features": 450_000,
    "min_count": 4,
}


def products(data: Path) -> Iterator[Row]:
    """With half of the five-star reviews, which are two thirds of the corpus."""
    rows = read_corpus(data, "ratings/amazon.train")
    return (row for number, row in enumerate(rows) if row["rating"] < 5 or number % 2)


def films(data: Path) -> Iterator[Row]:
    graded = read_corpus(data, "ratings/scale.train")
    critics = {row["author"] for row in graded}
    for row in graded[::2]:
        yield row | {"critic": row["author"], "rating": min(int(row["rating"] * 5) + 1, 5)}
    # The two corpora share reviews by those critics. This one's are clearly good or clearly bad.
    for number, row in enumerate(read_corpus(data, "ratings/polarity.train")):
        if row["author"] not in critics:
            yield row | {"critic": row["author"], "rating": 1 + 3 * row["rating"] + number % 2}


def hotels(data: Path) -> Iterator[Row]:
    return hotel_stars(read_corpus(data, "holders/opener.train"))


def hotel_stars(rows: Iterable[Row]) -> Iterator[Row]:
    """Sentences, with stars from the balance of their annotated opinions."""
    for row in rows:
        signs = [{"positive": 1, "negative": -1}.get(opinion.get("polarity"), 0) for opinion in row["opinions"]]
        if signs:
            yield {"text": row["text"], "rating": round(3 + 2 * sum(signs) / len(signs))}


DOMAINS = {"products": products, "film": films, "hospitality": hotels}


def without_names(rows: list[Row]) -> list[Row]:
    """Critics sign their reviews, and their names would enter the vocabulary."""
    critics = {row["critic"].lower().split("%40")[0] for row in rows if "critic" in row}
    names = {tuple(re.findall(r"[a-z0-9]+", critic)) for critic in critics}
    ordinary = default_lexicon("en").keys() | {"long", "young", "brown", "white", "black", "cook", "review", "the"}
    whole = sorted(r"\W+".join(name) for name in names)
    parts = {part for name in names for part in name if len(part) > 2} - ordinary
    pattern = re.compile(rf"\b(?:{'|'.join([*whole, *sorted(parts)])})\b", re.IGNORECASE)
    return [row | {"text": pattern.sub(" ", row["text"])} if "critic" in row else row for row in rows]


def aspect_seeds(domains: Iterable[str]) -> dict[str, list[str]]:
    known, seeds = aspect_domains("en"), dict[str, list[str]]()
    for domain in domains:
        for name, words in known[domain].items():
            seeds[name] = list(dict.fromkeys(seeds.get(name, []) + words))
    return seeds


def train_bundle(data: Path, domains: Iterable[str] = tuple(DOMAINS)) -> Language:
    rows = without_names([row for domain in domains for row in DOMAINS[domain](data)])
    overrides = {f"components.jast_rater.{name}": value for name, value in SETTINGS.items()}
    overrides["initialize.components.jast_rater.aspect_seeds"] = aspect_seeds(domains)
    nlp = train_stage("rater", [*rows, *template_reviews(N_TEMPLATE_REVIEWS)], overrides=overrides)
    nlp.get_pipe("jast_rater").anonymise()  # type: ignore[attr-defined]
    return nlp


def main(data: Path, output: Path) -> None:
    nlp = train_bundle(data)
    with replacing(output) as draft:
        # A fresh pipeline, since this one's vocabulary holds every string of the corpora.
        fresh = type(nlp).from_config(nlp.config)
        fresh.get_pipe("jast_rater").from_bytes(nlp.get_pipe("jast_rater").to_bytes())  # type: ignore[attr-defined]
        fresh.to_disk(draft)
        size = sum(file.stat().st_size for file in draft.rglob("*") if file.is_file())
        if size > MAX_BYTES:
            raise SystemExit(f"The rater has {size:,} bytes; the limit is {MAX_BYTES:,}")
    print(f"Wrote {output}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    typer.run(main)
