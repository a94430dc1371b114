"""Time and memory of training plus prediction, at ten times the authors and ten times the text length.

python -m benchmarks.profiles.scaling DATA
"""

import sys
from pathlib import Path

from benchmarks.common import markdown_table, publish
from benchmarks.profiles.corpora import Rows, load
from benchmarks.profiles.speed import measure, run_profiler

# The share of the authors, and the words kept of each text.
SIZES = ((0.1, 150), (1.0, 150), (0.1, 1500))


def cut(rows: Rows, share: float, n_words: int) -> Rows:
    return [row | {"text": " ".join(row["text"].split(" ")[:n_words])} for row in rows[: round(share * len(rows))]]


def main(data: Path) -> None:
    blogs, table = load(data, "blogs"), []
    for size in SIZES:
        corpus = blogs._replace(train=cut(blogs.train, *size), test=cut(blogs.test, *size))
        seconds, memory = measure(run_profiler, corpus)
        n_words = sum(len(row["text"].split()) for row in corpus.train)
        table.append([f"{len(corpus.train):,}", f"{n_words:,}", f"{seconds:.1f}", f"{memory:,.0f}"])
    publish("profiles_scaling", markdown_table(["Training authors", "Words", "CPU s", "Peak MB"], table))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
