"""Connecting to a Dask scheduler."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spacy_authorsent.errors import ClusterError

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 60


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    """A client of the scheduler at `address`, once it has a worker."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ClusterError("a scheduler needs the dask extra: pip install '.[dask]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise ClusterError(f"the Dask scheduler at {address} has no workers") from error
        try:
            yield client
        except KilledWorker as error:
            raise ClusterError(f"one task killed every worker that took it; are they out of memory? {error}") from error
        except CancelledError as error:
            raise ClusterError(
                f"the scheduler at {address} dropped our work: it stopped, or it runs other package versions. {error}"
            ) from error
