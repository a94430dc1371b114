"""Feeding one pass over the input to every output that `analyze` was asked for."""

import json
import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_authorsent.analysis.findings import AddedFields
from spacy_authorsent.analysis.models import require_component
from spacy_authorsent.analysis.stream import analyze_records
from spacy_authorsent.cli.summary import Summary
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.io.docbin import write_docbin
from spacy_authorsent.io.files import format_of
from spacy_authorsent.io.rows import Source, field
from spacy_authorsent.io.values import parse_name
from spacy_authorsent.io.writers import write_json_lines, write_rows
from spacy_authorsent.progress import track
from spacy_authorsent.report.page import Report
from spacy_authorsent.report.tables import Entry, Tallies

STANDARD_STREAM = Path("-")
NEEDED_COMPONENT = {"opinions": "opinion_holder", "holders": "opinion_holder", "aspects": "jast_rater"}


@dataclass(frozen=True)
class Outputs:
    rows: Path | None
    report: Path | None
    tables: Mapping[str, Path]
    group_by: str | None


def write_outputs(nlp: Language, source: Source, n_rows: int, outputs: Outputs, n_process: int) -> None:
    """No file appears until all are complete."""
    for name in outputs.tables.keys() & NEEDED_COMPONENT:
        require_component(nlp, NEEDED_COMPONENT[name])
    added = AddedFields(nlp)
    tallies = Tallies(nlp, outputs.tables, outputs.group_by)
    report = Report(nlp, source.path.resolve().name) if outputs.report else None
    summary = None if outputs.rows or outputs.report or outputs.tables else Summary(nlp)
    collectors: list[Any] = [collector for collector in (tallies, report, summary) if collector]
    as_docs = outputs.rows is not None and format_of(outputs.rows) == "spacy"

    with ExitStack() as drafts:
        # Opinions outnumber documents, so they wait on disk.
        opinions = drafts.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace"))

        def analysed() -> Iterator[tuple[dict[str, Any], Entry]]:
            results = analyze_records(nlp, source.records(), source.columns, n_process, keep_docs=as_docs)
            for number, ((fields, _), finding) in enumerate(track(results, "Analysing", total=n_rows, unit="rows"), 1):
                group = parse_name(field(fields, outputs.group_by)) if outputs.group_by else None
                entry = Entry(parse_name(field(fields, source.columns.id)) or str(number), finding, group)
                for collector in collectors:
                    collector.add(entry)
                if "opinions" in outputs.tables:
                    write_json_lines(opinions, tallies.opinion_rows(entry))
                yield fields, entry

        rows = (added.add_to(fields, entry.finding) for fields, entry in analysed())
        if outputs.rows is None:
            deque(analysed(), maxlen=0)
        elif outputs.rows == STANDARD_STREAM:
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # type: ignore[union-attr]
            write_json_lines(sys.stdout, rows)
        elif as_docs:
            packed = (entry.finding.packed for _, entry in analysed() if entry.finding.packed)
            write_docbin(drafts.enter_context(replacing(outputs.rows)), packed)
        else:
            like = chain((record.fields for record in source.records()), [added.example])
            write_rows(drafts.enter_context(replacing(outputs.rows)), rows, like)

        opinions.seek(0)
        for name, path in outputs.tables.items():
            table = [] if name == "opinions" else tallies.rows(name)
            content = map(json.loads, opinions) if name == "opinions" else table
            write_rows(drafts.enter_context(replacing(path)), content, table or [tallies.columns(name)])
        if report and outputs.report:
            report.write(drafts.enter_context(replacing(outputs.report)))
    if summary:
        summary.show()
