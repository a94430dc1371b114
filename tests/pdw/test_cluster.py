import os
import signal

import numpy as np
import pytest
import srsly

from spacy_authorsent.pdw import cluster
from spacy_authorsent.pdw.corpus import rows_by_author
from spacy_authorsent.pdw.shards import LocalEngine
from spacy_authorsent.pdw.training import train_profiler
from spacy_authorsent.pdw.views import Wording
from spacy_authorsent.training.stages import train_stage

distributed = pytest.importorskip("distributed", reason="needs the dask extra")
VIEWS = [{"unit": "word"}, {"unit": "character", "shortest": 3, "longest": 3}]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**options) as local, distributed.Client(local, set_as_default=False) as connected:
        yield connected


@pytest.fixture(scope="module")
def train(invent, make_settings):
    texts, authors, labels = invent(90, texts_each=2)
    traits = {"trait": [None if row % 7 == 0 else label for row, label in enumerate(labels)]}

    def probabilities(engine, **config):
        settings = make_settings(views=VIEWS, n_folds=3, **config)
        model, _ = train_profiler(texts, authors, traits, settings, Wording(), engine)
        return model.predict(invent(30, seed=1)[0])[0]["trait"]

    return probabilities


def test_an_author_is_in_one_shard():
    authors = np.random.default_rng(0).integers(100, size=500).astype(str)
    shards = rows_by_author(authors, 7)
    assert len(shards) == 7 and sorted(np.concatenate(shards)) == list(range(500))
    assert sum(len(set(authors[rows])) for rows in shards) == len(set(authors))


@pytest.mark.parametrize(
    "config", [{}, {"representation": "bow", "first_order": False, "term_weights": ["authorsent.TfRf.v1"]}]
)
def test_many_shards_give_one_machines_model(client, train, monkeypatch, config):
    monkeypatch.setattr(cluster, "SHARD_CHARACTERS", 3000)
    with cluster.dask_engine(client.scheduler.address) as engine:
        assert engine.count_shards(30_000) > cluster.MERGE_WIDTH
        np.testing.assert_allclose(train(engine, **config), train(LocalEngine(), **config), atol=5e-3)


def test_the_scheduler_setting(client, sample):
    rows = list(srsly.read_jsonl(sample / "profiles.jsonl"))
    overrides = {"initialize.components.pdw_profiler.scheduler": client.scheduler.address}
    with distributed.get_task_stream(client) as tasks:
        remote = train_stage("profiler", rows, overrides=overrides, traits=["trip"])
    assert len({task["worker"] for task in tasks.data}) == 2
    expected = train_stage("profiler", rows, traits=["trip"])("A desk.")._.profile["trip"]["probs"]
    assert remote("A desk.")._.profile["trip"]["probs"] == pytest.approx(expected, abs=5e-3)


def test_training_recovers_from_a_killed_worker(client, train, monkeypatch):
    with cluster.dask_engine(client.scheduler.address) as engine:
        expected = train(engine)
    reduce, calls, killed = cluster.DaskShards.reduce, [], []

    def reduce_and_kill(shards, *arguments):
        calls.append(shards)
        # By now the first-order fit is under way.
        if len(calls) == 11:
            holder = next(iter(client.who_has(shards._parts[:1]).values()))[0]
            killed.append(client.run(os.getpid, workers=[holder])[holder])
            os.kill(killed[0], signal.SIGKILL)
        return reduce(shards, *arguments)

    monkeypatch.setattr(cluster.DaskShards, "reduce", reduce_and_kill)
    with cluster.dask_engine(client.scheduler.address) as engine:
        np.testing.assert_array_equal(train(engine), expected)
    assert killed and killed[0] not in client.run(os.getpid).values()
