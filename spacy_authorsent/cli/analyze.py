"""`authorsent analyze`"""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from spacy_authorsent.checks import check_setting
from spacy_authorsent.cli import options
from spacy_authorsent.errors import SettingError
from spacy_authorsent.io.atomic import check_output_files
from spacy_authorsent.io.rows import Columns, Source, survey_inputs
from spacy_authorsent.io.standard_input import save_standard_input
from spacy_authorsent.io.writers import ROW_OUTPUTS, check_format

MAX_PROCESSES = max(64, os.cpu_count() or 1)


def analyze(
    context: typer.Context,
    input_path: options.Input,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write each row with its predictions; - prints JSON Lines."
        ),
    ] = None,
    model: options.Model = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="COMPONENT", help="Leave out a component, such as jast_rater for news.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report.")] = None,
    opinions: Annotated[Path | None, options.table_option("opinion")] = None,
    holders: Annotated[Path | None, options.table_option("opinion holder")] = None,
    aspects: Annotated[Path | None, options.table_option("aspect")] = None,
    authors: Annotated[Path | None, options.table_option("author")] = None,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Total holders within this column.", rich_help_panel="Tables")
    ] = None,
    n_process: Annotated[int, typer.Option(metavar="N", help="Worker processes.")] = 1,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = "id",
    author_column: options.AuthorColumn = "author",
    item_column: options.ItemColumn = "item",
) -> None:
    """Find opinions, ratings and profiles. INPUT may be - for standard input.

    With no file to write, prints a summary.
    """
    from spacy_authorsent.analysis.models import FACTORIES, load_pipeline, model_files, require_component
    from spacy_authorsent.cli.outputs import STANDARD_STREAM, Outputs, write_outputs
    from spacy_authorsent.cli.terminal import note

    check_setting("--n-process", n_process, 1, MAX_PROCESSES)
    overrides = options.parse_overrides(context)
    columns = Columns(text_column, id_column, author_column, item=item_column)
    named = {"opinions": opinions, "holders": holders, "aspects": aspects, "authors": authors}
    tables = {name: path for name, path in named.items() if path}
    if group_by and not (opinions or holders):
        raise SettingError("--group-by needs --holders or --opinions")

    if scheduler:
        from spacy_authorsent.cluster import connect
        from spacy_authorsent.distributed.files import analyze_files

        if output is None or report or tables or n_process != 1 or STANDARD_STREAM in (input_path, output):
            raise SettingError("--scheduler reads files and writes -o alone, as no row passes through this machine")
        with connect(scheduler) as client:
            n_rows = analyze_files(
                client, load_pipeline(model, overrides, without or ()), Source(input_path, columns, encoding), output
            )
        note(f"Analysed {n_rows:,} rows into the folder {output}")
        return

    with tempfile.TemporaryDirectory() as scratch:
        if input_path == STANDARD_STREAM:
            input_path = save_standard_input(Path(scratch), text_column, encoding)
        source = Source(input_path, columns, encoding)
        files = [path for path in (output, report, *tables.values()) if path not in (None, STANDARD_STREAM)]
        check_output_files(filter(None, files), [*source.files, *model_files(model)])
        survey = survey_inputs(source.records(), columns)
        survey.require(source, filter(None, [group_by]))
        if output and output != STANDARD_STREAM:
            check_format(output, (*ROW_OUTPUTS, "spacy"), survey.n_rows)
        if report:
            check_format(report, ("html", "htm"))
        for path in tables.values():
            check_format(path)
        nlp = load_pipeline(model, overrides, without or ())
        require_component(nlp, *FACTORIES)
        write_outputs(nlp, source, survey.n_rows, Outputs(output, report, tables, group_by), n_process)
    if files:
        note(f"Analysed {survey.n_rows:,} row{'s' * (survey.n_rows > 1)} into {', '.join(map(str, files))}")
