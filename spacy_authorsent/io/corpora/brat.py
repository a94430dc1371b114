"""brat standoff with PolNeAR's scheme: events that join a Source, a Cue and a Content."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, find_files, read_lines, read_text
from spacy_authorsent.io.corpora.sentences import Range, Sentence, overlapping
from spacy_authorsent.lang.words import get_lexicon
from spacy_authorsent.pipeline.word_batch import WordBatch

ROLES = ("Source", "Cue", "Content")
SPAN = re.compile(r"(T\w+)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\t(.*))?")
EVENT = re.compile(r"E\w+\t\S+:T\w+((?: +\S+:\w+)*)\s*")
OTHER_ANNOTATION = re.compile(r"(?:[RAMN#]\w*|\*)\t")
EVENT_OR_SPAN = re.compile(r"[TE]\d+\s")


class Attribution(NamedTuple):
    source: list[Range]
    cue: list[Range]
    content: list[Range]
    place: str


def read_brat(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each sentence. `opinions` are the first annotator's; with several, `annotations` has everyone's.

    `NAME.ann` goes with `NAME.txt` beside it, and `attributions/NAME_ANNOTATOR.ann` with `text/NAME.txt`.
    """
    annotators: defaultdict[Path, dict[str | None, Path]] = defaultdict(dict)
    for file in find_files(path, "*.ann", "brat .ann files"):
        text_file, annotator = _find_text(file)
        annotators[text_file][annotator] = file
    conversion, nlp = Conversion(), spacy.blank("en")
    for text_file in sorted(set(path.rglob("*.txt")) - set(annotators)):
        if not text_file.name.startswith("."):
            conversion.note("texts with no .ann file, left out", text_file)
    n_names = len({file.stem for file in annotators})
    for text_file, files in annotators.items():
        text = _as_annotated(read_text(text_file, encoding), files.values(), encoding)
        if len(text) > nlp.max_length:
            raise InputError(f"{text_file} has {len(text):,} characters; the limit is {nlp.max_length:,}")
        attributions = {name: _read_attributions(file, text, encoding, conversion) for name, file in files.items()}
        sources = [span for found in attributions.values() for attribution in found for span in attribution.source]
        bounds = _split_sentences(nlp, text, sources)
        sentences = [Sentence(text, *extent) for extent in bounds]
        opinions = {name: _place(found, bounds, sentences, conversion) for name, found in attributions.items()}
        doc = text_file.stem if n_names == len(annotators) else text_file.relative_to(path).with_suffix("").as_posix()
        first = next(iter(files))
        for index, sentence in enumerate(sentences):
            row: dict[str, Any] = {"id": f"{doc}-{index}", "doc": doc, "text": sentence.text}
            row |= {"opinions": opinions[first][index], "annotator": first, "author_labelled": False}
            if len(files) > 1:
                row["annotations"] = {name: by_sentence[index] for name, by_sentence in opinions.items()}
            conversion.rows.append(row)
    return conversion


def _find_text(file: Path) -> tuple[Path, str | None]:
    if file.with_suffix(".txt").is_file():
        return file.with_suffix(".txt"), None
    name, _, annotator = file.stem.rpartition("_")
    text_file = file.absolute().parent.parent / "text" / f"{name}.txt"
    if not text_file.is_file():
        raise InputError(f"{file} has no text: there is no {file.stem}.txt beside it, and no {text_file}")
    return text_file, annotator


def _as_annotated(text: str, files: Collection[Path], encoding: str | None) -> str:
    """Git on Windows turns line ends into CRLF, which shifts every offset. The words that spans quote show it."""
    if "\r\n" not in text:
        return text
    spans = [span for file in files for line, _ in read_lines(file, encoding) if (span := SPAN.fullmatch(line))]
    return max(
        text, text.replace("\r\n", "\n"), key=lambda version: sum(_quotes_right(span, version) for span in spans)
    )


def _ranges(span: re.Match[str]) -> list[Range]:
    return [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]


def _covered(span: re.Match[str], text: str) -> str:
    return " ".join(text[start:end] for start, end in _ranges(span))


def _quotes_right(span: re.Match[str], text: str) -> bool:
    covered = _covered(span, text)
    return span[4] is None or span[4].split() in (covered.split(), covered.partition("\n")[0].split())


def _read_attributions(file: Path, text: str, encoding: str | None, conversion: Conversion) -> list[Attribution]:
    spans: dict[str, list[Range]] = {}
    unused, events = {}, []
    # A span that crosses a line break carries its copy of the text over to the next lines.
    runs_on = False
    for line, place in read_lines(file, encoding):
        if span := SPAN.fullmatch(line):
            name, kind, offsets, _ = span.groups()
            spans[name] = ranges = _ranges(span)
            if not all(start <= end <= len(text) for start, end in ranges):
                raise InputError(f"{place}: the offsets {offsets} lie outside the text of {len(text):,} characters")
            runs_on = "\n" in _covered(span, text)
            if not _quotes_right(span, text):
                conversion.note("spans whose offsets cover other words than they quote, kept by offset", place)
            if kind in ROLES:
                unused[name] = place
        elif event := EVENT.fullmatch(line):
            events.append(([argument.rsplit(":", 1) for argument in event[1].split()], place))
        elif EVENT_OR_SPAN.match(line) or not (runs_on or OTHER_ANNOTATION.match(line)):
            raise InputError(f"{place}: not a brat annotation such as 'T1<tab>Source 0 5<tab>Maria'")
    attributions = []
    for arguments, place in events:
        roles: dict[str, list[Range]] = {role: [] for role in ROLES}
        for role, name in arguments:
            if role.rstrip("0123456789") not in roles:
                conversion.note(f"event roles other than {', '.join(ROLES)}, left out", place)
            elif name not in spans:
                raise InputError(f"{place}: the event refers to {name}, which is no span of this file")
            else:
                roles[role.rstrip("0123456789")] += spans[name]
                unused.pop(name, None)
        attributions.append(Attribution(roles["Source"], roles["Cue"], roles["Content"], place))
    for place in unused.values():
        conversion.note("sources, cues and contents in no attribution, left out", place)
    return attributions


def _split_sentences(nlp: Language, text: str, uncut: Iterable[Range]) -> list[Range]:
    """The sentences that the components would find, joined wherever they would cut one of `uncut`."""
    inside = {offset for start, end in uncut for offset in range(start + 1, end)}
    bounds: list[Range] = []
    for start, end in WordBatch([nlp.make_doc(text)], get_lexicon("en")).sentence_offsets():
        bounds.append((bounds.pop()[0] if bounds and start in inside else start, end))
    return bounds


def _place(
    attributions: list[Attribution], bounds: list[Range], sentences: list[Sentence], conversion: Conversion
) -> list[list[dict[str, Any]]]:
    """An attribution becomes an opinion in every sentence that has a part of it."""
    opinions: list[list[dict[str, Any]]] = [[] for _ in sentences]
    for source, cue, content, place in sorted(attributions, key=lambda found: min(found.cue, default=(0, 0))):
        reached = overlapping(bounds, [*source, *cue, *content])
        if not reached:
            conversion.note("attributions that cover no words, left out", place)
        for index in reached:
            sentence = sentences[index]
            holders = sentence.place(source)
            opinion: dict[str, Any] = {
                "holder": holders[0] if holders else "implicit",
                "expression": sentence.place(cue),
                "statement": sentence.place(content),
                "target": [],
                "polarity": None,
            }
            if not holders:
                opinion["why"] = "outside" if source else "unnamed"
            elif len(holders) > 1:
                opinion["holder_spans"] = holders
            opinions[index].append(opinion)
    return opinions
