"""The MPQA 2.0 opinion corpus: `docs/` with standoff annotations in `man_anns/`."""

import re
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, find_files, read_lines, read_text
from spacy_authorsent.io.corpora.sentences import Range, Sentence
from spacy_authorsent.io.values import POLARITIES

ANNOTATIONS_FILE = "gateman.mpqa.lre.2.0"
SENTENCES_FILE = "gatesentences.mpqa.2.0"
ORIGINALS_FILE = "doclist.mpqaOriginalSubset"
LINE = re.compile(r"\d+\t(\d{1,12}),(\d{1,12})\tstring\tGATE_(\S+)(?:\s(.*))?")
ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
OPINION_TYPES = {"direct-subjective": "DSE", "expressive-subjectivity": "ESE"}
SPEECH = "objective-speech-event"
WRITER = ("w", "writer")


class Annotation(NamedTuple):
    kind: str
    extent: Range
    attributes: dict[str, str]
    place: str

    def names(self, attribute: str) -> list[str]:
        """The ids in an attribute such as nested-source="w, minister". Annotators varied their case."""
        return [name.strip() for name in self.attributes.get(attribute, "").lower().split(",") if name.strip()]


def read_mpqa(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each sentence, with its `opinions` and, apart from them, other people's `objective_speech`."""
    conversion = Conversion()
    pattern = f"man_anns/*/*/{ANNOTATIONS_FILE}"
    files = find_files(path, pattern, pattern)
    originals = {line.strip() for file in path.rglob(ORIGINALS_FILE) for line, _ in read_lines(file, encoding)}
    for file in files:
        doc = "/".join(file.parts[-3:-1])
        # The corpus's README says that offsets count bytes, but in its few non-ASCII texts they count characters.
        text = read_text(file.parents[3] / "docs" / doc, encoding)
        bounds = _read_bounds(file.with_name(SENTENCES_FILE), text, encoding, conversion)
        document = _Document(_read_annotations(file, encoding), conversion)
        for index, (extent, annotations) in enumerate(zip(bounds, document.by_sentence(bounds), strict=True)):
            sentence = Sentence(text, *extent)
            row = {"id": f"{doc}-{index}", "doc": doc, "text": sentence.text}
            conversion.rows.append(row | document.labels(sentence, annotations) | {"original": doc in originals})
    return conversion


def _read_annotations(file: Path, encoding: str | None) -> list[Annotation]:
    annotations = []
    for line, place in read_lines(file, encoding):
        if match := LINE.fullmatch(line):
            start, end, kind, attributes = match.groups(default="")
            annotations.append(Annotation(kind, (int(start), int(end)), dict(ATTRIBUTE.findall(attributes)), place))
        elif not line.startswith("#"):
            raise InputError(f"{place}: not an MPQA annotation such as '7<tab>20,28<tab>string<tab>GATE_agent'")
    return sorted(annotations, key=lambda found: found.extent)


def _read_bounds(file: Path, text: str, encoding: str | None, conversion: Conversion) -> list[Range]:
    sentences = _read_annotations(file, encoding)
    for _, (start, end), _, place in sentences:
        if not start <= end <= len(text):
            raise InputError(f"{place}: the offsets {start},{end} lie outside the text of {len(text):,} characters")
        if any(0 < cut < len(text) and text[cut - 1 : cut + 1].isalpha() for cut in (start, end)):
            conversion.note("sentences that begin or end inside a word, as they do if line ends were changed", place)
    return sorted({found.extent for found in sentences})


class _Document:
    def __init__(self, annotations: list[Annotation], conversion: Conversion) -> None:
        self._annotations = annotations
        self._note = conversion.note
        self._by_id: defaultdict[tuple[str, str], list[Annotation]] = defaultdict(list)
        for found in annotations:
            for name in found.names("id"):
                self._by_id[found.kind, name].append(found)

    def by_sentence(self, bounds: list[Range]) -> list[list[Annotation]]:
        starts = [start for start, _ in bounds]
        by_sentence: list[list[Annotation]] = [[] for _ in bounds]
        for found in self._annotations:
            start, end = found.extent
            index = bisect_right(starts, start) - 1
            is_event = found.kind in (*OPINION_TYPES, SPEECH) and not _is_plain_narration(found)
            if is_event and not end and not found.names("nested-source"):
                self._note("placeholders with no span and no source, left out", found.place)
            elif index >= 0 and start <= bounds[index][1]:
                by_sentence[index].append(found)
                if is_event and not start <= end <= bounds[index][1]:
                    self._note("expressions that overrun their sentence, cut short", found.place)
            elif is_event:
                self._note("opinions and speech events outside every sentence, left out", found.place)
        return by_sentence

    def labels(self, sentence: Sentence, annotations: list[Annotation]) -> dict[str, Any]:
        agents = [found for found in annotations if found.kind == "agent" and sentence.place([found.extent])]
        opinions = [self._opinion(sentence, found, agents) for found in annotations if found.kind in OPINION_TYPES]
        speech = [
            _record(sentence, found, agents)
            for found in annotations
            if found.kind == SPEECH and not _is_plain_narration(found)
        ]
        subjective = any(opinion["strong"] for opinion in opinions)
        return {"opinions": opinions, "subjective": subjective, "objective_speech": speech}

    def _opinion(self, sentence: Sentence, found: Annotation, agents: list[Annotation]) -> dict[str, Any]:
        targets = {
            target.extent: target.place
            for attitude in self._linked(found, "attitude")
            for target in self._linked(attitude, "target")
        }
        for extent, place in targets.items():
            if not sentence.place([extent]):
                self._note("targets outside their opinion's sentence, left out", place)
        polarity = found.attributes.get("polarity") or None
        if polarity and polarity.removeprefix("uncertain-") not in POLARITIES:
            raise InputError(f"{found.place}: the polarity {polarity!r} is not one of {', '.join(POLARITIES)}")
        intensity = found.attributes.get("intensity") or None
        insubstantial = "insubstantial" in found.attributes
        return _record(sentence, found, agents) | {
            "target": sentence.place(targets),
            "polarity": polarity,
            "type": OPINION_TYPES[found.kind],
            "source": ",".join(found.names("nested-source")),
            "intensity": intensity,
            "insubstantial": insubstantial,
            "strong": intensity not in ("low", "neutral") and not insubstantial,
        }

    def _linked(self, found: Annotation, kind: str) -> list[Annotation]:
        names = [name for name in found.names(f"{kind}-link") if name != "none"]
        for name in names:
            if not self._by_id[kind, name]:
                self._note("links to an attitude or target that does not exist, left out", found.place)
        return [linked for name in names for linked in self._by_id[kind, name]]


def _is_writer(source: list[str]) -> bool:
    return bool(source) and set(source) <= set(WRITER)


def _is_plain_narration(found: Annotation) -> bool:
    """The corpus marks every factual sentence as the writer's speech."""
    return found.kind == SPEECH and _is_writer(found.names("nested-source"))


def _record(sentence: Sentence, found: Annotation, agents: list[Annotation]) -> dict[str, Any]:
    # An implicit event has no words of its own: it is pinned to the first word of its sentence or quotation.
    is_implicit = found.attributes.get("implicit", "false") != "false"
    return {
        **_holder(sentence, found, agents),
        "expression": [] if is_implicit else sentence.place([found.extent]),
        "target": [],
        "polarity": None,
        "depth": len(found.names("nested-source")),
    }


def _holder(sentence: Sentence, found: Annotation, agents: list[Annotation]) -> dict[str, Any]:
    """MPQA names a holder by id, so the span is the sentence's nearest mention of it."""
    source = found.names("nested-source")
    if not source or source[-1] == "implicit":
        return {"holder": "implicit", "why": "unnamed" if source else "unannotated"}
    mentions = [agent for agent in agents if agent.names("nested-source") == source] or [
        agent for agent in agents if source[-1] in (*agent.names("id"), *agent.names("nested-source")[-1:])
    ]
    start, end = found.extent
    nearest = min(mentions, key=lambda agent: max(agent.extent[0] - end, start - agent.extent[1], 0), default=None)
    span = nearest and sentence.place([nearest.extent])[0]
    if _is_writer(source):
        return {"holder": "author", "author_mention": span} if span else {"holder": "author"}
    return {"holder": span} if span else {"holder": "implicit", "why": "outside"}
