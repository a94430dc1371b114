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
                if len("".join(name.parts)) > len("".join(referent.name.parts)):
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
                return max(matches, key=lambda referent: self._last_seen.get(referent, -1))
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
        return referent.name.text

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
            if ends_phrase and (is_titled or not {Part.ADP, Part.CCONJ, Part.VERB} & set(leading)):
                heads.append((phrase_start == start, mention.referent))
        people = [referent for _, referent in heads if referent.name.is_person]
        return people[0] if people else next((referent for is_first, referent in heads if is_first), None)

    def _described(self, start: int, end: int) -> Referent:
        """ "The mayor" is the last person who had that title; any other description stands for itself."""
        text = self._sentences.words.text(start, end)
        *determiner, noun = text.lower().split()
        role, lists = self._columns["role"][end - 1], self._sentences.words.lexicon.lists
        if role == Role.TITLE and end - start == 2 and determiner and determiner[0] in lists.get("definite", ()):
            for mention in reversed(self._recent(start)):
                if mention.referent.title == noun:
                    return mention.referent
        is_person = role == Role.TITLE or (role == Role.PEOPLE and noun in lists.get("one_person", ()))
        return Referent(Name(text, (noun,), bool(is_person)))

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
        wants_person = role in (Role.HE, Role.SHE)
        here, is_quoted = sentences.of_word[word], sentences.quotations[word]
        subjects = [m for m in recent if m.start - sentences.bounds[sentences.of_word[m.start]] <= 1]
        prominent = sorted(self._speakers[-RECENT_MENTIONS:] + subjects, key=lambda mention: mention.start)
        for mentions in (prominent, recent) if wants_person else (prominent,):
            for mention in reversed(mentions):
                referent = mention.referent
                if here - sentences.of_word[mention.start] > (RECENT_SENTENCES if wants_person else 1):
                    break
                if referent.name.is_person != wants_person or (sentences.quotations[mention.start] and not is_quoted):
                    continue
                if not wants_person:
                    return referent
                if _agree(referent.gender, role):
                    referent.gender = role
                    return referent
        return None
