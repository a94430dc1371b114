"""A sampler's progress on disk, so that a killed run resumes to the same model."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.errors import InputError
from spacy_authorsent.jast.tables import N_LABELS, Assignments, Sizes


class Progress(NamedTuple):
    n_sweeps: int
    state: Assignments


def fingerprint(description: str, arrays: Iterable[np.ndarray]) -> str:
    digest = hashlib.sha256(description.encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


class Checkpoint:
    def __init__(self, path: Path, run: str) -> None:
        """`run` is a fingerprint of all that the model depends on."""
        self.path, self.run = path, run

    def resume(self, start: Progress, sizes: Sizes) -> Progress:
        """The saved progress of this run. With none, save `start`, which shows early that the path is writable."""
        saved = self._load(start, sizes) if self.path.exists() else None
        if saved is None:
            self.save(start)
        return saved or start

    def _load(self, start: Progress, sizes: Sizes) -> Progress | None:
        """None for another run's checkpoint. Any other file is refused, so that it is never overwritten."""
        bounds = (sizes.n_classes, sizes.n_topics, N_LABELS, sizes.n_levels)
        try:
            with np.load(self.path, allow_pickle=False) as saved:
                if str(saved["run"]) != self.run:
                    return None
                arrays = (
                    check_array(name, saved[name], like.dtype, like.shape, low=0, below=bound)
                    for (name, like), bound in zip(start.state._asdict().items(), bounds, strict=True)
                )
                return Progress(max(int(saved["n_sweeps"]), 0), Assignments(*arrays))
        except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise InputError(
                f"cannot resume from the checkpoint {self.path}: {error}. Delete it, or name another file"
            ) from error

    def save(self, progress: Progress) -> None:
        partial = self.path.with_name(self.path.name + ".partial")
        try:
            with partial.open("wb") as file:
                np.savez(file, run=self.run, n_sweeps=progress.n_sweeps, **progress.state._asdict())
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)
