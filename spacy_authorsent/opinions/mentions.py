"""Names in running text, taken apart into title, given names, surname and suffix."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Case, Entity, Part, Role
from spacy_authorsent.opinions.words import Sentences, Words

TITLES = (Role.MALE_TITLE, Role.FEMALE_TITLE, Role.TITLE)
GENDERS = {Role.MALE_TITLE: Role.HE, Role.FEMALE_TITLE: Role.SHE}
LONGEST_NAME, HEADLINE_WORDS = 9, 5


class Name(NamedTuple):
    """`parts` are in lower case, the surname last. `gender` is Role.HE, Role.SHE or 0 for unknown."""

    text: str
    parts: tuple[str, ...]
    is_person: bool
    suffix: str = ""
    gender: int = 0
    title: str = ""


def _is_title(roles: np.ndarray) -> np.ndarray:
    return (roles >= Role.MALE_TITLE) & (roles <= Role.TITLE)


def _is_personal(words: Words, where: slice) -> np.ndarray:
    """Whether a word, if it is in a name at all, is likely to be in a person's."""
    columns = words.columns
    is_unknown = (columns["vector"][where] == 0) & (columns["case"][where] >= Case.TITLE)
    return (columns["entity"][where] == Entity.PERSON) | is_unknown


def is_speaker_label(words: Words, start: int, end: int) -> bool:
    """Whether the words name a person, as "Dr. Okafor" does and "Update" does not."""
    columns, where = words.columns, slice(start, end)
    if (columns["case"][where] == Case.LOWER).any() or (columns["mark"][where] > Mark.DOTTED).any():
        return False
    is_person = _is_personal(words, where) | _is_title(columns["role"][where])
    is_nominal = np.isin(columns["part"][where], (Part.NONE, Part.PROPN, Part.NOUN, Part.ADJ)) | is_person
    return bool(is_person[-1] or (end - start > 1 and is_person[-2])) and bool(is_nominal.all())


def name_runs(sentences: Sentences) -> np.ndarray:
    """(n, 2) the runs of words that look like a name with its titles. Headlines in title case have none."""
    words = sentences.words
    columns, roles = words.columns, words.columns["role"]
    opens = np.zeros(len(words) + 1, bool)
    opens[sentences.bounds] = True
    if words.lexicon.spaced:
        capitalised = columns["case"] >= Case.TITLE
        is_closed_class = (columns["part"] > Part.PROPN) & (columns["part"] != Part.ADJ) & (columns["entity"] == 0)
        is_noun = ~is_closed_class & ((roles == 0) | (roles > Role.NEGATION))
        starts_plainly = opens[:-1] & (columns["part"] != Part.PROPN) & (columns["entity"] == 0) & (columns["part"] > 0)
        inside = capitalised & ((is_noun & ~starts_plainly) | _is_title(roles) | (columns["mark"] == Mark.DOTTED))
        lower_case = sentences.count(columns["case"] == Case.LOWER)
        is_headline = (sentences.lengths > HEADLINE_WORDS) & (4 * lower_case < sentences.lengths)
        inside &= ~((is_headline & (sentences.count(columns["operator"] * capitalised) > 0))[sentences.of_word])
        joins = (roles == Role.NAME_PARTICLE) | (
            (columns["mark"] == Mark.DASH) & ~words.after_space[:-1] & ~words.after_space[1:]
        )
        joins[1:] |= (columns["mark"][1:] == Mark.STOP) & (columns["abbreviation"][:-1] > 0)
        joins[:-1] |= (columns["mark"][:-1] == Mark.COMMA) & (roles[1:] == Role.NAME_SUFFIX)
        inside[1:-1] |= joins[1:-1] & inside[:-2] & (inside[2:] | joins[2:]) & ~opens[1:-2] & ~opens[2:-1]
    else:
        inside = (columns["entity"] == Entity.PERSON) | _is_title(roles)
    joined = np.zeros(len(words) + 1, bool)
    joined[1:-1] = inside[1:] & inside[:-1] & ~opens[1:-1]
    runs = np.column_stack([np.flatnonzero(inside & ~joined[:-1]), np.flatnonzero(inside & ~joined[1:]) + 1])
    return runs[runs[:, 1] - runs[:, 0] <= LONGEST_NAME]


class NameParser:
    """Parses each distinct run of a batch once."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._roles = words.columns["role"]
        self._personal = _is_personal(words, slice(None))
        self._parsed: dict[tuple[bytes, bytes, bytes], Name | None] = {}

    def __call__(self, start: int, end: int) -> Name | None:
        """None if the run is only titles."""
        words = self._words
        key = (
            words.types[start:end].tobytes(),
            words.after_space[start + 1 : end].tobytes(),
            self._personal[start:end].tobytes(),
        )
        if key not in self._parsed:
            self._parsed[key] = self._parse(start, end) if words.lexicon.spaced else self._parse_unspaced(start, end)
        return self._parsed[key]

    def _parse(self, start: int, end: int) -> Name | None:
        words = self._words
        roles, personal = self._roles[start:end].tolist(), self._personal[start:end].tolist()
        n_suffixes = int(len(roles) > 1 and roles[-1] == Role.NAME_SUFFIX)
        titles = [index for index, role in enumerate(roles[: len(roles) - n_suffixes - 1]) if role in TITLES]
        if roles[-1] in TITLES and not (len(roles) > 1 and (personal[-2] or roles[-2] in GENDERS)):
            return None
        if roles[-1] == Role.BODY or not (titles or any(personal)):
            text = words.text(start, end)
            return Name(text, tuple(text.lower().split()), is_person=False)
        first = titles[-1] + 1 if titles else personal.index(True)
        text = words.text(start + first, end).lstrip(".- ")
        parts = text.lower().replace(",", "").replace(".", "").split()
        suffix = parts.pop() if n_suffixes and len(parts) > 1 else ""
        if not parts:
            return None
        gender = next((GENDERS[role] for role in roles[:first] if role in GENDERS), 0)
        lists = words.lexicon.lists
        if len(parts) > 1 and not gender:
            gender = (
                Role.HE
                if parts[0] in lists.get("male_names", ())
                else Role.SHE * (parts[0] in lists.get("female_names", ()))
            )
        elif len(parts) == 1 and gender:
            # "Mr. Okafor" and "Mrs. Okafor" must not end up with one name.
            text = words.text(start + titles[-1], end)
        title = words.text(start + titles[-1], start + first).lower() if titles else ""
        return Name(text, tuple(parts), True, suffix, gender, title)

    def _parse_unspaced(self, start: int, end: int) -> Name | None:
        """The surname comes first, and a title on either side: 市长林锐, 林锐市长, 林市长."""
        words = self._words
        own = [word for word in range(start, end) if self._roles[word] not in TITLES]
        if not own:
            return None
        text, whole = words.text(own[0], own[-1] + 1), words.text(own[0], end)
        endings = {role: title for title, role in words.lexicon.titles.items() if whole.endswith(title)}
        gender = next((GENDERS[role] for role in endings if role in GENDERS), 0)
        bare = text.removesuffix(max(endings.values(), key=len, default="")) or text
        if "·" in bare:
            return Name(bare, tuple(bare.split("·")), True, gender=gender)
        parts = (bare[1:], bare[0]) if 1 < len(bare) <= 3 else (bare,)
        return Name(bare if len(bare) > 1 else whole, parts, True, gender=gender)
