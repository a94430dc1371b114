import os
import signal

import numpy as np
import pytest

from spacy_authorsent.jast import JAST, sampling
from spacy_authorsent.jast.cluster import ClusterEngine, net_changes
from spacy_authorsent.jast.shards import Changes

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1) as local:
        yield local


@pytest.fixture(scope="module")
def settings(planted):
    return planted.settings | {"n_iter": 30, "n_blocks": 6}


@pytest.fixture(scope="module")
def local_model(planted, settings):
    return JAST(**settings).fit(*planted.train)


def test_workers_give_the_model_that_threads_do(cluster, planted, settings, local_model, same_model):
    assert same_model(JAST(**settings).fit(*planted.train, scheduler=cluster.scheduler_address), local_model)


def test_training_survives_a_killed_worker(cluster, planted, settings, local_model, same_model, monkeypatch):
    firsts, advance = [], ClusterEngine.advance

    def kill_once(engine, sweeps, priors):
        firsts.append(sweeps.start)
        if firsts == [0, 10]:
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
        return advance(engine, sweeps, priors)

    monkeypatch.setattr(ClusterEngine, "advance", kill_once)
    monkeypatch.setattr(sampling, "CHECKPOINT_SECONDS", 0)
    model = JAST(**settings).fit(*planted.train, scheduler=cluster.scheduler_address)

    assert firsts[:3] == [0, 10, 10]
    assert same_model(model, local_model)


def test_changes_that_cancel_do_not_travel():
    parts = [Changes(np.uint32([3, 5, 3]), np.int32([1, -1, 1])), Changes(np.uint32([5, 0]), np.int32([1, -1]))]
    cells, amounts = net_changes(parts, 8)

    assert (cells.tolist(), amounts.tolist()) == ([0, 3], [-1, 2])
