"""`authorsent report`"""

from pathlib import Path
from typing import Annotated

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.io.atomic import check_output_files
from spacy_authorsent.io.writers import check_format


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    model: options.Model = None,
) -> None:
    """Write a report on what a model learned. For one on documents, use analyze --report."""
    from spacy_authorsent.analysis.models import load_pipeline
    from spacy_authorsent.cli.terminal import note
    from spacy_authorsent.report import write_report

    check_format(output, ("html", "htm"))
    check_output_files([output], [])
    write_report([], load_pipeline(model), output, title=Path(model).resolve().name if model else "spacy_authorsent")
    note(f"Wrote {output}")
