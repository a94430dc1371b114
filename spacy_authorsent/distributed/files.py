"""`analyze` on a cluster: workers read and write the parts themselves, so no row reaches the client."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from spacy.language import Language

from spacy_authorsent.analysis.findings import AddedFields
from spacy_authorsent.distributed.shipping import ShippedPipeline, analyzed_rows
from spacy_authorsent.errors import ClusterError, InputError
from spacy_authorsent.io.atomic import check_output_folder, replacing
from spacy_authorsent.io.files import format_of
from spacy_authorsent.io.parquet import infer_schema, merge_schemas, write_parquet
from spacy_authorsent.io.partitions import Partition, partition
from spacy_authorsent.io.rows import Source, Survey, survey_inputs
from spacy_authorsent.io.writers import check_format, write_rows
from spacy_authorsent.progress import track

if TYPE_CHECKING:
    from distributed import Client

PARTS_PER_WORKER = 8
# Tools that read a folder of parts skip names that begin with an underscore.
MARKER = "_authorsent"


def analyze_files(client: "Client", nlp: Language, source: Source, output: Path) -> int:
    """Write `output`, a folder of parts in row order, whole or not at all. Gives the number of rows."""
    from dask import delayed

    check_format(output, ("jsonl", "parquet"))
    check_output_folder(
        output, source.files, lambda entry: (output / MARKER).exists() and entry.name.startswith(("part-", MARKER))
    )
    typed = format_of(output) == "parquet"
    suffix = ".jsonl.gz" if output.suffix.lower() == ".gz" else f".{format_of(output)}"
    parts = partition(source, PARTS_PER_WORKER * len(client.nthreads()))

    survey, schema, filled = Survey(), pa.schema([]), []
    checks = _results(client, [delayed(_check_part)(_whole(part), typed) for part in parts], "Checking")
    for part, (part_survey, part_schema) in zip(parts, checks, strict=True):
        survey.merge(part_survey)
        schema = merge_schemas(schema, part_schema)
        if part_survey.n_rows:
            filled.append(part)
    survey.require(source)
    schema = merge_schemas(schema, infer_schema([AddedFields(nlp).example]))

    pipeline = ShippedPipeline.of(nlp).as_task()
    with replacing(output) as draft:
        draft.mkdir()
        (draft / MARKER).touch()
        paths = [draft / f"part-{number:06}{suffix}" for number in range(len(filled))]
        tasks = [
            delayed(_analyze_part)(pipeline, _whole(part), path, schema if typed else None)
            for part, path in zip(filled, paths, strict=True)
        ]
        for _ in _results(client, tasks, "Analysing"):
            pass
        for left_by_killed_worker in draft.glob(".*"):
            shutil.rmtree(left_by_killed_worker)
    return survey.n_rows


def _whole(value: Any) -> Any:
    from dask import delayed

    return delayed(value, traverse=False)


def _results(client: "Client", tasks: list[Any], description: str) -> Iterator[Any]:
    futures = client.compute(tasks)
    try:
        for future in track(futures, description, unit="parts"):
            yield future.result()
    finally:
        client.cancel(futures)


def _check_part(part: Partition, typed: bool) -> tuple[Survey, pa.Schema]:
    if not part.source.path.exists():
        raise ClusterError(f"a worker cannot see {part.source.path}: the input must be on storage that all share")
    try:
        survey = survey_inputs(part.records(), part.source.columns)
    except InputError:
        survey_inputs(part.records(true_line_numbers=True), part.source.columns)
        raise
    return survey, infer_schema(record.fields for record in (part.records() if typed else ()))


def _analyze_part(pipeline: ShippedPipeline, part: Partition, path: Path, schema: pa.Schema | None) -> None:
    """Safe to run twice, as Dask may: the part has a fixed name and appears whole."""
    if not (path.parent / MARKER).exists():
        raise ClusterError(f"a worker cannot see {path.parent}: the output must be on storage that all share")
    with pipeline.loaded() as nlp:
        rows = analyzed_rows(nlp, part.records(), part.source.columns)
        if schema is None:
            write_rows(path, rows)
        else:
            with replacing(path) as draft:
                write_parquet(draft, rows, schema)
