"""Writing Parquet, whose columns need one type each."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from spacy_authorsent.io.writers import Rows, cell_text

BATCH_ROWS = 2048
# An opinion's holder is a word or two offsets, which no Arrow type holds.
JSON_COLUMNS = ("opinions", "predicted_opinions")


def _batches(rows: Rows) -> Iterator[list[Mapping[str, Any]]]:
    stream = iter(rows)
    return iter(lambda: list(islice(stream, BATCH_ROWS)), [])


def infer_schema(rows: Rows) -> pa.Schema:
    """A type for each column that holds all its values; text where they have no common type."""
    schema = pa.schema([])
    for batch in _batches(rows):
        names = dict.fromkeys(name for row in batch for name in row)
        types = {name: _type_of(name, [row.get(name) for row in batch]) for name in names}
        schema = merge_schemas(schema, pa.schema(types))
    return schema


def _type_of(name: str, values: list[Any]) -> pa.DataType:
    try:
        kind = pa.array(values).type
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    # Parquet cannot store a record with no fields.
    return pa.string() if name in JSON_COLUMNS or "struct<>" in str(kind) else kind


def merge_schemas(first: pa.Schema, second: pa.Schema) -> pa.Schema:
    types = {column.name: column.type for column in first}
    for column in second:
        both = [pa.schema({"": kind}) for kind in (types.get(column.name, pa.null()), column.type)]
        try:
            types[column.name] = pa.unify_schemas(both, promote_options="permissive").types[0]
        except pa.ArrowException:
            types[column.name] = pa.string()
    return pa.schema(types)


def write_parquet(destination: Any, rows: Rows, schema: pa.Schema) -> None:
    """`destination` is a path or a binary file."""
    with ParquetWriter(destination, schema) as writer:
        for batch in _batches(rows):
            arrays = [_array([row.get(column.name) for row in batch], column.type) for column in schema]
            writer.write_table(pa.table(arrays, schema=schema))


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        values = [None if value is None else cell_text(value).encode(errors="backslashreplace") for value in values]
    return pa.array(values, kind)
