"""Names in running text, taken apart into title, given names, surname and suffix."""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Case, Entity, Part, Role, word_table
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
    rows, entities = columns["vector"][where], columns["entity"][where]
    is_only_a_name = (rows == 0) | (word_table(words.lexicon.lang).is_only_a_name[rows] & (entities == Entity.NONE))
    return (entities == Entity.PERSON) | (is_only_a_name & (columns["case"][where] == Case.TITLE))


class Label(NamedTuple):
    """Whether the words before a colon may name a speaker, and whether they surely name a person."""

    is_possible: bool
    is_certain: bool


def judge_label(words: Words, start: int, end: int) -> Label:
    """ "Dr. Okafor" is certain, "Okafor" possible, and "Update" or "Paris" neither."""
    case, mark, rows, entity, role, part = (
        words.columns[name][start:end] for name in ("case", "mark", "vector", "entity", "role", "part")
    )
    if (case == Case.LOWER).any() or (mark > Mark.DOTTED).any():
        return Label(False, False)
    spelled = words.text(start, end).lower().replace(".", " ").split()
    if not all(map(str.isalpha, spelled)) or words.lexicon.lists.get("headings", frozenset()) & set(spelled):
        return Label(False, False)
    is_only_a_name = word_table(words.lexicon.lang).is_only_a_name[rows]
    is_person = (entity == Entity.PERSON) & (is_only_a_name | (end - start > 1) | (case == Case.NONE))
    is_known = is_person | _is_title(role)
    may_be_name = (case > Case.LOWER) & ((rows == 0) | (is_only_a_name & (entity != Entity.PLACE)))
    is_nominal = np.isin(part, (Part.PROPN, Part.NOUN, Part.ADJ)) & (is_known.any() and end - start > 2)
    is_possible = bool((is_known | may_be_name | is_nominal).all() and (is_known | may_be_name)[-1])
    return Label(is_possible, is_possible and bool((is_known & ((rows > 0) | (case == Case.NONE))).any()))


def _in_capitalised_name(sentences: Sentences, opens: np.ndarray) -> np.ndarray:
    words = sentences.words
    part, role, entity, mark, case = (words.columns[name] for name in ("part", "role", "entity", "mark", "case"))
    capitalised = case >= Case.TITLE
    is_noun = ((part <= Part.PROPN) | (part == Part.ADJ) | (entity > 0)) & ((role == 0) | (role > Role.NEGATION))
    only_opens_sentence = opens[:-1] & (part > 0) & (part != Part.PROPN) & (entity == 0)
    inside = capitalised & ((is_noun & ~only_opens_sentence) | _is_title(role) | (mark == Mark.DOTTED))
    mostly_capitals = (sentences.lengths > HEADLINE_WORDS) & (
        4 * sentences.count(case == Case.LOWER) < sentences.lengths
    )
    is_headline = mostly_capitals & (sentences.count(words.columns["operator"] * capitalised) > 0)
    inside &= ~is_headline[sentences.of_word]

    is_hyphen = (mark == Mark.DASH) & ~words.after_space[:-1] & ~words.after_space[1:]
    # The second half of "Shui-bian", but not of "Okafor-led".
    inside[2:] |= (
        inside[:-2]
        & is_hyphen[1:-1]
        & (case[2:] == Case.LOWER)
        & ((words.columns["vector"][2:] == 0) | (part[2:] == Part.PROPN))
    )
    joins = is_hyphen | (role == Role.NAME_PARTICLE)
    joins[1:] |= (mark[1:] == Mark.STOP) & (words.columns["abbreviation"][:-1] > 0)
    joins[:-1] |= (mark[:-1] == Mark.COMMA) & (role[1:] == Role.NAME_SUFFIX)
    bridges = joins[1:-1] & ~opens[1:-2] & ~opens[2:-1]
    followed = inside.copy()
    followed[1:-1] |= bridges & inside[2:]
    for _ in range(2):  # "van der Berg" has two words to bridge
        inside[1:-1] |= bridges & inside[:-2] & followed[2:]
    return inside


def name_runs(sentences: Sentences) -> np.ndarray:
    """(n, 2) the runs of words that look like a name with its titles. Headlines in title case have none."""
    words = sentences.words
    opens = np.zeros(len(words) + 1, bool)
    opens[sentences.bounds] = True
    if words.lexicon.spaced:
        inside = _in_capitalised_name(sentences, opens)
    else:
        inside = (words.columns["entity"] == Entity.PERSON) | _is_title(words.columns["role"])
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
        if not titles and first == len(roles) - 1 > 0 and words.columns["entity"][end - 2] == Entity.ORGANISATION:
            # Many given names, such as Morgan, are better known as companies.
            first -= int(words.columns["case"][end - 2] == Case.TITLE and not roles[-2])
        # spaCy leaves a dateline joined to the name after it: "N.C.—Maria".
        text = words.text(start + first, end).rpartition("—")[2].lstrip(".- ")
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
