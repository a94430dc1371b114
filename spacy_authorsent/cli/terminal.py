"""Printing for people. Users' text is never read as markup or as terminal codes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from spacy_authorsent.analysis.scores import meaning

CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\s]+")


def plain(value: Any, width: int = 200) -> Text:
    """One line of at most `width` characters."""
    shown = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    line = CONTROL_CODES.sub(" ", shown).strip()
    return Text(line if len(line) <= width else line[: width - 1] + "…")


def note(message: str) -> None:
    Console(stderr=True, soft_wrap=True).print(plain(message, 2000))


def show_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in header:
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    if table.row_count:
        console = Console()
        console.print(plain(title), style="bold")
        console.print(table, "")


def show_figures(title: str, figures: Mapping[str, Any]) -> None:
    numbers = {name: value for name, value in figures.items() if not name.endswith("_confusion")}
    rows = ([name, f"{value:g}", meaning(name, figures)] for name, value in numbers.items())
    show_table(title, ["Score", "Value", "Meaning"], rows)
    for name, confusion in figures.items():
        if name not in numbers:
            guesses = list(dict.fromkeys(guess for counts in confusion.values() for guess in counts))
            rows = ([truth, *(counts.get(guess, 0) for guess in guesses)] for truth, counts in confusion.items())
            show_table(f"{name.removesuffix('_confusion')}: true group by guess", ["", *guesses], rows)


def show_quality(quality: Mapping[str, Mapping[str, Any]]) -> None:
    for part, measured in quality.items():
        show_figures(f"The {part}, measured on {measured['measured_on']}", measured["figures"])


def show_rows(title: str, rows: Sequence[Mapping[str, Any]], columns: Iterable[str] | None = None) -> None:
    """Show these columns, or all, leaving out any that no row fills."""
    names = columns or dict.fromkeys(name for row in rows for name in row)
    filled = [name for name in names if any(row.get(name) not in (None, "") for row in rows)]
    show_table(title, [name.replace("_", " ") for name in filled], ([row.get(name) for name in filled] for row in rows))
