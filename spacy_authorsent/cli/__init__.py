"""The `authorsent` command. Commands import spaCy only once they run, so that help is instant."""

import logging
import signal
import sys
from concurrent.futures import BrokenExecutor

import typer
from confection import ConfigValidationError

from spacy_authorsent.cli.analyze import analyze
from spacy_authorsent.cli.convert import convert
from spacy_authorsent.cli.evaluate import evaluate
from spacy_authorsent.cli.explain import explain
from spacy_authorsent.cli.options import ALLOW_OVERRIDES
from spacy_authorsent.cli.profile import profile
from spacy_authorsent.cli.report import report
from spacy_authorsent.cli.tables import tables
from spacy_authorsent.cli.train import train
from spacy_authorsent.cli.update import update
from spacy_authorsent.errors import AuthorsentError

app = typer.Typer(
    help="Who holds each opinion, how each author rates and why, and what group they belong to.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (analyze, train, evaluate):
    app.command(context_settings=ALLOW_OVERRIDES)(command)
for plain_command in (report, tables, explain, profile, update, convert):
    app.command()(plain_command)


def main() -> None:
    logger = logging.getLogger("spacy_authorsent")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())
    logger.propagate = False
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Unwinding on SIGTERM removes half-written drafts.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="authorsent")
    except (AuthorsentError, ConfigValidationError, OSError) as error:
        sys.exit(f"Error: {str(error).strip()}")
    except (MemoryError, BrokenExecutor):
        sys.exit("Error: out of memory, or a worker process was killed")
