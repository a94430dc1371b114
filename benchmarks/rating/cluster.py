"""What blocks cost in quality, and Dask in bytes and seconds: `python -m benchmarks.rating.cluster DATA`."""

import time
from pathlib import Path

import numpy as np
import typer
from distributed import Client, LocalCluster

from benchmarks.common import markdown_table, publish, timed
from benchmarks.rating.corpora import Corpus, authors_of, evaluate, inputs
from spacy_authorsent.jast.cluster import ClusterEngine, live_workers, net_changes
from spacy_authorsent.jast.priors import sampling_priors
from spacy_authorsent.jast.sampling import Sampler
from spacy_authorsent.jast.shards import pool_authors
from spacy_authorsent.jast.tables import Corpus as Tokens
from spacy_authorsent.jast.threads import ThreadEngine
from spacy_authorsent.pipeline.jast_rater import JastRater

N_SWEEPS = 30


def quality(corpus: Corpus, rater: JastRater) -> list[str]:
    texts, _ = rater.reader.read(inputs(corpus.test))
    reading = rater.trained.analyse(texts, authors_of(corpus.test), [None] * texts.n_docs).reading
    errors = (evaluate(model, corpus.test).show("RMSE") for model in (rater, corpus.with_rule(rater, "likelihood")))
    return [f"{np.exp(-reading.log_evidence.sum() / len(texts.tokens)):.1f}", *errors]


def traffic(corpus: Corpus, component: JastRater, client: Client) -> list[list[str]]:
    """Sweeps of the first phase, which is most of training, from a chain that has settled."""
    rater, (texts, _) = component.trained, component.reader.read(inputs(corpus.train))
    words, sizes = rater.vocabulary.encode(texts, rater.cues.mark(texts)), rater.posterior.sizes._replace(n_levels=1)
    tokens = Tokens(words, texts.starts, np.full(texts.n_docs, -1, np.int32), np.zeros(texts.n_docs, np.int8))
    sampler = Sampler(rater.settings, sizes, tokens, rater.posterior.hints)
    state = sampler.run()
    priors, workers = (
        sampling_priors(rater.settings, sizes, pool_authors(sizes, tokens, state), 0),
        live_workers(client),
    )
    local, remote = ThreadEngine(sampler.shards(state, 1)), ClusterEngine(sampler.shards(state, 2), client, workers)
    remote.advance(range(1), priors)
    seconds = [timed(lambda e=e: e.advance(range(N_SWEEPS), priors), time.perf_counter)[1] for e in (local, remote)]  # type: ignore[misc]
    shards = sampler.shards(state, 2)
    sent = sum(array.nbytes for s in shards for array in net_changes(s.sweep([], 0, priors), s.word_counts.size))
    return [
        ["Tokens", f"{len(words):,}"],
        ["Word table, MB", f"{shards[0].word_counts.nbytes / 1e6:.1f}"],
        ["Changes sent a sweep by both workers, MB", f"{sent / 1e6:.2f}"],
        ["Seconds a sweep, one thread", f"{seconds[0] / N_SWEEPS:.3f}"],
        ["Seconds a sweep, two workers", f"{seconds[1] / N_SWEEPS:.3f}"],
    ]


def main(data: Path) -> None:
    corpus = Corpus(data, "amazon")
    exact, default, sharded = corpus.fit(n_blocks=1), corpus.fit(), corpus.component(n_blocks=32)
    with LocalCluster(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1) as cluster:
        sharded.initialize(lambda: corpus.train, scheduler=cluster.scheduler_address)
        with Client(cluster) as client:
            costs = traffic(corpus, default, client)
    runs = {"1 block (exact)": exact, "4 blocks (default)": default, "32 blocks, on Dask": sharded}
    rows = [[name, *quality(corpus, rater)] for name, rater in runs.items()]
    tables = [(["amazon", "Perplexity", "RMSE", "JAST alone RMSE"], rows), (["amazon", "Measured"], costs)]
    publish("ratings_cluster", "\n\n".join(markdown_table(*table) for table in tables))


if __name__ == "__main__":
    typer.run(main)
