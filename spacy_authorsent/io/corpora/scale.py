"""Pang and Lee's scale corpus: for each critic, parallel files of ids, texts, ratings and classes."""

import re
from pathlib import Path

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, blaming, find_files, read_lines
from spacy_authorsent.io.values import parse_rating

COLUMNS = {"id": "id", "text": "subj", "rating": "rating", "label3": "label.3class", "label4": "label.4class"}
SENTENCE_END = re.compile(r"(?<=\s[.!?])\s")


def read_scale(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each review. Sentences with an asterisk are cut: they mostly spell out the stars."""
    conversion = Conversion()
    for texts in find_files(path, "subj.*", "subj.AUTHOR files"):
        author = texts.name.removeprefix("subj.")
        files = [texts.with_name(f"{prefix}.{author}") for prefix in COLUMNS.values()]
        columns = [list(read_lines(file, encoding)) for file in files]
        for file, lines in zip(files, columns, strict=True):
            if len(lines) != len(columns[0]):
                raise InputError(f"{file} has {len(lines):,} lines, but {files[0].name} has {len(columns[0]):,}")
        for (name, _), (text, place), *numbers in zip(*columns, strict=True):
            if "*" in text:
                conversion.note("reviews that lost sentences with an asterisk", place)
            kept = " ".join(sentence for sentence in SENTENCE_END.split(text.strip()) if "*" not in sentence)
            rating, label3, label4 = (_number(*cell) for cell in numbers)
            row = {"id": name.strip(), "text": kept, "author": author, "rating": rating}
            conversion.rows.append(row | {"label3": round(label3), "label4": round(label4)})
    return conversion


def _number(written: str, place: str) -> float:
    with blaming(place):
        number, _ = parse_rating(written)
    if number is None:
        raise InputError(f"{place}: expected a number, not {written!r}")
    return number
