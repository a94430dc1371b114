"""Streaming records through a pipeline, in order and in constant memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import parent_process
from os import _exit
from threading import Thread

from spacy.language import Language

from spacy_authorsent.analysis.findings import Finding, analyze_batch
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.rows import Columns, Row, input_row

BATCH_ROWS = 512
BATCH_CHARACTERS = 200_000

_worker_pipeline: Language


def analyze_records(
    nlp: Language, records: Iterable[Record], columns: Columns, n_process: int = 1, *, keep_docs: bool = False
) -> Iterator[tuple[Record, Finding]]:
    batches = (
        (batch, inputs, [record.fields for record in batch if keep_docs])
        for batch, inputs in _batches(records, columns)
    )
    if n_process == 1:
        for batch, inputs, to_pack in batches:
            yield from zip(batch, analyze_batch(nlp, inputs, to_pack), strict=True)
        return
    # nlp.pipe(n_process=...) would tokenise here and rebuild each Doc here, which takes as long as the rest.
    with ProcessPoolExecutor(n_process, initializer=_start_worker, initargs=(nlp,)) as pool:
        running: deque[tuple[list[Record], Future[list[Finding]]]] = deque()

        def finish(keep: int) -> Iterator[tuple[Record, Finding]]:
            while len(running) > keep:
                batch, findings = running.popleft()
                yield from zip(batch, findings.result(), strict=True)

        for batch, inputs, to_pack in batches:
            running.append((batch, pool.submit(_analyze_in_worker, inputs, to_pack)))
            yield from finish(keep=2 * n_process)
        yield from finish(keep=0)


def _batches(records: Iterable[Record], columns: Columns) -> Iterator[tuple[list[Record], list[Row]]]:
    batch: list[Record] = []
    inputs: list[Row] = []
    characters = 0
    for record in records:
        batch.append(record)
        inputs.append(input_row(record, columns))
        characters += len(inputs[-1]["text"])
        if len(batch) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch, inputs
            batch, inputs, characters = [], [], 0
    if batch:
        yield batch, inputs


def _start_worker(nlp: Language) -> None:
    global _worker_pipeline
    _worker_pipeline = nlp
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := parent_process():
        parent.join()
        _exit(1)


def _analyze_in_worker(inputs: list[Row], to_pack: list[Row]) -> list[Finding]:
    return analyze_batch(_worker_pipeline, inputs, to_pack)
