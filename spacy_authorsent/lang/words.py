"""What is known about a word on its own: its form, its lists and its learned classes."""

import re
import struct
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from importlib.resources import files
from types import SimpleNamespace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from spacy_authorsent.lang.marks import mark_of
from spacy_authorsent.lang.sentiment import default_lexicon
from spacy_authorsent.lang.stems import stem_word

CACHED_WORDS = 100_000
LONGEST_WORD = 40
VECTOR_WIDTH = 48
REPEATS = re.compile(r"(.)\1\1+", re.DOTALL)

PARTS = ("", "NOUN", "PROPN", "PRON", "VERB", "AUX", "ADJ", "ADV", "ADP", "DET", "NUM", "CCONJ", "SCONJ", "PART",
         "INTJ", "PUNCT", "SYM", "X")  # fmt: skip
ENTITIES = ("", "person", "place", "organisation", "nationality")
OPERATORS = ("", "speech", "claim", "request", "thought", "approval", "objection", "noun", "other")
ROLES = ("", "i", "we", "you", "he", "she", "they", "it", "who", "conjunction", "negation", "male_title",
         "female_title", "title", "people", "body", "modal", "hedge", "stance", "degree", "contrast",
         "name_suffix", "name_particle")  # fmt: skip
SENTIMENTS = ("", "neutral", "positive", "very_positive", "negative", "very_negative")
DICTIONARY_LISTS = ("names", "titles", "operators", "positive", "negative", "neutral")


def _constants(names: tuple[str, ...]) -> SimpleNamespace:
    """Plain ints, as NumPy is slow to compare with an enum."""
    return SimpleNamespace(**{name.upper() or "NONE": value for value, name in enumerate(names)})


Part, Entity, Operator, Role, Sentiment = map(_constants, (PARTS, ENTITIES, OPERATORS, ROLES, SENTIMENTS))
Case = _constants(("", "lower", "title", "upper"))


class WordType(NamedTuple):
    """Hashes of the word's forms, then its classes."""

    word: int
    stem: int
    prefix: int
    suffix: int
    ending: int
    shape: int
    case: int
    mark: int
    operator: int
    role: int
    sentiment: int
    part: int
    entity: int
    abbreviation: int
    markup: int
    vector: int


PACKED = struct.Struct(f"={len(WordType._fields)}I")


class WordTable(NamedTuple):
    """Row 0 of each array stands for unknown words. The classes are (n, 2): in lower case, then capitalised."""

    rows: dict[str, int]
    vectors: np.ndarray
    parts: list[list[int]]
    entities: list[list[int]]
    is_only_a_name: np.ndarray


def text_hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


@lru_cache(maxsize=8)
def word_table(lang: str) -> WordTable:
    resource = files(__package__) / lang / "word_table.npz"
    if not resource.is_file():
        return WordTable({}, np.zeros((1, VECTOR_WIDTH), np.float32), [[0, 0]], [[0, 0]], np.zeros(1, bool))
    with resource.open("rb") as file, np.load(file) as table:
        words = table["words"].tobytes().decode().split("\n")
        vectors = table["vectors"].astype(np.float32) / np.float32(64)
        rows = {word: row for row, word in enumerate(words, 1)}
        parts = table["parts"]
        return WordTable(rows, vectors, parts.tolist(), table["entities"].tolist(), parts[:, 0] == Part.PROPN)


class Lexicon:
    """A language's built-in lists plus a user's dictionary. Without either, words have only their form."""

    def __init__(self, lang: str, dictionary: Mapping[str, tuple[str, ...]]) -> None:
        resource = files(__package__) / lang / "opinion_words.toml"
        data = tomllib.loads(resource.read_text("utf-8")) if resource.is_file() else {}
        self.lang = lang
        self.spaced: bool = data.get("spaced", True)
        self.entity_tags: dict[str, str] = data.get("entity_tags", {})
        self.lists = {name: frozenset(words.split()) for name, words in data.get("lists", {}).items()}
        self._stem: Callable[[str], str] = partial(stem_word, data["stemmer"]) if "stemmer" in data else str
        own = {name: [entry.lower() for entry in dictionary.get(name, ())] for name in DICTIONARY_LISTS}
        self._names = {word for name in own["names"] for word in name.split()}
        self._operators = dict.fromkeys(map(self._stem, own["operators"]), Operator.OTHER)
        for kind, words in data.get("operators", {}).items():
            self._operators.update(dict.fromkeys(map(self._stem, words.split()), OPERATORS.index(kind)))
        self._roles = {word: Role.TITLE for title in own["titles"] for word in title.split()[-1:]}
        for role, words in data.get("roles", {}).items():
            self._roles.update(dict.fromkeys(words.split(), ROLES.index(role)))
        self.titles = {word: role for word, role in self._roles.items() if Role.MALE_TITLE <= role <= Role.TITLE}
        self._sentiments = {word: _strength(score) for word, score in default_lexicon(lang).items()}
        self._sentiments.update(dict.fromkeys(self.lists.get("neutral", ()), Sentiment.NEUTRAL))
        for name in ("neutral", "positive", "negative"):
            self._sentiments.update(dict.fromkeys(own[name], SENTIMENTS.index(name)))
        self.has_sentiment = max(self._sentiments.values(), default=0) > Sentiment.NEUTRAL
        self._describe_cached = lru_cache(maxsize=CACHED_WORDS)(self._describe)

    def describe(self, forms: list[str]) -> np.ndarray:
        """(n_forms, len(WordType)). Long forms stay out of the cache, which so has a bounded size."""
        cached = self._describe_cached
        packed = b"".join([cached(form) if len(form) <= LONGEST_WORD else self._describe(form) for form in forms])
        return np.frombuffer(packed, np.uint32).reshape(-1, len(WordType._fields))

    def _describe(self, text: str) -> bytes:
        """A packed `WordType`, so that a batch of words joins into an array in one step."""
        table = word_table(self.lang)
        short = text[:LONGEST_WORD]
        lower = short.lower().replace("’", "'")
        stem = self._stem(lower) if lower.isascii() else lower
        case = _case(short)
        row, capitalised = table.rows.get(lower, 0), case > Case.LOWER
        is_name = lower in self._names and case != Case.LOWER
        affix = 3 if self.spaced else 1
        word_type = WordType(
            word=text_hash(lower),
            stem=text_hash(stem),
            prefix=text_hash(lower[:affix]),
            suffix=text_hash(lower[-affix:]),
            ending=text_hash(lower[-2:]),
            shape=text_hash(_shape(short)),
            case=case,
            mark=mark_of(text),
            operator=self._operators.get(stem, 0),
            role=Role.NONE if short == "US" else self._roles.get(lower, 0),
            sentiment=self._sentiments.get(lower, 0),
            part=Part.PROPN if is_name else table.parts[row][capitalised],
            entity=Entity.PERSON if is_name else table.entities[row][capitalised],
            abbreviation=lower in self.lists.get("abbreviations", ()) or (len(text) == 1 and capitalised),
            markup="<" in text or "&" in text,
            vector=row,
        )
        return PACKED.pack(*word_type)


def _strength(score: float) -> int:
    return (Sentiment.POSITIVE if score > 0 else Sentiment.NEGATIVE) + (abs(score) >= 2)


def _case(text: str) -> int:
    if text[0].isupper():
        return Case.UPPER if len(text) > 1 and text.isupper() else Case.TITLE
    return Case.LOWER if text[0].islower() else Case.NONE


def _shape(text: str) -> str:
    if text.isalpha() and text.islower():
        return "x"
    kinds = {"Lu": "X", "Ll": "x", "Lo": "o", "Nd": "d"}
    return REPEATS.sub(r"\1\1", "".join([kinds.get(unicodedata.category(char), char) for char in text]))


@lru_cache(maxsize=8)
def get_lexicon(lang: str, dictionary: tuple[tuple[str, tuple[str, ...]], ...] = ()) -> Lexicon:
    """Components with equal dictionaries share one Lexicon, and so one cache of words."""
    return Lexicon(lang, dict(dictionary))
