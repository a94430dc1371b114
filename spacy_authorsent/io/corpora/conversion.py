"""What every corpus reader returns, and the file handling that they share."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.files import open_text


@dataclass
class Conversion:
    """The rows, and the place of everything in the files that is not in them as it stood, by cause."""

    rows: list[dict[str, Any]] = field(default_factory=list)
    notes: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, cause: str, place: object) -> None:
        self.notes[cause].append(str(place))

    def report(self) -> list[str]:
        return [f"{cause}: {len(places):,}, first at {places[0]}" for cause, places in self.notes.items()]


def find_files(path: Path, pattern: str, what: str) -> list[Path]:
    """The files at or under `path` that match, in order of name. Hidden ones, such as macOS adds, do not count."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    found = path.rglob(pattern) if path.is_dir() else filter(lambda file: file.match(pattern), [path])
    if files := sorted(file for file in found if file.is_file() and not file.name.startswith(".")):
        return files
    raise InputError(f"{path} holds no {what}")


def read_text(path: Path, encoding: str | None) -> str:
    with open_text(path, encoding) as stream:
        return stream.read()


def read_lines(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, without its line end, and its place for messages."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                yield line.rstrip("\r\n"), f"{path}, line {number}"


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Name the place in the message of a value parser."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{place}: {error}") from error
