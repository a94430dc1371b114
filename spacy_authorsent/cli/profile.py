"""`authorsent profile`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.io.atomic import check_output_files
from spacy_authorsent.io.rows import Columns, Row, Source, input_row, survey_inputs
from spacy_authorsent.io.writers import check_format, write_rows
from spacy_authorsent.progress import track


def profile(
    input_path: options.Input,
    model: Annotated[str, typer.Option("--model", "-m", metavar="DIR", help="A pipeline with a profiler.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Write a row for each author.")],
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    author_column: options.AuthorColumn = "author",
) -> None:
    """Profile each author from all their texts together."""
    from spacy_authorsent.analysis.findings import profile_fields
    from spacy_authorsent.analysis.models import bounded_vocabulary, load_pipeline, model_files, require_component
    from spacy_authorsent.cli.terminal import note
    from spacy_authorsent.pipeline.examples import make_doc

    source = Source(input_path, Columns(text=text_column, author=author_column), encoding)
    check_format(output)
    check_output_files([output], [*source.files, *model_files(model)])
    survey_inputs(source.records(), source.columns).require(source, [author_column])
    nlp = load_pipeline(model)
    profiler = require_component(nlp, "pdw_profiler")
    texts: dict[str | None, list[Row]] = {}
    for record in source.records():
        row = input_row(record, source.columns)
        texts.setdefault(row["author"], []).append(row)
    if unsigned := texts.pop(None, None):
        note(f"Leaving out {len(unsigned):,} rows with no author")

    def author_row(author: str | None) -> dict[str, Any]:
        with bounded_vocabulary(nlp):
            docs = nlp.pipe((make_doc(nlp, row) for row in texts[author]), disable=[profiler.name])
            return {"author": author, "documents": len(texts[author]), **profile_fields(profiler.profile_author(docs))}

    write_rows(output, map(author_row, track(texts, "Profiling", unit="authors")))
    note(f"Wrote {len(texts):,} authors to {output}")
