"""One text as HTML, with holders, statements and the rating's evidence marked."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from spacy.tokens import Doc

from spacy_authorsent.analysis.findings import Finding
from spacy_authorsent.pipeline.markup import strip_markup
from spacy_authorsent.report.opinions import holder_label

SHOWN_ASPECTS = 4
SHOWN_EVIDENCE = 3
STYLES = {
    "holder": "holder",
    "cue": "cue",
    "said": "someone else's words",
    "own": "the writer's own",
    "up": "raises the rating",
    "down": "lowers the rating",
}
LEGEND = Markup(" ").join(Markup('<mark class="{}">{}</mark>').format(*item) for item in STYLES.items())


class Mark(NamedTuple):
    start: int
    end: int
    style: str
    title: str = ""


def asset(name: str) -> Markup:
    return Markup(files("spacy_authorsent.report").joinpath("assets", name).read_text("utf-8"))


def highlight(doc: Doc) -> Markup:
    """HTML of a processed Doc, which a notebook shows as such."""
    page = Markup('<style>{}</style><div class="authorsent"><p class="legend">{}</p><p class="text">{}</p></div>')
    return _Displayed(page.format(asset("marks.css"), LEGEND, marked_text(Finding.of(doc))))


class _Displayed(Markup):
    def _repr_html_(self) -> str:
        return str(self)


def marked_text(finding: Finding, limit: int | None = None) -> Markup:
    """The first `limit` characters. Marks may overlap, so the text is cut wherever one starts or ends."""
    text = finding.text[:limit]
    marks = sorted((mark for mark in _marks(finding) if mark.start < len(text)), reverse=True)
    cuts = sorted({0, len(text), *(min(edge, len(text)) for mark in marks for edge in mark[:2])})
    active: list[Mark] = []
    pieces = []
    for start, end in pairwise(cuts):
        while marks and marks[-1].start <= start:
            active.append(marks.pop())
        active = [mark for mark in active if mark.end > start]
        piece: str = escape(strip_markup(text[start:end])[0])
        if active:
            styles = " ".join(sorted({mark.style for mark in active}))
            title = "; ".join(dict.fromkeys(mark.title for mark in active if mark.title))
            tooltip = f' title="{escape(title)}"' if title else ""
            piece = f'<mark class="{styles}"{tooltip}>{piece}</mark>'
        pieces.append(piece)
    return Markup("".join(pieces))


def leading_aspects(finding: Finding) -> list[dict[str, Any]]:
    """The few aspects that move the rating most; marking them all would mark most of the text."""
    return sorted(finding.aspects or (), key=lambda aspect: -abs(aspect["contribution"]))[:SHOWN_ASPECTS]


def _marks(finding: Finding) -> Iterator[Mark]:
    for opinion in finding.opinions or ():
        holder = opinion["holder"]
        if holder == "author":
            yield Mark(opinion["sentence"][0], opinion["sentence"][1], "own")
            continue
        if holder != "implicit":
            yield Mark(
                holder[0], holder[1], "holder", ", ".join(filter(None, [holder_label(opinion), opinion["polarity"]]))
            )
        yield from (Mark(start, end, "cue") for start, end in opinion["expression"])
        yield from (Mark(start, end, "said") for start, end in opinion["statement"])
    for aspect in leading_aspects(finding):
        style = "up" if aspect["contribution"] > 0 else "down"
        title = f"{aspect['name']} {aspect['contribution']:+.2f}"
        yield from (Mark(start, end, style, title) for start, end in aspect["evidence"][:SHOWN_EVIDENCE])
