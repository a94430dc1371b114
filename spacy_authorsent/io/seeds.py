"""Aspect seed words: a table with the columns `aspect` and `words`."""

import re
from pathlib import Path

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.readers import read_records
from spacy_authorsent.io.rows import field
from spacy_authorsent.io.values import parse_name


def read_aspect_seeds(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    seeds: dict[str, list[str]] = {}
    for fields, place in read_records(path, ("aspect", "words"), encoding):
        aspect, listed = parse_name(field(fields, "aspect")), field(fields, "words") or ""
        words = re.findall(r"[^\s,;]+", " ".join(map(str, listed)) if isinstance(listed, list) else str(listed))
        if aspect is None or not words:
            raise InputError(f"{place}: expected an aspect and its words, in columns named aspect and words")
        seeds.setdefault(aspect, []).extend(word.lower() for word in words)
    if not seeds:
        raise InputError(f"{path} has no rows")
    return seeds
