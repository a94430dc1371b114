"""What the benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import srsly

METRICS = Path("metrics")
Result = TypeVar("Result")


class Comparison(NamedTuple):
    """One path timed for us and for a peer, in the same run."""

    path: str
    peer: str
    our_seconds: float
    peer_seconds: float
    note: str = ""
    our_peak_mb: float | None = None
    peer_peak_mb: float | None = None


def read_corpus(data: Path, name: str) -> list[dict[str, Any]]:
    """Rows of a prepared corpus such as "ratings/polarity.train"."""
    return list(srsly.read_gzip_jsonl(data / f"{name}.jsonl.gz"))


def timed(work: Callable[[], Result], clock: Callable[[], float] = time.process_time) -> tuple[Result, float]:
    """The result and its CPU seconds; pass `time.perf_counter` for threads or child processes."""
    start = clock()
    result = work()
    return result, clock() - start


def peak_mb() -> float:
    """This process's highest resident memory since the last call, which resets it. Linux only."""
    status = Path("/proc/self/status").read_text()
    Path("/proc/self/clear_refs").write_text("5")
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def run_command(*arguments: object) -> tuple[float, float]:
    """Wall seconds and peak MB of `python ARGUMENTS` in a new process."""
    # A child's peak counts its parent's memory at the fork, so a small process stands between.
    between = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", between, sys.executable, *map(str, arguments)]
    done, seconds = timed(lambda: subprocess.run(command, capture_output=True, text=True), time.perf_counter)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return seconds, int(done.stdout) / 1024


def bootstrap(statistic: Callable[[np.ndarray], float], n_rows: int, rounds: int = 2000) -> tuple[float, float]:
    """The 95% interval of `statistic(row indices)` over resampled rows."""
    random = np.random.default_rng(0)
    low, high = np.percentile([statistic(random.integers(n_rows, size=n_rows)) for _ in range(rounds)], [2.5, 97.5])
    return float(low), float(high)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(name: str, text: str) -> None:
    """Print a result and keep it as metrics/NAME.md."""
    METRICS.mkdir(exist_ok=True)
    (METRICS / f"{name}.md").write_text(text + "\n", encoding="utf-8")
    print(text, flush=True)
