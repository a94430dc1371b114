"""The fullest name of each holder, from the other mentions in its document."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Part, Role
from spacy_authorsent.opinions.holders import Opinion
from spacy_authorsent.opinions.mentions import Name, NameParser, name_runs
from spacy_authorsent.opinions.words import Sentences, Span

# How far back a short form or a pronoun looks, which keeps the cost linear.
NAMESAKES, RECENT_MENTIONS, RECENT_SENTENCES = 16, 24, 8


@dataclass(slots=True, eq=False)
class Referent:
    """Someone or something in a document, under the fullest name seen."""

    name: Name
    gender: int = 0
    title: str = ""


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    referent: Referent


def name_holders(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """Set `name` on every opinion whose holder is a span, or whose speaker is known."""
    if not any(isinstance(opinion.holder, tuple) for opinions in chosen for opinion in opinions):
        return
    runs, parse = name_runs(sentences), NameParser(sentences.words)
    first_runs = runs[:, 0].searchsorted(sentences.words.documents).tolist()
    all_runs = runs.tolist()
    for document, first in enumerate(sentences.documents[:-1]):
        opinions = [opinion for found in chosen[first : sentences.documents[document + 1]] for opinion in found]
        holders = sorted({opinion.holder for opinion in opinions if isinstance(opinion.holder, tuple)})
        if not holders:
            continue
        own_runs = all_runs[first_runs[document] : first_runs[document + 1]]
        resolver = Resolver(sentences, [(start, end, name) for start, end in own_runs if (name := parse(start, end))])
        names = {holder: resolver.resolve(holder) for holder in holders}
        for opinion in opinions:
            if isinstance(holder := (opinion.speaker or opinion).holder, tuple):
                opinion.name = names[holder]
        for opinion in opinions:
            # A quoted "I" or "we" is whoever is being quoted.
            if opinion.parent and isinstance(opinion.holder, tuple) and resolver.is_first_person(opinion.holder):
                opinion.name = opinion.parent.name


def _agree(first: int, second: int) -> bool:
    return not first or not second or first == second


def _fullness(name: Name) -> tuple[int, bool]:
    return sum(map(len, name.parts)), not name.text.isupper()


def _same_given_names(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Initials match the names that they begin, and middle names may be left out."""
    pairs = zip(first[:-1], second[:-1], strict=False)
    return all(one == other or (min(len(one), len(other)) == 1 and one[0] == other[0]) for one, other in pairs)


class Resolver:
    """One document's referents. Holders must be resolved in text order."""

    def __init__(self, sentences: Sentences, names: list[tuple[int, int, Name]]) -> None:
        self._sentences, self._columns = sentences, sentences.words.columns
        self._namesakes: dict[tuple[str, str], list[Referent]] = defaultdict(list)
        self._aliases: dict[str, list[Referent]] = defaultdict(list)
        self._descriptions: dict[str, Referent] = {}
        self._last_seen: dict[Referent, int] = {}
        # Full names first: a short form may come before the name that it stands for.
        full = [self._add(name) if len(name.parts) > 1 else None for _, _, name in names]
        self._mentions = []
        for (start, end, name), referent in zip(names, full, strict=True):
            referent = referent or self._find_short(name)
            referent.gender, referent.title = referent.gender or name.gender, name.title or referent.title
            self._last_seen[referent] = start
            self._mentions.append(Mention(start, end, referent))
        self._starts = [mention.start for mention in self._mentions]
        self._speakers: list[Mention] = []

    def _add(self, name: Name) -> Referent:
        surname = name.parts[-1] if name.is_person else " ".join(name.parts)
        namesakes = self._namesakes[surname, name.suffix]
        for referent in namesakes[-NAMESAKES:]:
            if _agree(referent.gender, name.gender) and _same_given_names(referent.name.parts, name.parts):
                if _fullness(name) > _fullness(referent.name):
                    referent.name = name
                return referent
        namesakes.append(referent := Referent(name, name.gender))
        if len(name.parts) > 1:
            initials = "".join(part[0] for part in name.parts)
            for alias in (name.parts[0],) if name.is_person else (initials,):
                self._aliases[alias].append(referent)
        return referent

    def _find_short(self, name: Name) -> Referent:
        """The last-mentioned bearer of a surname, else of a first name or an acronym. "Jr." must match."""
        word = name.parts[0]
        aliases = [] if name.suffix or name.gender else self._aliases.get(word.replace(".", ""), [])
        if not name.text.isupper():
            aliases = [referent for referent in aliases[-NAMESAKES:] if referent.name.is_person]
        for referents in (self._namesakes.get((word, name.suffix), []), aliases):
            if matches := [referent for referent in referents[-NAMESAKES:] if _agree(referent.gender, name.gender)]:
                latest = max(matches, key=lambda referent: self._last_seen.get(referent, -1))
                if latest.name.parts == name.parts and _fullness(name) > _fullness(latest.name):
                    latest.name = name
                return latest
        return self._add(name)

    def is_first_person(self, holder: Span) -> bool:
        return holder[1] - holder[0] == 1 and self._columns["role"][holder[0]] in (Role.I, Role.WE)

    def resolve(self, holder: Span) -> str | None:
        """None for a pronoun that nothing fits; the holder's own words if it is a description."""
        start, end = holder
        role = int(self._columns["role"][start])
        if end - start == 1 and Role.I <= role <= Role.WHO:
            referent = self._antecedent(start, role)
        else:
            referent = self._named(start, end) or self._described(start, end)
        if referent is None:
            return None
        self._speakers.append(Mention(start, end, referent))
        name = referent.name
        if len(name.parts) == 1 and name.gender and len(self._namesakes[name.parts[0], name.suffix]) > 1:
            # Only the title tells Mr. Okafor from Mrs. Okafor.
            return f"{name.title.capitalize()} {name.text}".strip()
        return name.text

    def _named(self, start: int, end: int) -> Referent | None:
        """The name that heads the holder: not the one in "an aide to Okafor" or "Okafor's aide"."""
        marks, parts = self._columns["mark"], self._columns["part"]
        inside = self._mentions[max(bisect_right(self._starts, start) - 1, 0) : bisect_left(self._starts, end)]
        heads = []
        for mention in inside:
            if mention.end <= start:
                continue
            before = range(start, mention.start)
            phrase_start = next((word + 1 for word in reversed(before) if marks[word] == Mark.COMMA), start)
            ends_phrase = mention.end >= end or Mark.OTHER <= marks[mention.end] <= Mark.DASH
            ends_phrase = ends_phrase or (
                mention.referent.name.is_person and parts[mention.end] in (Part.ADP, Part.PRON)
            )
            is_titled = (
                mention.referent.name.is_person
                and mention.start > start
                and self._columns["role"][mention.start - 1] == Role.TITLE
            )
            leading = parts[phrase_start : mention.start].tolist()
            if ends_phrase and (is_titled or not {Part.ADP, Part.PART, Part.CCONJ, Part.VERB} & set(leading)):
                heads.append((phrase_start == start, mention.referent))
        people = [referent for _, referent in heads if referent.name.is_person]
        return people[0] if people else next((referent for is_first, referent in heads if is_first), None)

    def _described(self, start: int, end: int) -> Referent:
        """ "The mayor" is the last speaker or name with that noun; any other description stands for itself."""
        words = self._sentences.words
        text, role, lists = words.text(start, end), self._columns["role"][end - 1], words.lexicon.lists
        description = text.lower().split()
        noun = description[-1]
        if len(description) == 2 and description[0] in lists.get("definite", ()):
            for mention in reversed(self._speakers[-RECENT_MENTIONS:] + self._recent(start)):
                referent = mention.referent
                if noun == referent.title or (noun == referent.name.parts[-1] and not referent.name.is_person):
                    return referent
        is_person = role == Role.TITLE or noun in lists.get("one_person", ())
        referent = Referent(Name(text, (noun,), bool(is_person)), title=noun if is_person else "")
        return self._descriptions.setdefault(text.lower(), referent)

    def _recent(self, word: int) -> list[Mention]:
        stop = bisect_left(self._starts, word)
        return self._mentions[max(stop - RECENT_MENTIONS, 0) : stop]

    def _antecedent(self, word: int, role: int) -> Referent | None:
        """A pronoun means the last fitting speaker or subject; failing those, anyone fitting who was mentioned."""
        sentences, recent = self._sentences, self._recent(word)
        if role == Role.WHO:
            return recent[-1].referent if recent and word - recent[-1].end <= 1 else None
        if role < Role.HE:
            return None
        here = sentences.of_word[word]
        if role not in (Role.HE, Role.SHE):
            return self._last_group(here, plural=role == Role.THEY)
        subjects = [m for m in recent if m.start - sentences.bounds[sentences.of_word[m.start]] <= 1]
        prominent = sorted(self._speakers[-RECENT_MENTIONS:] + subjects, key=lambda mention: mention.start)
        for mentions in (prominent, recent):
            for mention in reversed(mentions):
                referent = mention.referent
                if here - sentences.of_word[mention.start] > RECENT_SENTENCES:
                    break
                is_in_view = sentences.quotations[word] or not sentences.quotations[mention.start]
                if referent.name.is_person and is_in_view and _agree(referent.gender, role):
                    referent.gender = role
                    return referent
        return None

    def _last_group(self, sentence: int, *, plural: bool) -> Referent | None:
        """ "They" or "it" is the holder just before, if that is no person and agrees in number."""
        if not self._speakers or sentence - self._sentences.of_word[self._speakers[-1].start] > 1:
            return None
        name = (referent := self._speakers[-1].referent).name
        is_plural = name.parts[-1].endswith(tuple(self._sentences.words.lexicon.lists.get("plural_endings", ())))
        return (
            referent
            if not name.is_person and (is_plural or not plural) and (plural or not is_plural or name.text.istitle())
            else None
        )
