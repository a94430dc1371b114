"""`analyze` on a Dask DataFrame."""

from typing import TYPE_CHECKING

from spacy.language import Language

from spacy_authorsent import load
from spacy_authorsent.analysis.findings import AddedFields
from spacy_authorsent.distributed.shipping import ShippedPipeline, analyzed_rows
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.rows import Columns, field_name, renamed_columns, require_columns
from spacy_authorsent.io.writers import to_json

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd

COLUMN_TYPES = {float: "float64", int: "int64", bool: "boolean", str: "string"}


def analyze_dataframe(
    frame: "dd.DataFrame",
    nlp: Language | None = None,
    *,
    text_column: str = "text",
    author_column: str = "author",
    item_column: str = "item",
) -> "dd.DataFrame":
    """A lazy copy of `frame` with the columns that `authorsent analyze` adds; opinions are JSON text."""
    nlp = nlp or load()
    columns = Columns(text=text_column, author=author_column, item=item_column)
    require_columns("the DataFrame", dict.fromkeys(frame.columns), [text_column, *renamed_columns(columns)])
    types = {name: COLUMN_TYPES[type(value)] for name, value in AddedFields(nlp).example.items()}
    meta = _with_columns(frame._meta, [], types)
    return frame.map_partitions(_analyze_partition, ShippedPipeline.of(nlp).as_task(), columns, types, meta=meta)


def _analyze_partition(
    frame: "pd.DataFrame", pipeline: ShippedPipeline, columns: Columns, types: dict[str, str]
) -> "pd.DataFrame":
    present = dict.fromkeys(frame.columns)
    names = filter(None, (field_name(present, name) for name in (columns.text, columns.author, columns.item)))
    inputs = frame[list(dict.fromkeys(names))].astype(object)
    cells = inputs.where(inputs.notna(), None).to_dict("records")
    records = (Record(fields, f"the row at {index!r}") for index, fields in zip(frame.index, cells, strict=True))
    with pipeline.loaded() as nlp:
        return _with_columns(frame, list(analyzed_rows(nlp, records, columns)), types)


def _with_columns(frame: "pd.DataFrame", rows: list[dict], types: dict[str, str]) -> "pd.DataFrame":
    import pandas as pd

    def column(name: str) -> "pd.Series":
        cells = [to_json(row[name]) if isinstance(row[name], list) else row[name] for row in rows]
        return pd.Series(cells, dtype=types[name]).array

    return frame.assign(**{name: column(name) for name in types})
