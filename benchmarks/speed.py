"""Every path against its fastest peer, side by side: `python -m benchmarks.speed DATA [PART ...]`."""

from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import Comparison, markdown_table, publish

PARTS = ("rating", "holders", "profiles", "pipeline")


def compare(part: str, data: Path) -> list[Comparison]:
    return import_module(f"benchmarks.{part}.speed").compare(data)


def table_row(row: Comparison) -> list[str]:
    peaks = " / ".join("-" if peak is None else f"{peak:,.0f}" for peak in (row.our_peak_mb, row.peer_peak_mb))
    ratio = f"**{row.peer_seconds / row.our_seconds:.2f}x**"
    return [row.path, row.peer, f"{row.our_seconds:.3g} / {row.peer_seconds:.3g}", ratio, peaks, row.note]


def main(data: Path, parts: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    rows: list[Comparison] = []
    for part in parts or PARTS:
        # A process each, so that one part's memory is not counted against the next.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows += pool.submit(compare, part, data).result()
    header = ["Path", "Peer", "Seconds, ours / peer's", "Ratio", "Peak MB, ours / peer's", "Note"]
    publish("speed", markdown_table(header, map(table_row, rows)))


if __name__ == "__main__":
    typer.run(main)
