"""The paper's recovery of names that segmentation cut short (section 3.4)."""

from collections import defaultdict
from itertools import pairwise

from spacy_authorsent.opinions.holders import Opinion
from spacy_authorsent.opinions.words import Sentences, Span

# A string that occurs once ties with every extension of itself.
MIN_OCCURRENCES = 2
MAX_EXTENSION = 4


def recover_names(sentences: Sentences, chosen: list[list[Opinion]]) -> None:
    """Widen each holder by the words that stand beside it every time it occurs in its document.

    Punctuation, operators and listed words never join, or a name always followed by "said" would take it in.
    """
    columns = sentences.words.columns
    types = sentences.words.types.tolist()
    can_join = ((columns["mark"] == 0) & (columns["operator"] == 0) & (columns["role"] == 0)).tolist()
    for first, stop in pairwise(sentences.documents):
        places = defaultdict(list)
        extent = range(*sentences.bounds[[first, stop]])
        for word in extent:
            places[types[word]].append(word)
        widenings: dict[tuple[int, ...], Span] = {}
        for opinion in (opinion for opinions in chosen[first:stop] for opinion in opinions):
            if isinstance(opinion.holder, tuple):
                start, end = opinion.holder
                name = types[start:end]
                if tuple(name) not in widenings:
                    _, rarest = min((len(places[kind]), index) for index, kind in enumerate(name))
                    starts = [word - rarest for word in places[name[rarest]] if word - rarest >= extent.start]
                    starts = [word for word in starts if types[word : min(word + len(name), extent.stop)] == name]
                    widenings[tuple(name)] = (
                        _shared_words(sentences, types, can_join, starts, -1),
                        _shared_words(sentences, types, can_join, [word + len(name) - 1 for word in starts], 1),
                    )
                before, after = widenings[tuple(name)]
                opinion.holder = start - before, end + after


def _shared_words(sentences: Sentences, types: list[int], can_join: list[bool], edges: list[int], step: int) -> int:
    """How many words in one direction are the same beside every one of `edges`."""
    if len(edges) < MIN_OCCURRENCES:
        return 0
    extents = [range(*sentences.extent(sentences.of_word[edge])) for edge in edges]
    for count in range(MAX_EXTENSION):
        beside = [edge + step * (count + 1) for edge in edges]
        for word, extent in zip(beside, extents, strict=True):
            if word not in extent or not can_join[word] or types[word] != types[beside[0]]:
                return count
    return MAX_EXTENSION
