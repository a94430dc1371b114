"""`analyze --scheduler` on one worker and two, and the client's memory.

python -m benchmarks.pipeline.cluster DATA
"""

import tempfile
from pathlib import Path

import typer
from distributed import LocalCluster

from benchmarks.common import markdown_table, publish, run_command
from benchmarks.pipeline.commands import reviews
from spacy_authorsent.io.writers import write_rows

SMALL, LARGE = 4_000, 40_000


def main(data: Path) -> None:
    rows: list[list[str]] = []
    with tempfile.TemporaryDirectory() as scratch:
        inputs = {size: Path(scratch, f"{size}.jsonl") for size in (SMALL, LARGE)}
        for size, path in inputs.items():
            write_rows(path, reviews(data, size))

        def measure(where: str, size: int, *options: str) -> None:
            output = Path(scratch, f"{len(rows)}.out.jsonl")
            seconds, peak = run_command("-m", "spacy_authorsent", "analyze", inputs[size], "-o", output, *options)
            rows.append([where, f"{size:,}", f"{seconds:.1f}", f"{peak:,.0f}"])

        measure("One process, no Dask", LARGE)
        for n_workers in (1, 2):
            with LocalCluster(
                host="127.0.0.1", dashboard_address=None, n_workers=n_workers, threads_per_worker=1
            ) as cluster:
                for size in inputs:
                    measure(
                        f"{n_workers} worker{'s' * (n_workers > 1)}", size, "--scheduler", cluster.scheduler_address
                    )
    publish("cluster", markdown_table(["Where", "Reviews", "Seconds", "Client's peak MB"], rows))


if __name__ == "__main__":
    typer.run(main)
