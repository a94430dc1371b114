"""Options that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_authorsent.errors import SettingError

# Lets `--components.jast_rater.n_topics 30` through, as `spacy train` does.
ALLOW_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
READING = "Reading the input"


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and "".encode(name).decode(name) + codecs.lookup(name).name
    except (LookupError, UnicodeError) as error:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from error


def _column(purpose: str) -> Any:
    return typer.Option(metavar="NAME", help=f"Column of {purpose}.", rich_help_panel=READING)


def encoding_option(subject: str, panel: str | None = None) -> Any:
    text = f"Encoding of {subject}, if not UTF-8."
    return typer.Option(metavar="NAME", help=text, callback=_known_encoding, rich_help_panel=panel)


Input = Annotated[
    Path,
    typer.Argument(metavar="INPUT", help="A .csv, .tsv, .xlsx, .jsonl, .parquet, .spacy or .txt file, or a folder."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", "-m", metavar="DIR", help="A trained pipeline.", show_default="the bundled English one"),
]
Encoding = Annotated[str | None, encoding_option("the input", READING)]
TextColumn = Annotated[str, _column("the text")]
IdColumn = Annotated[str, _column("the row's id")]
AuthorColumn = Annotated[str, _column("who wrote the text")]
ItemColumn = Annotated[str, _column("the item or category under review")]
RatingColumn = Annotated[str, _column("the rating")]
OpinionsColumn = Annotated[str, _column("the opinion records")]
Scale = Annotated[tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="The lowest and highest rating.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def table_option(row: str) -> Any:
    return typer.Option(metavar="FILE", help=f"Write a row for each {row}.", rich_help_panel="Tables")


def parse_overrides(context: typer.Context) -> dict[str, Any]:
    if not context.args:
        return {}
    from spacy.cli._util import parse_config_overrides

    first = context.args[0]
    for argument in (first, *(argument for argument in context.args if argument.startswith("--"))):
        if not (argument.startswith("--") and "." in argument.partition("=")[0]):
            raise SettingError(f"unknown argument {argument}; see `authorsent {context.info_name} --help`")
    return parse_config_overrides(list(context.args), env_var=None)
