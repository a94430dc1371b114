"""Checks on settings and on loaded arrays: numba kernels trust whatever reaches them."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from spacy_authorsent.errors import ModelError, SettingError


def check_setting(name: str, value: Any, low: float, high: float) -> None:
    """Require `low <= value <= high`, and a whole number if both bounds are ints."""
    whole = isinstance(low, int) and isinstance(high, int)
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise SettingError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise SettingError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_array(
    name: str,
    array: Any,
    dtype: DTypeLike,
    shape: tuple[int | None, ...],
    *,
    low: float | None = None,
    below: float | None = None,
) -> np.ndarray:
    """Return `array`, C-contiguous, if it has this type and shape and finite values in `[low, below)`.

    None in `shape` allows any length.
    """
    if not isinstance(array, np.ndarray) or array.dtype != dtype:
        raise ModelError(f"{name} is not an array of {np.dtype(dtype)}")
    if array.ndim != len(shape) or any(n not in (None, got) for n, got in zip(shape, array.shape, strict=True)):
        raise ModelError(f"{name} has shape {array.shape}, not {shape}")
    if array.size:
        least, most = array.min(), array.max()
        if not (np.isfinite(least) and np.isfinite(most)):
            raise ModelError(f"{name} holds a value that is not finite")
        if (low is not None and least < low) or (below is not None and most >= below):
            raise ModelError(f"{name} holds values from {least} to {most}, outside [{low}, {below})")
    return np.asarray(array, order="C")


def check_offsets(name: str, array: Any, dtype: DTypeLike, n_rows: int, total: int) -> np.ndarray:
    """Return `array` if it cuts `total` items into `n_rows` consecutive runs."""
    offsets = check_array(name, array, dtype, (n_rows + 1,))
    if offsets[0] != 0 or offsets[-1] != total or (offsets[1:] < offsets[:-1]).any():
        raise ModelError(f"{name} does not rise from 0 to {total}")
    return offsets
