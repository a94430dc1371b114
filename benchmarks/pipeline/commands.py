"""Time and memory of each command, reader and writer as the input grows.

python -m benchmarks.pipeline.commands DATA [--soak]
"""

import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer

from benchmarks.common import markdown_table, publish, read_corpus, run_command
from spacy_authorsent.io.writers import write_rows

SIZES = (1_000, 10_000)
SOAK_SIZES = (20_000, 200_000)
REPORT_SIZE = 100_000
COMMANDS = [
    *(f"analyze in.{kind} -o out.{kind}" for kind in ("jsonl", "csv", "xlsx", "parquet")),
    "analyze in.jsonl -o out.spacy",
    "analyze out.spacy -o out.jsonl",
    "analyze in.jsonl -o out.jsonl --n-process 2",
    "analyze in.jsonl --report r.html --opinions o.csv --holders h.csv --aspects a.csv --authors w.csv",
    "train in.jsonl -o rater",
    "evaluate in.jsonl --model rater",
    "update in.jsonl --model rater -o updated",
    "tables --model rater --aspects a.csv --authors w.csv",
    "report --model rater -o r.html",
    "explain Lovely --model rater",
    "train in.jsonl -o profiler --traits half --rating-column none",
    "profile in.jsonl --model profiler -o w.csv",
]


def reviews(data: Path, n_rows: int) -> Iterator[dict[str, Any]]:
    """Amazon reviews, repeated as needed; each repeat has new authors, and each row a word of its own."""
    rows = read_corpus(data, "ratings/amazon.train")
    for number, row in enumerate(islice(cycle(rows), n_rows)):
        author = f"{row['author']}-{number // len(rows)}"
        text = f"{row['text']} Order x{number}."
        yield {"id": number, "text": text, "author": author, "rating": row["rating"], "half": author < "A3", "none": ""}


def measure(command: str, folder: Path) -> str:
    files = ("rater", "updated", "profiler")
    words = [folder / word if "." in word or word in files else word for word in command.split()]
    seconds, peak = run_command("-m", "spacy_authorsent", *words)
    return f"{seconds:.1f} s, {peak:,.0f} MB"


def main(data: Path, soak: bool = False) -> None:
    sizes, commands = (SOAK_SIZES, COMMANDS[:1]) if soak else (SIZES, COMMANDS)
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size in sizes:
            for kind in ("jsonl",) if soak else ("jsonl", "csv", "xlsx", "parquet"):
                write_rows(folder / f"in.{kind}", reviews(data, size))
            columns.append([measure(command, folder) for command in commands])
        rows = zip((f"`{command}`" for command in commands), *columns, strict=True)
        text = markdown_table(["Command", *(f"{size:,} reviews" for size in sizes)], rows)
        if soak:
            write_rows(folder / "in.jsonl", reviews(data, REPORT_SIZE))
            cost = measure("analyze in.jsonl --report r.html", folder)
            text += (
                f"\n\nA report on {REPORT_SIZE:,}: {cost}, a file of {(folder / 'r.html').stat().st_size / 1e6:.1f} MB"
            )
    publish("soak" if soak else "commands", text)


if __name__ == "__main__":
    typer.run(main)
