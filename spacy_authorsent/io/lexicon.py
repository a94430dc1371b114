"""Sentiment lexicons: a folder with a positive and a negative word list, or a table of word and score."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_authorsent.errors import EncodingError, InputError
from spacy_authorsent.io.files import format_of, open_text
from spacy_authorsent.io.readers import read_records
from spacy_authorsent.io.rows import field
from spacy_authorsent.io.tables import HEADER_SEARCH_ROWS, find_delimited_header, read_delimited
from spacy_authorsent.io.values import NUMBER, is_missing, parse_number

COLUMNS = ("word", "score")
COMMENT = re.compile(r";|#(\s|#|$)")
HEADERLESS_ENTRY = re.compile(rf'"?(?P<word>.+?)"?\s*[\t,;|]\s*"?(?P<score>{NUMBER})"?\s*(?:\t.*)?')


def read_lexicon(path: Path, encoding: str | None = None) -> dict[str, float]:
    """Scores by lower-case word. A word listed twice gets the mean, so one in both lists is neutral."""
    listed: dict[str, list[float]] = {}
    try:
        for word, score in _list_entries(path, encoding) if path.is_dir() else _table_entries(path, encoding):
            listed.setdefault(word.strip().lower(), []).append(score)
    except EncodingError as error:
        raise EncodingError(str(error).replace("--encoding", "--lexicon-encoding")) from error
    if not listed:
        raise InputError(f"{path} lists no words")
    return {word: sum(set(scores)) / len(set(scores)) for word, scores in listed.items()}


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if line.strip(" ,\t\r\n") and not COMMENT.match(line):
                yield number, line.strip()


def _list_entries(folder: Path, encoding: str | None) -> Iterator[tuple[str, float]]:
    for mark, score in (("pos", 1.0), ("neg", -1.0)):
        files = [file for file in folder.iterdir() if mark in file.name.lower() and file.name[0] != "."]
        if len(files) != 1:
            raise InputError(f"{folder} must hold one word list with {mark!r} in its name, not {len(files)}")
        yield from ((word, score) for _, word in _lines(files[0], encoding))


def _table_entries(path: Path, encoding: str | None) -> Iterator[tuple[str, float]]:
    if format_of(path) in ("xlsx", "parquet", "jsonl", "json"):
        records = read_records(path, COLUMNS, encoding)
    else:
        lines = list(_lines(path, encoding))
        header = find_delimited_header([line for _, line in lines[:HEADER_SEARCH_ROWS]], COLUMNS[::-1])
        if header is None or HEADERLESS_ENTRY.fullmatch(lines[header[0]][1]):
            for number, line in lines:
                entry = HEADERLESS_ENTRY.fullmatch(line)
                yield _entry(entry and entry["word"], entry and entry["score"], f"{path}, line {number}")
            return
        records = read_delimited(path, COLUMNS[::-1], encoding)
    for fields, place in records:
        yield _entry(field(fields, "word"), field(fields, "score"), place)


def _entry(word: Any, score: Any, place: str) -> tuple[str, float]:
    try:
        value = parse_number(str(score))
    except ValueError:
        value = math.nan
    if is_missing(word) or not math.isfinite(value):
        raise InputError(f"{place}: expected a word and a number, under the header word,score or none")
    return str(word), value
