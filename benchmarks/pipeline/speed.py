"""The bundled pipeline, with every output, against en_core_web_sm, which must be installed."""

import os
import tempfile
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import spacy
from spacy.language import Language

from benchmarks.common import Comparison, peak_mb, read_corpus, run_command, timed

PEER = "en_core_web_sm"
SHORT_TEXT = "Maria Okafor said the new bridge was a costly mistake, but I think it is wonderful."
ROUNDS = 3


def articles(data: Path, name: str) -> list[str]:
    rows = groupby(read_corpus(data, name), lambda row: row["doc"])
    return [" ".join(row["text"] for row in sentences) for _, sentences in rows]


def best_of(load: Callable[[], Language], work: Callable[[Language], object]) -> tuple[float, float]:
    """CPU seconds and peak MB. Each round loads afresh, so no round has seen its words before."""
    rounds = []
    for _ in range(ROUNDS):
        nlp = load()
        nlp(SHORT_TEXT)
        peak_mb()
        rounds.append((timed(partial(work, nlp))[1], peak_mb()))
    return min(rounds)


def first_result(model: str) -> tuple[float, float]:
    return run_command("-c", f"import spacy; spacy.load({model!r})({SHORT_TEXT!r})")


def _pipe(texts: list[str], nlp: Language) -> None:
    deque(nlp.pipe(texts), maxlen=0)


def _one_by_one(texts: list[str], nlp: Language) -> None:
    deque(map(nlp, texts), maxlen=0)


def compare(data: Path) -> list[Comparison]:
    ours = partial(spacy.load, "spacy_authorsent")
    peers = {PEER: partial(spacy.load, PEER), "Its NER alone": partial(spacy.load, PEER, enable=["ner"])}
    reviews = [row["text"] for row in read_corpus(data, "ratings/amazon.test")][:1000]
    news = articles(data, "holders/polnear.test")
    sentences = [row["text"] for row in read_corpus(data, "holders/mpqa.test")][:500]
    paths = {
        f"`nlp.pipe`, {len(reviews):,} reviews": (partial(_pipe, reviews), peers),
        f"`nlp.pipe`, {len(news)} news articles": (partial(_pipe, news), peers),
        f"`nlp(text)`, {len(sentences)} sentences one by one": (partial(_one_by_one, sentences), [PEER]),
    }
    # All of ours first, so that our peak holds none of the peer's memory.
    our_results = {path: best_of(ours, work) for path, (work, _) in paths.items()}
    rows = []
    for path, (work, names) in paths.items():
        for name in names:
            (seconds, peak), (peer_seconds, peer_peak) = our_results[path], best_of(peers[name], work)
            rows.append(Comparison(path, name, seconds, peer_seconds, "", peak, peer_peak))
    warm, peer = (min(first_result(model) for _ in range(ROUNDS)) for model in ("spacy_authorsent", PEER))
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        cold_seconds, _ = first_result("spacy_authorsent")
    note = f"First use ever takes {cold_seconds - warm[0]:.1f} s more"
    return [*rows, Comparison("Process start to first result", PEER, warm[0], peer[0], note, warm[1], peer[1])]
