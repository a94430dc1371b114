"""The ways of reading a text as terms: words, stems, characters and style."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import SettingError
from spacy_authorsent.lang.stems import ALGORITHMS, stem_word
from spacy_authorsent.pdw.ngrams import MAX_SIZE, NgramCounts, Units, count_ngrams

UNITS = ("word", "stem", "style", "character")
MAX_TERMS = 5_000_000

# Letters are whatever is not a space, punctuation, a symbol or from a script written without spaces.
# Unlike \w, that keeps combining marks inside their word.
_LETTER = r"[^\x00-/:-@\[-`{-\xbf\u2000-\u2bff\u2e00-\u9fff\ufe00-\uffff\U00010000-\U0010ffff]"
_TOKEN = re.compile(rf"{_LETTER}++(?:['\u2019]{_LETTER}++)*+|[\S\n]")


@dataclass(frozen=True)
class View:
    """The `n_terms` most frequent runs of `shortest` to `longest` units."""

    unit: str
    shortest: int = 1
    longest: int = 1
    n_terms: int = 50_000

    def __post_init__(self) -> None:
        check_choice("a view's unit", self.unit, UNITS)
        check_setting("a view's shortest", self.shortest, 1, MAX_SIZE)
        check_setting("a view's longest", self.longest, self.shortest, MAX_SIZE)
        check_setting("a view's n_terms", self.n_terms, 1, MAX_TERMS)

    @classmethod
    def from_setting(cls, setting: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        if "unit" not in setting or not set(setting) <= set(names):
            raise SettingError(f"a view has a unit and may have {', '.join(names[1:])}, not {dict(setting)}")
        return cls(**setting)

    @property
    def name(self) -> str:
        sizes = f"{self.shortest}" if self.shortest == self.longest else f"{self.shortest}-{self.longest}"
        return f"{self.unit} {sizes}"


@dataclass(frozen=True)
class Wording:
    """What the views need to know of a language."""

    language: str = "xx"
    stop_words: frozenset[str] = frozenset()

    def spell(self, unit: str, tokens: Sequence[str]) -> list[str]:
        """Each token as a unit; empty if the unit leaves it out."""
        if unit == "style":
            return [self._style(token) for token in tokens]
        words = [_fold(token) for token in tokens]
        if unit == "word":
            return words
        content = [word if word[0].isalpha() and word not in self.stop_words else "" for word in words]
        algorithm = ALGORITHMS.get(self.language)
        return [stem_word(algorithm, word) for word in content] if algorithm else content

    def _style(self, token: str) -> str:
        """Function words and punctuation stay as typed; other words keep only their case."""
        if not token[0].isalnum() or _fold(token) in self.stop_words:
            return token
        if token[0].isdigit():
            return "<number>"
        return "<WORD>" if token.isupper() else "<Word>" if token[0].isupper() else "<word>"


def _fold(token: str) -> str:
    return token.lower().replace("\u2019", "'")


class ViewCounts(NamedTuple):
    """One view's terms in some texts, and what it takes to spell them."""

    ngrams: NgramCounts
    unit_ids: NDArray[np.uint32]
    spellings: list[str] | None  # of each unit id; None when the ids are code points

    def spell(self, terms: NDArray[np.intp]) -> list[str]:
        starts, sizes = self.ngrams.starts[terms], self.ngrams.sizes[terms]
        rows = self.unit_ids.take(starts[:, None] + np.arange(sizes.max(initial=0)), mode="clip").tolist()
        join, spell = ("".join, chr) if self.spellings is None else (" ".join, self.spellings.__getitem__)
        return [join(map(spell, row[:size])) for row, size in zip(rows, sizes.tolist(), strict=True)]


class TermCounter:
    """Counts any view's terms in the same texts, splitting them once and spelling each word type once."""

    def __init__(self, texts: Sequence[str], wording: Wording) -> None:
        self._texts = texts
        self._wording = wording
        self._units: dict[str, tuple[Units, list[str] | None]] = {}

    def count(self, view: View) -> ViewCounts:
        if view.unit not in self._units:
            self._units[view.unit] = self._characters() if view.unit == "character" else self._words(view.unit)
        units, spellings = self._units[view.unit]
        return ViewCounts(count_ngrams(units, view.shortest, view.longest), units.ids, spellings)

    @cached_property
    def _tokens(self) -> tuple[NDArray[np.uint32], NDArray[np.int64], list[str]]:
        """Each token's type id, the documents' bounds, and the types."""
        types: defaultdict[str, int] = defaultdict(count().__next__)
        ids = [np.fromiter(map(types.__getitem__, _TOKEN.findall(text)), np.uint32) for text in self._texts]
        return *_in_one_run(ids), list(types)

    def _words(self, unit: str) -> tuple[Units, list[str]]:
        ids, bounds, types = self._tokens
        spellings = self._wording.spell(unit, types)
        if "" in spellings:
            kept = np.flatnonzero(np.array([bool(spelling) for spelling in spellings])[ids])
            ids, bounds = ids[kept], kept.searchsorted(bounds)
        digests = {spelling: digest(spelling) for spelling in set(spellings)}
        keys = np.frombuffer(bytearray().join(map(digests.__getitem__, spellings)), "<u8")
        return Units(ids, bounds, keys), spellings

    def _characters(self) -> tuple[Units, None]:
        ids, bounds = _in_one_run(
            [np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4") for text in self._texts]
        )
        return Units(ids, bounds, np.arange(int(ids.max(initial=0)) + 1, dtype=np.uint64)), None


def digest(text: str) -> bytes:
    """Eight bytes that are the same in every process, unlike `hash`."""
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()


def _in_one_run(documents: Sequence[NDArray[np.uint32]]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The documents' ids end to end, and their bounds."""
    return np.concatenate([np.empty(0, np.uint32), *documents]), np.cumsum([0, *map(len, documents)], dtype=np.int64)
