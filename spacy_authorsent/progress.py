"""The one progress bar."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, *, total: int | None = None, unit: str = "it") -> Iterable[Item]:
    """Show progress on standard error, if that is a terminal and the work lasts."""
    return tqdm(items, description, total=total, unit=f" {unit}", disable=None, leave=False, delay=0.5)
