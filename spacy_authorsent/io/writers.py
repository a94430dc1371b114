"""Rows to a file, whose extension picks the format. Every writer streams."""

import csv
import datetime
import gzip
import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.io.files import format_of, is_gzipped
from spacy_authorsent.io.spreadsheet_text import guard

TEXT_OUTPUTS = ("jsonl", "ndjson", "json", "csv", "tsv")
ROW_OUTPUTS = (*TEXT_OUTPUTS, "xlsx", "parquet")
EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767
# Excel keeps 15 digits, so a longer whole number is an id that must stay text.
EXCEL_LARGEST_EXACT = 10**15

Rows = Iterable[Mapping[str, Any]]


def check_format(path: Path, formats: Iterable[str] = ROW_OUTPUTS, n_rows: int = 0) -> None:
    kind = format_of(path)
    if kind not in formats or (is_gzipped(path) and kind not in TEXT_OUTPUTS):
        raise InputError(f"{path}: the name must end in one of {', '.join(f'.{name}' for name in formats)}")
    if kind == "xlsx" and n_rows > EXCEL_ROWS:
        raise InputError(f"{path}: a sheet holds {EXCEL_ROWS:,} rows, not {n_rows:,}; write .csv or .parquet")


def write_rows(path: Path, rows: Rows, like: Rows | None = None) -> None:
    """Write `rows` whole or not at all.

    A table needs its columns first. They come from `like`, rows with the same fields and types, or else
    from `rows`, which are then held in memory.
    """
    check_format(path)
    kind = format_of(path)
    if like is None and "json" not in kind:
        like = rows = list(rows)
    with replacing(path) as draft:
        if kind == "parquet":
            from spacy_authorsent.io.parquet import infer_schema, write_parquet

            write_parquet(draft, rows, infer_schema(like or ()))
        elif kind == "xlsx":
            _write_workbook(draft, rows, _column_names(like or ()))
        else:
            with _open_output(draft, "utf-8" if "json" in kind else "utf-8-sig") as stream:
                if kind == "json":
                    _write_json_array(stream, rows)
                elif "json" in kind:
                    write_json_lines(stream, rows)
                else:
                    _write_delimited(stream, rows, _column_names(like or ()), "\t" if kind == "tsv" else ",")


def _open_output(path: Path, encoding: str) -> IO[str]:
    # Tables get a byte-order mark, without which Excel garbles all but ASCII.
    options: dict[str, Any] = {"encoding": encoding, "errors": "backslashreplace", "newline": ""}
    return gzip.open(path, "wt", compresslevel=4, **options) if is_gzipped(path) else open(path, "w", **options)


def _column_names(rows: Rows) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        # JSON has no NaN, which data frames use for an empty cell.
        return json.dumps(_finite(value), ensure_ascii=False, default=str)


def cell_text(value: Any) -> str:
    return to_json(value) if isinstance(value, (list, tuple, dict)) else str(value)


def write_json_lines(stream: IO[str], rows: Rows) -> None:
    stream.writelines(to_json(row) + "\n" for row in rows)


def _write_json_array(stream: IO[str], rows: Rows) -> None:
    stream.write("[")
    stream.writelines((",\n" if number else "\n") + to_json(row) for number, row in enumerate(rows))
    stream.write("\n]\n")


def _write_delimited(stream: IO[str], rows: Rows, columns: list[str], separator: str) -> None:
    # All text is quoted: where lists are split at semicolons, a bare "a;=b" would open as a formula.
    writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guard, columns))
    for row in rows:
        cells = (row.get(column) for column in columns)
        writer.writerow(
            cell if cell is None or isinstance(cell, (int, float)) else guard(cell_text(cell)) for cell in cells
        )


def _write_workbook(path: Path, rows: Rows, columns: list[str]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(columns) > EXCEL_COLUMNS:
        raise InputError(f"{path.name}: a sheet holds {EXCEL_COLUMNS:,} columns, not {len(columns):,}")
    options = {
        "constant_memory": True,
        "tmpdir": str(path.parent),
        "use_zip64": True,
        "remove_timezone": True,
    }
    workbook = Workbook(path, {**options, "default_date_format": "yyyy-mm-dd hh:mm"})
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns), 18)
    bold = workbook.add_format({"bold": True})
    for index, column in enumerate(columns):
        sheet.write_string(0, index, column, bold)
    for number, row in enumerate(rows, 1):
        if number > EXCEL_ROWS:
            check_format(path, n_rows=number)
        for index, column in enumerate(columns):
            cell = _excel_cell(row.get(column))
            if isinstance(cell, str) and len(cell) > EXCEL_CELL_CHARACTERS:
                raise InputError(
                    f"{path.name}, row {number + 1}: {column!r} has {len(cell):,} characters and an Excel "
                    f"cell holds {EXCEL_CELL_CHARACTERS:,}; write .csv, .jsonl or .parquet"
                )
            (sheet.write_string if isinstance(cell, str) else sheet.write)(number, index, cell)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _excel_cell(value: Any) -> Any:
    if is_nothing(value):
        return None
    if isinstance(value, datetime.date) or (isinstance(value, (int, float)) and abs(value) < EXCEL_LARGEST_EXACT):
        return value
    return cell_text(value).encode(errors="backslashreplace").decode()


def is_nothing(value: Any) -> bool:
    return value is None or value == "" or (isinstance(value, float) and math.isnan(value))
