"""Opening input files, and the record that every reader yields."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from spacy_authorsent.errors import EncodingError, InputError


class Record(NamedTuple):
    """One row's fields as they stand in the file, and its place for messages ("reviews.csv, line 7")."""

    fields: dict[str, Any]
    place: str


def format_of(path: Path) -> str:
    """The extension in lower case, with no dot and no ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a plain or gzipped file, with line ends as they are."""
    opener: Any = gzip.open if is_gzipped(path) else open
    with reading(path, encoding), opener(path, "rt", encoding=encoding or "utf-8-sig", newline="") as stream:
        yield stream


@contextmanager
def reading(path: Path, encoding: str | None = None) -> Iterator[None]:
    """Turn a failure to read `path` into a message that names the cause."""
    try:
        yield
    except UnicodeError as error:
        raise EncodingError(
            f"{path} is not {encoding or 'UTF-8'} text: name its encoding with --encoding "
            "(for example cp1252, utf-16, gb18030 or big5)"
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
