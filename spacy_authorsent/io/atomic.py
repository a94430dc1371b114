"""Outputs that appear whole or not at all, and never over an input or an unrelated folder."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_authorsent.errors import InputError


def check_output_files(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    taken = [(path, "an input") for path in inputs]
    for output in outputs:
        for path, role in taken:
            if _same_file(output, path):
                raise InputError(f"{output} is also {role}; choose another name")
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is a folder or a device; name a file")
        taken.append((output, "another output"))
        _check_writable(output.resolve())


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def check_output_folder(folder: Path, inputs: Iterable[Path], is_ours: Callable[[Path], bool]) -> None:
    """Allow a new or empty folder, or one whose every entry we wrote."""
    target = folder.resolve()
    for path in (*inputs, Path.cwd()):
        if path.resolve().is_relative_to(target):
            raise InputError(f"{folder} holds {path}; choose another output folder")
    if target.exists():
        if not target.is_dir():
            raise InputError(f"{folder} is a file; name a folder")
        if stranger := next((entry for entry in sorted(target.iterdir()) if not is_ours(entry)), None):
            raise InputError(f"{folder} holds {stranger.name}, which replacing it would lose; choose another folder")
    _check_writable(target)


def _check_writable(target: Path) -> None:
    parent = next(folder for folder in target.parents if folder.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise InputError(f"cannot write {target}: {parent} is not a writable folder")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path at which to write a file or a folder. It replaces `path` if the block succeeds."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name[:100]}.partial-", dir=target.parent) as scratch:
        draft = Path(scratch, path.name or target.name)
        yield draft
        for file in draft.rglob("*") if draft.is_dir() else [draft]:
            if file.is_file():
                with file.open("r+b") as written:
                    os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():
            _swap_folders(draft, target, Path(scratch, f"{draft.name}.previous"))
        else:
            draft.replace(target)


def _swap_folders(draft: Path, target: Path, aside: Path) -> None:
    # No portable call swaps two folders; between these renames the old one is whole under `aside`.
    target.rename(aside)
    try:
        draft.rename(target)
    except BaseException:
        aside.rename(target)
        raise
