"""Training's shards on Dask workers."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from spacy_authorsent.cluster import connect
from spacy_authorsent.pdw.shards import Result

if TYPE_CHECKING:
    from distributed import Client, Future

# Counting a shard's terms takes about 30 bytes a character.
SHARD_CHARACTERS = 50_000_000
MERGE_WIDTH = 8


class DaskShards:
    """Parts as futures. Nothing is scattered: the scheduler can then recompute whatever a lost worker held."""

    def __init__(self, client: "Client", parts: Sequence["Future"]) -> None:
        self._client = client
        self._parts = parts

    def map(self, function: Callable[[Any], Any]) -> "DaskShards":
        # As a task of its own, a function that carries large arrays reaches each worker once.
        shared = _send(self._client, function)
        results = [self._client.submit(operator.call, shared, part, pure=False) for part in self._parts]
        return DaskShards(self._client, results)

    def reduce(self, function: Callable[[Any], Result], merge: Callable[..., Result] = operator.add) -> Result:
        results = self.map(function)._parts
        while len(results) > 1:
            results = [
                self._client.submit(reduce, merge, results[start : start + MERGE_WIDTH], pure=False)
                for start in range(0, len(results), MERGE_WIDTH)
            ]
        return results[0].result()


class DaskEngine:
    def __init__(self, client: "Client") -> None:
        self._client = client

    def count_shards(self, n_characters: int) -> int:
        return max(sum(self._client.nthreads().values()), n_characters // SHARD_CHARACTERS + 1)

    def place(self, parts: Sequence[Any]) -> DaskShards:
        return DaskShards(self._client, [_send(self._client, part) for part in parts])


@contextmanager
def dask_engine(address: str) -> Iterator[DaskEngine]:
    with connect(address) as client:
        import dask

        # The warning advises scattering, which would give up recovery.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield DaskEngine(client)


def _send(client: "Client", value: Any) -> "Future":
    # Inside a partial, the value is not searched for futures.
    return client.submit(partial(_identity, value), pure=False)


def _identity(value: Any) -> Any:
    return value
