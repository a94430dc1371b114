"""Records to checked rows, whose fields have our names and types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io import values
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.readers import list_files, read_records
from spacy_authorsent.io.tables import column_key

Row = dict[str, Any]


@dataclass(frozen=True)
class Columns:
    """The user's name for each column that we read. Letter case and outer spaces do not matter."""

    text: str = "text"
    id: str = "id"
    author: str = "author"
    rating: str = "rating"
    item: str = "item"
    opinions: str = "opinions"
    doc: str = "doc"


@dataclass(frozen=True)
class Source:
    """A file or folder of rows, which can be read any number of times."""

    path: Path
    columns: Columns = Columns()
    encoding: str | None = None

    @cached_property
    def files(self) -> list[Path]:
        return list_files(self.path)

    def records(self) -> Iterator[Record]:
        folder = self.path if self.path.is_dir() else None
        for file in self.files:
            yield from read_records(file, astuple(self.columns), self.encoding, folder=folder)


def field_name(fields: Mapping[str, Any], column: str) -> str | None:
    """The key in `fields` that spells `column`."""
    if column in fields:
        return column
    key = column_key(column)
    return next((name for name in fields if column_key(name) == key), None)


def field(fields: Mapping[str, Any], column: str) -> Any:
    name = field_name(fields, column)
    return None if name is None else fields[name]


def input_row(record: Record, columns: Columns) -> Row:
    """The text, author and item: all that prediction may see."""
    fields, place = record
    text_name = field_name(fields, columns.text)
    if text_name is None:
        raise InputError(
            f"{place}: no field named {columns.text!r} among {', '.join(map(repr, fields)) or 'none'}; "
            "name the text's field with --text-column"
        )
    try:
        text = values.parse_text(fields[text_name])
    except ValueError as error:
        raise InputError(f"{place}: {error}") from error
    author, item = (values.parse_name(field(fields, name)) for name in (columns.author, columns.item))
    return {"text": text, "author": author, "item": item}


def labelled_row(record: Record, columns: Columns, traits: Sequence[str], *, ratings: bool) -> Row:
    """The record's fields, with inputs and labels checked and under our names."""
    fields, place = record
    row = {**fields, **input_row(record, columns), "rating": None, "rating_top": None}
    for name, column in (("id", columns.id), ("doc", columns.doc), *zip(traits, traits, strict=True)):
        row[name] = values.parse_name(field(fields, column))
    try:
        if ratings:
            row["rating"], row["rating_top"] = values.parse_rating(field(fields, columns.rating))
        row["opinions"] = values.parse_opinions(field(fields, columns.opinions), len(row["text"]))
        row["annotations"] = values.parse_annotations(field(fields, "annotations"), len(row["text"]))
        labelled = field(fields, "author_labelled")
        row["author_labelled"] = values.is_missing(labelled) or values.parse_flag(labelled)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{place}: {error}") from error
    return row


def require_columns(place: object, present: Mapping[str, Any], wanted: Iterable[str]) -> None:
    for column in wanted:
        if field_name(present, column) is None:
            raise InputError(f"{place}: no column named {column!r} among {', '.join(map(repr, present))}")


def renamed_columns(columns: Columns) -> list[str]:
    return [name for name, usual in zip(astuple(columns), astuple(Columns()), strict=True) if name != usual]


class Survey:
    """How many rows a source has, and which fields."""

    def __init__(self) -> None:
        self.n_rows = 0
        self.names: dict[str, None] = {}

    def add(self, record: Record) -> None:
        self.n_rows += 1
        self.names.update(dict.fromkeys(record.fields))

    def merge(self, other: "Survey") -> None:
        self.n_rows += other.n_rows
        self.names.update(other.names)

    def require(self, source: Source, wanted: Iterable[str] = ()) -> None:
        """Refuse a source with no rows, or without a column that the user named."""
        if not self.n_rows:
            raise InputError(f"{source.path} has no rows")
        require_columns(source.path, self.names, [*renamed_columns(source.columns), *wanted])


def survey_inputs(records: Iterable[Record], columns: Columns) -> Survey:
    """Read every row once, so that a bad one stops a run before it starts."""
    survey = Survey()
    for record in records:
        input_row(record, columns)
        survey.add(record)
    return survey
