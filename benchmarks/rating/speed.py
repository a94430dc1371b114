"""JAST against tomotopy's LDA with as many states: `python -m benchmarks.speed DATA rating`."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tomotopy

from benchmarks.common import Comparison, peak_mb, read_corpus, timed
from spacy_authorsent.jast import JAST

N_TOPICS, N_LABELS, N_CLASSES, N_SWEEPS = 50, 3, 20, 500


def measure(work: Callable[[], Any]) -> tuple[Any, float, float]:
    peak_mb()
    return *timed(work, time.perf_counter), peak_mb()


def fit_lda(reviews: list[list[str]], n_threads: int, n_sweeps: int) -> Any:
    model = tomotopy.LDAModel(k=N_TOPICS * N_LABELS, seed=1)
    for tokens in reviews:
        model.add_doc(tokens)
    model.train(n_sweeps, workers=n_threads)
    return model


def compare(data: Path, n_sweeps: int = N_SWEEPS) -> list[Comparison]:
    rows = read_corpus(data, "ratings/polarity.train") + read_corpus(data, "ratings/polarity.test")
    reviews, authors, ratings = ([row[key] for row in rows] for key in ("text", "author", "rating"))
    reviews = [text.split() for text in reviews]
    JAST(n_iter=1).fit(reviews[:5]).predict(reviews[:1])  # Compile, if the cache is cold.

    found = []
    for n_threads in (1, 2):
        model = JAST(n_topics=N_TOPICS, n_classes=N_CLASSES, n_iter=n_sweeps, n_threads=n_threads, min_count=1)
        _, ours, our_peak = measure(partial(model.fit, reviews, authors, ratings))
        lda, peers, peer_peak = measure(partial(fit_lda, reviews, n_threads, n_sweeps))
        path = f"JAST.fit, {n_sweeps} sweeps, {('one thread', 'two threads')[n_threads - 1]}"
        note = f"{model.n_tokens_:,} tokens; {model.n_tokens_ * n_sweeps / ours / 1e6:.1f} million a second"
        found.append(Comparison(path, "tomotopy LDA, 150 topics", ours, peers, note, our_peak, peer_peak))

    unseen = read_corpus(data, "ratings/polarity.newcomers")
    texts = [row["text"].split() for row in unseen]
    _, ours, our_peak = measure(lambda: model.predict(texts, [row["author"] for row in unseen]))
    _, peers, peer_peak = measure(lambda: lda.infer([lda.make_doc(tokens) for tokens in texts], workers=1))
    note = f"{len(texts)} reviews; exact, against 100 sweeps"
    return [*found, Comparison("JAST prediction", "tomotopy infer", ours, peers, note, our_peak, peer_peak)]
