"""Opinion records as flat rows, and their totals by holder."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from spacy_authorsent.analysis.findings import Finding
from spacy_authorsent.pipeline.markup import strip_markup

WRITER = "(the writer)"
UNNAMED = "(unnamed)"
POLARITIES = ("positive", "negative", "neutral")
OPINION_COLUMNS = {
    "holder": "",
    "mention": "",
    "polarity": "",
    "score": 0.0,
    "expression": "",
    "statement": "",
    "target": "",
    "quoted_by": "",
    "sentence": "",
    "sentence_start": 0,
}
HOLDER_COLUMNS = {"holder": "", "opinions": 0, "documents": 0, **dict.fromkeys(POLARITIES, 0), "net_polarity": 0.0}


def excerpt(text: str, *ranges: list[int]) -> str:
    """The ranges' words on one line."""
    return " … ".join(" ".join(strip_markup(text[start:end])[0].split()) for start, end in ranges)


def holder_label(opinion: Mapping[str, Any]) -> str:
    return WRITER if opinion["holder"] == "author" else " ".join((opinion.get("holder_name") or UNNAMED).split())


def opinion_rows(finding: Finding) -> Iterator[dict[str, Any]]:
    text, opinions = finding.text, finding.opinions or []
    for opinion in opinions:
        holder, parent = opinion["holder"], opinion["parent"]
        yield {
            "holder": holder_label(opinion),
            "mention": "" if isinstance(holder, str) else excerpt(text, holder),
            "polarity": opinion["polarity"],
            "score": round(opinion["score"], 3),
            **{name: excerpt(text, *opinion[name]) for name in ("expression", "statement", "target")},
            "quoted_by": "" if parent is None else holder_label(opinions[parent]),
            "sentence": excerpt(text, opinion["sentence"]),
            "sentence_start": opinion["sentence"][0],
        }


class HolderTally:
    """Opinions by group and holder. Names that differ only in letter case are one holder."""

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str | None, str], Counter[str | None]] = defaultdict(Counter)
        self._spellings: dict[str, str] = {}

    def add(self, finding: Finding, group: str | None = None) -> None:
        seen = set()
        for opinion in finding.opinions or ():
            label = holder_label(opinion)
            key = (group, self._spellings.setdefault(label.casefold(), label))
            self._counts[key].update(("opinions", opinion["polarity"]))
            seen.add(key)
        for key in seen:
            self._counts[key]["documents"] += 1

    def rows(self, group_by: str | None = None) -> list[dict[str, Any]]:
        """Most quoted first, within each group."""
        ordered = sorted(self._counts.items(), key=lambda item: (item[0][0] or "", -item[1]["opinions"], item[0][1]))
        return [
            {
                **({group_by: group} if group_by else {}),
                "holder": holder,
                **{name: counts[name] for name in ("opinions", "documents", *POLARITIES)},
                "net_polarity": round((counts["positive"] - counts["negative"]) / counts["opinions"], 3),
            }
            for (group, holder), counts in ordered
        ]
