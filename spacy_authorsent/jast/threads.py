"""Running shards on threads."""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import numpy as np

from spacy_authorsent.jast.shards import Changes, Shard, from_others
from spacy_authorsent.jast.tables import Assignments


class ThreadEngine:
    """One thread a shard. `spacy_authorsent.jast.cluster.ClusterEngine` is its twin on Dask."""

    def __init__(self, shards: list[Shard]) -> None:
        self.shards = shards
        self.unmerged: list[list[Changes]] = [[] for _ in shards]

    def advance(self, sweeps: range, author_priors: np.ndarray) -> np.ndarray:
        """Run the sweeps, and return all authors' counts, summed."""
        # A pool that outlived the call would hang forked children.
        with ThreadPoolExecutor(len(self.shards)) as executor:
            run = executor.map if len(self.shards) > 1 else map
            for number in sweeps:
                incoming = from_others(self.unmerged)
                self.unmerged = list(run(Shard.sweep, self.shards, incoming, repeat(number), repeat(author_priors)))
            return np.sum(list(run(Shard.pool, self.shards)), axis=0)

    def states(self) -> list[Assignments]:
        """Each block's assignments, in order."""
        return [state for shard in self.shards for state in shard.states()]
