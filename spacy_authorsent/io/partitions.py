"""Cutting files into parts that different machines can read on their own."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from spacy_authorsent.io.files import Record, format_of, is_gzipped, reading
from spacy_authorsent.io.readers import open_parquet, parse_json_lines, read_parquet, read_records
from spacy_authorsent.io.rows import Source

LARGEST_PART_BYTES = 32 << 20
SMALLEST_PART_BYTES = 64 << 10


@dataclass(frozen=True)
class Partition:
    """A whole file, a Parquet file's rows, or the JSON lines that begin in a range of bytes."""

    source: Source
    folder: Path | None
    span: range | None = None

    def records(self, *, true_line_numbers: bool = False) -> Iterator[Record]:
        """Line numbers count from the part's start, unless asked for: finding them reads all earlier lines."""
        path = self.source.path
        if self.span is None:
            return read_records(path, astuple(self.source.columns), self.source.encoding, folder=self.folder)
        if format_of(path) == "parquet":
            return read_parquet(path, self.span)
        earlier = sum(1 for _ in _lines(path, range(self.span.start))) if true_line_numbers else 0
        return parse_json_lines(_lines(path, self.span), str(path), earlier + 1)


def _lines(path: Path, span: range) -> Iterator[str]:
    with reading(path), path.open("rb") as stream:
        if span.start:
            stream.seek(span.start - 1)
            stream.readline()
        while stream.tell() < span.stop and (line := stream.readline()):
            yield line.decode()


def partition(source: Source, n_parts: int) -> list[Partition]:
    """About `n_parts` parts, or more where they would be large, in the order of the rows."""
    sizes = {file.resolve(): file.stat().st_size for file in source.files}
    part_bytes = min(LARGEST_PART_BYTES, max(SMALLEST_PART_BYTES, sum(sizes.values()) // n_parts + 1))
    folder = source.path.resolve() if source.path.is_dir() else None
    return [
        Partition(Source(file, source.columns, source.encoding), folder, span)
        for file, size in sizes.items()
        for span in _spans(file, size, part_bytes, source.encoding)
    ]


def _spans(file: Path, size: int, part_bytes: int, encoding: str | None) -> list[range] | list[None]:
    if size <= part_bytes or is_gzipped(file):
        return [None]
    if format_of(file) == "parquet":
        with open_parquet(file) as table:
            length = table.metadata.num_rows
    elif format_of(file) in ("jsonl", "ndjson") and encoding is None:
        length = size
    else:
        return [None]
    step = max(1, -(-length * part_bytes // size))
    return [range(start, min(start + step, length)) for start in range(0, length, step)]
