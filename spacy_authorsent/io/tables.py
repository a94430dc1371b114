"""CSV, TSV and Excel tables: find the header row, then pair cells with it."""

import csv
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.files import Record, open_text
from spacy_authorsent.io.spreadsheet_text import unguard

SEPARATORS = ",;\t|"
# A one-column file has no separator, so its commas are text.
NO_SEPARATOR = "\x1f"
HEADER_SEARCH_ROWS = 50
MAX_CELL_CHARACTERS = 20_000_000


def column_key(name: Any) -> str:
    """What two spellings of one column name share."""
    return " ".join(str(name).replace("_", " ").strip("\ufeff").split()).casefold()


def read_delimited(path: Path, expected: Sequence[str], encoding: str | None = None) -> Iterator[Record]:
    """Rows under the line that names `expected[0]` and most of the other expected columns."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    with open_text(path, encoding) as stream:
        top = list(islice(stream, HEADER_SEARCH_ROWS))
        found = find_delimited_header(top, expected)
        if found is None:
            raise _no_header(path, expected[0], (line.strip() for line in top))
        skipped, separator = found
        # A space after the separator is padding if the header has it everywhere, and otherwise part of the text.
        padded = 0 < top[skipped].count(separator) == top[skipped].count(f"{separator} ")
        reader = csv.reader(chain(top[skipped:], stream), delimiter=separator, skipinitialspace=padded, strict=True)
        yield from _under_header(_placed_lines(reader, path, skipped))


def find_delimited_header(lines: Sequence[str], expected: Sequence[str]) -> tuple[int, str] | None:
    """The header's line index and separator."""
    candidates = [
        (
            _header_score(next(csv.reader([line], delimiter=mark, skipinitialspace=True), []), expected),
            -index,
            mark,
        )
        for index, line in enumerate(lines)
        if len(line) < csv.field_size_limit()
        for mark in NO_SEPARATOR + SEPARATORS
    ]
    score, index, separator = max(candidates, key=lambda candidate: candidate[:2], default=(0, 0, ""))
    return (-index, separator) if score else None


def _placed_lines(reader: Any, path: Path, skipped: int) -> Iterator[tuple[str, list[Any]]]:
    line = skipped + 1
    try:
        for cells in reader:
            yield f"{path}, line {line}", [unguard(cell) for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: broken row ({error}); check its quote marks") from error


def read_workbook(path: Path, expected: Sequence[str]) -> Iterator[Record]:
    """Rows of the one sheet that has the expected columns."""
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot read {path} as an Excel workbook: {error}") from error
    try:
        headers = {}
        for sheet in workbook.worksheets:
            # Some writers state a wrong size, which would cut rows off.
            sheet.reset_dimensions()
            scores = [_header_score(cells, expected) for cells in islice(sheet.values, HEADER_SEARCH_ROWS)]
            if any(scores):
                headers[sheet.title] = scores.index(max(scores))
        if not headers:
            first_rows = islice(workbook.worksheets[0].values, HEADER_SEARCH_ROWS)
            raise _no_header(path, expected[0], (", ".join(map(str, filter(None, row))) for row in first_rows))
        if len(headers) > 1:
            raise InputError(f"{path}: sheets {', '.join(map(repr, headers))} all hold rows; save one a file")
        [(title, skipped)] = headers.items()
        yield from _under_header(_placed_cells(workbook[title].values, path, skipped), pad=True)
    finally:
        workbook.close()


def _placed_cells(rows: Iterable[Sequence[Any]], path: Path, skipped: int) -> Iterator[tuple[str, list[Any]]]:
    from openpyxl.utils.escape import unescape

    for number, cells in islice(enumerate(rows, 1), skipped, None):
        yield f"{path}, row {number}", [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def _header_score(cells: Sequence[Any], expected: Sequence[str]) -> int:
    names = {column_key(cell) for cell in cells if cell is not None}
    return len(names & set(map(column_key, expected))) if column_key(expected[0]) in names else 0


def _no_header(path: Path, column: str, lines: Iterable[str]) -> InputError:
    first = next(filter(None, lines), None)
    if first is None:
        return InputError(f"{path} is empty")
    return InputError(
        f"{path}, line 1: no column named {column!r}; the file begins {first[:200]!r}. "
        "Rename the column, or name it with --text-column"
    )


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _under_header(rows: Iterator[tuple[str, list[Any]]], *, pad: bool = False) -> Iterator[Record]:
    names = _column_names(*next(rows))
    for place, cells in rows:
        if all(map(_is_blank, cells)):
            continue
        if pad:
            cells += [None] * (len(names) - len(cells))
        if len(cells) < len(names) or not all(map(_is_blank, cells[len(names) :])):
            raise InputError(
                f"{place}: {len(cells)} cells under a header of {len(names)}; "
                "text that holds the separator or a line break must be in quote marks"
            )
        yield Record(dict(zip(names, cells, strict=False)), place)


def _column_names(place: str, cells: list[Any]) -> list[str]:
    while _is_blank(cells[-1]):
        cells.pop()
    names = [
        f"column_{number}" if _is_blank(cell) else str(cell).strip("\ufeff").strip()
        for number, cell in enumerate(cells, 1)
    ]
    keys = [column_key(name) for name in names]
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(f"{place}: two columns are named {name!r}")
    return names
