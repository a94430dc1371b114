"""Training plus prediction on blogs, from strings to labels, against the SVM.

python -m benchmarks.profiles.speed DATA
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.common import Comparison, markdown_table, peak_mb, publish, timed
from benchmarks.profiles.corpora import PEER, Corpus, column, load, run_peer
from spacy_authorsent.training.stages import train_stage


def run_profiler(corpus: Corpus) -> list[Any]:
    """spaCy's tokenisation, Examples and training loop are all inside this."""
    nlp = train_stage("profiler", corpus.train, overrides={"nlp.lang": corpus.lang}, traits=corpus.traits)
    return [doc._.profile for doc in nlp.pipe(column(corpus.test, "text"))]


def measure(run: Callable[[Corpus], Any], corpus: Corpus) -> tuple[float, float]:
    """CPU seconds and peak megabytes, in a fresh process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure_here, run, corpus).result()


def _measure_here(run: Callable[[Corpus], Any], corpus: Corpus) -> tuple[float, float]:
    _, seconds = timed(lambda: run(corpus))
    return seconds, peak_mb()


def compare(data: Path) -> list[Comparison]:
    corpus = load(data, "blogs")
    # A first small run fills numba's cache.
    run_profiler(corpus._replace(train=corpus.train[:50], test=corpus.test[:1]))
    (ours, our_memory), (peer, peer_memory) = measure(run_profiler, corpus), measure(run_peer, corpus)
    return [Comparison("PDW, train and predict", PEER, ours, peer, "blogs", our_memory, peer_memory)]


def main(data: Path) -> None:
    (found,) = compare(data)
    rows = [
        ["`pdw_profiler`", f"{found.our_seconds:.1f}", f"{found.our_peak_mb:,.0f}"],
        [f"Peer: {PEER}", f"{found.peer_seconds:.1f}", f"{found.peer_peak_mb:,.0f}"],
    ]
    table = markdown_table(["Train and predict", "CPU s", "Peak MB"], rows)
    publish("profiles_speed", f"{table}\n\n{found.peer_seconds / found.our_seconds:.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
