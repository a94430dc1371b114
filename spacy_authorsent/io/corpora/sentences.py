"""Moving annotations from a document's offsets to a sentence's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import itemgetter

Range = tuple[int, int]
_WORD = re.compile(r"\S+")


class Sentence:
    """`document[start:end]`, with each run of whitespace as one space."""

    def __init__(self, document: str, start: int, end: int) -> None:
        self._words = [word.span() for word in _WORD.finditer(document, start, end)]
        self.text = " ".join(document[first:last] for first, last in self._words)
        self._starts = [0, *accumulate(last - first + 1 for first, last in self._words)]

    def place(self, ranges: Iterable[Range]) -> list[list[int]]:
        """What the sentence has of each range, in order and without spaces at its ends."""
        placed = []
        for start, end in sorted(ranges):
            if words := overlapping(self._words, [(start, end)]):
                first, last = words[0], words[-1]
                late, early = max(0, start - self._words[first][0]), max(0, self._words[last][1] - end)
                placed.append([self._starts[first] + late, self._starts[last + 1] - 1 - early])
        return placed


def overlapping(bounds: list[Range], ranges: Iterable[Range]) -> list[int]:
    """Which of the sorted, disjoint `bounds` any of the ranges reaches into."""
    found: set[int] = set()
    for start, end in ranges:
        if start < end:
            found.update(
                range(bisect_right(bounds, start, key=itemgetter(1)), bisect_left(bounds, end, key=itemgetter(0)))
            )
    return sorted(found)
