"""A corpus in parts. Training only maps over the parts and merges what comes back, so it runs on a cluster too."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Shards(Protocol):
    def map(self, function: Callable[[Any], Any]) -> "Shards":
        """New parts, which stay where the old ones are."""

    def reduce(self, function: Callable[[Any], Result], merge: Callable[..., Result] = operator.add) -> Result:
        """The parts' results, merged in the order of the parts."""


class LocalShards:
    def __init__(self, parts: Sequence[Any]) -> None:
        self._parts = parts

    def map(self, function: Callable[[Any], Any]) -> "LocalShards":
        return LocalShards([function(part) for part in self._parts])

    def reduce(self, function: Callable[[Any], Result], merge: Callable[..., Result] = operator.add) -> Result:
        return reduce(merge, map(function, self._parts))


class Engine(Protocol):
    """Where training runs."""

    def count_shards(self, n_characters: int) -> int: ...

    def place(self, parts: Sequence[Any]) -> Shards: ...


class LocalEngine:
    def count_shards(self, n_characters: int) -> int:
        return 1

    def place(self, parts: Sequence[Any]) -> Shards:
        return LocalShards(parts)
