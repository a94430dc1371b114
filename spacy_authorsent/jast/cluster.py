"""Running shards on Dask workers.

A worker keeps its reviews, their assignments and its copy of the word table. Between sweeps only
net changes to word counts travel, from worker to worker.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np

from spacy_authorsent.errors import ClusterError
from spacy_authorsent.jast.shards import Changes, Shard, from_others
from spacy_authorsent.jast.tables import Assignments

if TYPE_CHECKING:
    from distributed import Client

REPLACEMENT_SECONDS = 60


class ShardLostError(ClusterError):
    """A worker died with its shard. Sampling can restart from the last gathered assignments."""


@contextmanager
def _watching_for_loss() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except (CancelledError, KilledWorker, OSError) as error:
        raise ShardLostError(f"Dask workers keep dying during sampling: {error}") from error


def live_workers(client: "Client") -> list[str]:
    try:
        client.wait_for_workers(1, timeout=REPLACEMENT_SECONDS)
    except TimeoutError as error:
        raise ClusterError("the Dask cluster has no workers left") from error
    return sorted(client.nthreads())


def net_changes(changes: list[Changes], n_cells: int) -> Changes:
    """The same effect, with at most one entry a cell of the word table."""
    net = np.zeros(n_cells, np.int32)
    for part in changes:
        np.add.at(net, part.cells, part.amounts)
    cells = np.flatnonzero(net)
    return Changes(cells.astype(np.uint32), net[cells])


def _sweep(
    previous: tuple[Shard, Changes | None], incoming: list[Changes], number: int, author_priors: np.ndarray
) -> tuple[Shard, Changes]:
    # Dask may run a task twice, so its inputs stay as they are.
    shard = previous[0].copy()
    return shard, net_changes(shard.sweep(incoming, number, author_priors), shard.word_counts.size)


def _changes(result: tuple[Shard, Changes]) -> Changes:
    return result[1]


def _ask(result: tuple[Shard, Changes | None], method: Callable[[Shard], Any]) -> Any:
    return method(result[0])


class ClusterEngine:
    """One worker a shard, with the interface of `ThreadEngine`."""

    @_watching_for_loss()
    def __init__(self, shards: list[Shard], client: "Client", workers: list[str]) -> None:
        self.client, self.workers = client, workers[: len(shards)]
        self.unmerged: list[list[Any]] = [[] for _ in shards]
        self.results = [
            client.scatter([(shard, None)], workers=[worker], hash=False)[0]
            for shard, worker in zip(shards, self.workers, strict=True)
        ]

    @_watching_for_loss()
    def advance(self, sweeps: range, author_priors: np.ndarray) -> np.ndarray:
        for number in sweeps:
            arguments = [(incoming, number, author_priors) for incoming in from_others(self.unmerged)]
            self.results = self._submit(_sweep, arguments)
            self.unmerged = [[future] for future in self._submit(_changes, [()] * len(self.results))]
        return np.sum(self._gather(Shard.pool), axis=0)

    @_watching_for_loss()
    def states(self) -> list[Assignments]:
        return [state for states in self._gather(Shard.states) for state in states]

    def _submit(self, function: Callable[..., Any], arguments: list[Any]) -> list[Any]:
        """Call `function` on each shard, where that shard is."""
        return [
            self.client.submit(
                function, result, *rest, key=f"jast-{uuid4().hex}", workers=[worker], allow_other_workers=True
            )
            for result, rest, worker in zip(self.results, arguments, self.workers, strict=True)
        ]

    def _gather(self, method: Callable[[Shard], Any]) -> list[Any]:
        return self.client.gather(self._submit(_ask, [(method,)] * len(self.results)))
