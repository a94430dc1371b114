"""`authorsent convert`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.io.atomic import check_output_files
from spacy_authorsent.io.writers import check_format, write_rows

logger = logging.getLogger("spacy_authorsent")


def convert(
    format_name: Annotated[
        str, typer.Argument(metavar="FORMAT", help="amazon, brat, mpqa, pan, polarity, scale or semeval.")
    ],
    input_path: Annotated[Path, typer.Argument(metavar="INPUT", help="A file, a folder, a .zip or a .tar.gz.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The rows; the extension picks the format.")
    ],
    bylines: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="For polarity: the reviews' HTML pages, or a table of id and author."),
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Turn a corpus in its makers' own format into rows to train on."""
    from spacy_authorsent.io.corpora import formats

    inputs = [input_path, *filter(None, [bylines])]
    check_format(output)
    check_output_files([output], [file for path in inputs for file in (path, *path.rglob(output.name))])
    conversion = formats.convert(format_name, input_path, encoding=encoding, bylines=bylines)
    write_rows(output, conversion.rows)
    for line in conversion.report():
        logger.warning(line)
    logger.info(f"Wrote {len(conversion.rows):,} rows to {output}")
