"""Any supported file or folder as a stream of records."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.docbin import read_docbin
from spacy_authorsent.io.files import Record, format_of, open_text
from spacy_authorsent.io.tables import read_delimited, read_workbook

JSON_FORMATS = ("jsonl", "ndjson", "json")
TEXT_FORMATS = ("txt", "text", "md")
TABLE_FORMATS = (*JSON_FORMATS, "csv", "tsv", "xlsx", "parquet", "spacy")
PARQUET_BATCH_ROWS = 1024

logger = logging.getLogger("spacy_authorsent")


def list_files(path: Path) -> list[Path]:
    """The file itself, or a folder's text files, or else the folder's tables, in order of name."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    for formats in (TEXT_FORMATS, TABLE_FORMATS):
        if chosen := [file for file in files if format_of(file) in formats]:
            if left_out := sorted(set(files) - set(chosen)):
                logger.warning(f"Not reading {len(left_out):,} other files in {path}, such as {left_out[0].name}")
            return chosen
    raise InputError(f"{path} holds no .txt files and no tables")


def read_records(
    file: Path, expected: Sequence[str], encoding: str | None = None, *, folder: Path | None = None
) -> Iterator[Record]:
    """`expected` names the columns to look for, the text's first. A text file's id is its path in `folder`."""
    kind = format_of(file)
    if kind in JSON_FORMATS:
        return _read_json(file, encoding)
    if kind in ("csv", "tsv"):
        return read_delimited(file, expected, encoding)
    if kind == "xlsx":
        return read_workbook(file, expected)
    if kind == "parquet":
        return read_parquet(file)
    if kind == "spacy":
        return read_docbin(file)
    if kind in TEXT_FORMATS:
        with open_text(file, encoding) as stream:
            name = file.relative_to(folder).as_posix() if folder else file.name
            return iter([Record({"id": name, expected[0]: stream.read()}, str(file))])
    known = ", ".join(f".{name}" for name in (*TABLE_FORMATS, "txt"))
    raise InputError(f"{file}: cannot read this kind of file; save it as one of {known}")


def _read_json(path: Path, encoding: str | None) -> Iterator[Record]:
    with open_text(path, encoding) as stream:
        first = stream.readline()
        if not first.lstrip("\ufeff \t").startswith("["):
            yield from parse_json_lines(chain([first], stream), str(path))
            return
        for number, item in enumerate(_parse_json(first + stream.read(), str(path), 1), 1):
            yield _json_record(item, f"{path}, item {number}")


def parse_json_lines(lines: Iterable[str], name: str, first_line: int = 1) -> Iterator[Record]:
    for number, line in enumerate(lines, first_line):
        if line.strip("\ufeff \t\r\n"):
            yield _json_record(_parse_json(line, name, number), f"{name}, line {number}")


def _parse_json(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff").rstrip())
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{name}, line {line}: not valid JSON ({getattr(error, 'msg', error)})") from error


def _json_record(item: Any, place: str) -> Record:
    if not isinstance(item, dict):
        raise InputError(f'{place}: expected a JSON object such as {{"text": "..."}}')
    return Record(item, place)


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        # The buffer keeps a large row group from being read into memory whole.
        with ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as table:
            yield table
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"cannot read {path} as Parquet: {error}") from error


def read_parquet(path: Path, span: range | None = None) -> Iterator[Record]:
    """All rows, or those whose index is in `span`."""
    with open_parquet(path) as table:
        span = span or range(table.metadata.num_rows)
        start = 0
        for group in range(table.num_row_groups):
            end = start + table.metadata.row_group(group).num_rows
            if start < span.stop and end > span.start:
                for batch in table.iter_batches(PARQUET_BATCH_ROWS, row_groups=[group], use_threads=False):
                    first, last = max(start, span.start), min(start + len(batch), span.stop)
                    if first >= span.stop:
                        return
                    for number, fields in enumerate(batch[first - start : max(0, last - start)].to_pylist(), first + 1):
                        yield Record(fields, f"{path}, row {number}")
                    start += len(batch)
            start = end
