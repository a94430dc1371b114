"""Time and memory of training as reviews, authors and lengths grow: `python -m benchmarks.rating.scaling DATA`.

Reviews are stretches of amazon's text, with the rating of the review in which each begins.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.lang.en.stop_words import STOP_WORDS

from benchmarks.common import markdown_table, peak_mb, publish, read_corpus, timed
from spacy_authorsent.jast.tables import offsets_of
from spacy_authorsent.lang.sentiment import aspect_domains
from spacy_authorsent.pipeline.rater_inputs import DocReader
from spacy_authorsent.rating.cues import Cues
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Reviews, Texts
from spacy_authorsent.rating.training import train_rater

# Reviews, authors, tokens a review.
SHAPES = [
    (10_000, 1_000, 30),
    (10_000, 10_000, 30),
    (10_000, 1_000, 300),
    (100_000, 10_000, 30),
    (1_000_000, 100_000, 30),
]


def stretches(source: Texts, ratings: np.ndarray, n_reviews: int, n_authors: int, length: int) -> Reviews:
    firsts = np.random.default_rng(0).integers(len(source.tokens) - length, size=n_reviews)
    tokens = np.lib.stride_tricks.sliding_window_view(source.tokens, length)[firsts].ravel()
    texts, nothing = Texts(source.types, tokens, offsets_of(np.full(n_reviews, length))), [None] * n_reviews
    return Reviews(
        texts, [f"u{n % n_authors}" for n in range(n_reviews)], ratings[source.docs[firsts]], nothing, nothing
    )


def measure(source: Texts, ratings: np.ndarray, shape: tuple[int, int, int], n_iter: int) -> list[str]:
    cues, domains = Cues.of_language("en", STOP_WORDS), list(aspect_domains("en").values())
    reviews = stretches(source, ratings, *shape)
    _, seconds = timed(
        lambda: train_rater(reviews, RaterSettings(n_iter=n_iter), cues, domains=domains), time.process_time
    )
    per_token = 1e6 * seconds / len(reviews.texts.tokens)
    return [*(f"{n:,}" for n in shape), f"{seconds:.0f}", f"{per_token:.1f}", f"{peak_mb():,.0f}"]


def main(data: Path, n_iter: int = 20) -> None:
    rows, nlp = read_corpus(data, "ratings/amazon.train"), spacy.blank("en")
    source = Texts.join([DocReader(nlp.tokenizer, False, None).read([nlp.make_doc(row["text"]) for row in rows])[0]])
    ratings, table = np.array([row["rating"] for row in rows], np.float64), []
    for shape in SHAPES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            table.append(pool.submit(measure, source, ratings, shape, n_iter).result())
    header = ["Reviews", "Authors", "Tokens each", "CPU seconds", "Microseconds a token", "Peak MB"]
    publish("ratings_scaling", markdown_table(header, table))


if __name__ == "__main__":
    typer.run(main)
