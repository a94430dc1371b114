"""The JSON of SemEval-2022 task 10, structured sentiment."""

import re
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, blaming, find_files
from spacy_authorsent.io.readers import read_records
from spacy_authorsent.io.values import parse_name, parse_opinions, parse_text

FIRST_PERSON = frozenset({"i", "me", "we", "us"})
OFFSETS = re.compile(r"(\d{1,12}):(\d{1,12})")


def read_semeval(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each sentence. An opinion with no source, or with "I" or "we", is the author's."""
    conversion = Conversion()
    for file in find_files(path, "*.json", ".json files"):
        for fields, place in read_records(file, ["text"], encoding):
            name, opinions = parse_name(fields.get("sent_id")), fields.get("opinions")
            if name is None or "text" not in fields or not isinstance(opinions, list):
                raise InputError(f"{place}: expected a sent_id, a text and a list of opinions")
            with blaming(place):
                text = parse_text(fields["text"])
                records = parse_opinions([_opinion(item, text, place, conversion) for item in opinions], len(text))
            doc = re.sub(r"-\d+$", "", name)
            conversion.rows.append({"id": name, "doc": doc, "text": text, "opinions": records})
    return conversion


def _opinion(item: Any, text: str, place: str, conversion: Conversion) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise ValueError("an opinion must be an object with Source, Target, Polar_expression and Polarity")
    sources, expression, target = (
        _ranges(item, role, text, place, conversion) for role in ("Source", "Polar_expression", "Target")
    )
    opinion = {"holder": "author", "expression": expression, "target": target, "polarity": item.get("Polarity")}
    if not sources:
        return opinion
    if text[slice(*sources[0])].lower() in FIRST_PERSON:
        return opinion | {"author_mention": sources[0]}
    return opinion | {"holder": sources[0]} | ({"holder_spans": sources} if len(sources) > 1 else {})


def _ranges(item: dict[str, Any], role: str, text: str, place: str, conversion: Conversion) -> list[list[int]]:
    match item.get(role):
        case [list(copies), list(offsets)] if len(copies) == len(offsets):
            ranges = []
        case other:
            raise ValueError(f'{role} must look like [["the staff"], ["0:9"]], not {other!r:.80}')
    for copy, written in zip(copies, offsets, strict=True):
        parsed = OFFSETS.fullmatch(str(written))
        if not parsed or not int(parsed[1]) < int(parsed[2]) <= len(text):
            raise ValueError(f"{role} has {written!r:.80} where start:end within {len(text):,} characters belongs")
        ranges.append([int(parsed[1]), int(parsed[2])])
        if text[slice(*ranges[-1])] != copy:
            conversion.note("spans whose offsets cover other words than they quote, kept by offset", place)
    return sorted(ranges)
