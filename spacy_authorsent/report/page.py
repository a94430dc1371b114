"""The report: one HTML file that needs no network."""

import heapq
import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment
from jinja2.utils import htmlsafe_json_dumps
from spacy.language import Language
from spacy.tokens import Doc

from spacy_authorsent.analysis.models import find_component
from spacy_authorsent.analysis.scores import meaning
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.report.marks import LEGEND, asset, leading_aspects, marked_text
from spacy_authorsent.report.opinions import UNNAMED, WRITER
from spacy_authorsent.report.tables import Entry, Table, Tallies, entries_of
from spacy_authorsent.training.saved import recorded_quality

# Together these keep the file under 10 MB.
DOCUMENT_BYTES = 5_000_000
AUTHOR_BYTES = 3_200_000
HOLDER_BYTES = 700_000
SHOWN_CHARACTERS = 30_000
NAME_CHARACTERS = 200
ASPECTS_AN_AUTHOR = 5
HEADLINE_AUTHORS = 3


class Report:
    """Totals cover every document. The documents shown are a seeded random sample, as many as fit."""

    def __init__(self, nlp: Language, title: str) -> None:
        self._nlp = nlp
        self._title = title
        self._tallies = Tallies(nlp)
        self._n_documents = 0
        self._random = random.Random(0)
        self._sample: list[tuple[float, int, str]] = []
        self._sample_bytes = 0
        self._lowest_ticket = 0.0

    def add(self, entry: Entry) -> None:
        self._tallies.add(entry._replace(group=None))
        self._n_documents += 1
        ticket = self._random.random()
        if ticket < self._lowest_ticket:
            return
        row = _json(_document_row(entry))
        heapq.heappush(self._sample, (ticket, self._n_documents, row))
        self._sample_bytes += _size(row)
        while self._sample_bytes > DOCUMENT_BYTES:
            self._lowest_ticket, _, dropped = heapq.heappop(self._sample)
            self._sample_bytes -= _size(dropped)

    def write(self, path: Path) -> None:
        rater, holder = (find_component(self._nlp, factory) for factory in ("jast_rater", "opinion_holder"))
        aspects, authors, holders = map(self._tallies.rows, ("aspects", "authors", "holders"))
        named = [row for row in holders if row["holder"] not in (WRITER, UNNAMED)]
        judged = [row for row in authors if row.get("harshness") is not None]
        tables = {
            "aspects": [_json(row) for row in aspects],
            "authors": _first_rows((_author_row(row, rater) for row in authors), AUTHOR_BYTES),
            "holders": _first_rows(named, HOLDER_BYTES),
            "documents": [row for _, _, row in sorted(self._sample, key=lambda kept: kept[1])],
        }
        template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(asset("report.html"))
        page = template.render(
            title=self._title,
            tables=tables,
            n_documents=self._n_documents,
            n_authors=len(authors),
            n_holders=len(named),
            n_named=sum(row["opinions"] for row in named),
            n_opinions=sum(row["opinions"] for row in holders),
            writer=next((row for row in holders if row["holder"] == WRITER), None),
            knows_writer=holder is None or "author" in holder.fields,
            has_harshness=bool(judged),
            harshest=_clearest(judged, lambda row: row["harshness_low"]),
            most_generous=_clearest(judged, lambda row: -row["harshness_high"]),
            quality=_quality_rows(self._nlp),
            legend=LEGEND,
            asset=asset,
        )
        with replacing(path) as draft:
            draft.write_text(page, encoding="utf-8", errors="replace")


def write_report(docs: Iterable[Doc], nlp: Language, path: str | Path, *, title: str = "Report") -> None:
    """Write the report on Docs that `nlp` has processed; with none, on what it learned."""
    report = Report(nlp, title)
    for entry in entries_of(docs):
        report.add(entry)
    report.write(Path(path))


def _json(row: Any) -> str:
    # Four significant digits are more than the page shows, and a third of the bytes.
    rounded = json.loads(json.dumps(row), parse_float=lambda number: float(f"{float(number):.4g}"))
    return htmlsafe_json_dumps(rounded, ensure_ascii=False, separators=(",", ":"))


def _size(row: str) -> int:
    return len(row.encode(errors="replace")) + 1


def _first_rows(rows: Iterable[Any], budget: int) -> list[str]:
    kept = []
    for row in map(_json, rows):
        budget -= _size(row)
        if budget < 0:
            break
        kept.append(row)
    return kept


def _clearest(authors: Table, margin: Callable[[dict[str, Any]], float]) -> Table:
    """The authors whose whole interval lies furthest from zero."""
    clear = (row for row in authors if margin(row) > 0 and not row["too_few_reviews"])
    return heapq.nlargest(HEADLINE_AUTHORS, clear, key=margin)


def _document_row(entry: Entry) -> dict[str, Any]:
    finding = entry.finding
    row = {
        "id": entry.id[:NAME_CHARACTERS],
        "author": finding.author and finding.author[:NAME_CHARACTERS],
        "rating": finding.expected_rating,
        "evidence": finding.rating_evidence,
        "opinions": None if finding.opinions is None else len(finding.opinions),
        "aspects": [[aspect["topic"], round(aspect["contribution"], 2)] for aspect in leading_aspects(finding)],
        "profile": {trait: guess["label"] for trait, guess in (finding.profile or {}).items()} or None,
        "html": marked_text(finding, SHOWN_CHARACTERS),
        "cut": len(finding.text) > SHOWN_CHARACTERS or None,
    }
    return {name: value for name, value in row.items() if value is not None}


def _author_row(row: dict[str, Any], rater: Any) -> list[Any]:
    """Positional, as there are many; report.js names the parts."""
    known = "training_reviews" in row
    facets = sorted(rater.author_facets(row["author"]), key=lambda facet: -facet["share"]) if known else []
    return [
        row["author"],
        row.get("documents", row.get("training_reviews")),
        *map(row.get, ("mean_rating", "mean_expected_rating", "harshness", "harshness_low", "harshness_high")),
        row.get("too_few_reviews"),
        None if known else row.get("writes_about"),
        *map(row.get, ("own_opinions", "quoted_opinions")),
        [_facet(facet) for facet in facets[:ASPECTS_AN_AUTHOR]],
    ]


def _facet(facet: dict[str, Any]) -> list[Any]:
    points = [
        [point["rating"], round(100 * point["liking"]), round(100 * point["population_liking"])]
        for point in facet["ratings"]
        if point["mentions"]
    ]
    return [facet["topic"], round(100 * facet["share"]), round(100 * facet["population_share"]), points]


def _quality_rows(nlp: Language) -> Table:
    return [
        {
            "part": part,
            "measured_on": measured["measured_on"],
            "figures": [
                (name, value, meaning(name, measured["figures"]))
                for name, value in measured["figures"].items()
                if not isinstance(value, dict) and name != "unrated"
            ],
        }
        for part, measured in recorded_quality(nlp).items()
        if measured["figures"]
    ]
