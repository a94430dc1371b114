"""Reading a labelled file whole, with the checks that need more than one row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.rows import Row, Source, Survey, labelled_row

# A rating further than this, and than the others' whole range, from the rest is taken for a slip.
STRAY_RATING_GAP = 4
STRAY_RATING_SHARE = 0.01


class Labels(NamedTuple):
    """Which labels to read. `scale` is the lowest and highest rating, if known."""

    traits: Sequence[str] = ()
    ratings: bool = True
    scale: tuple[float, float] | None = None


def read_labelled(source: Source, labels: Labels) -> Iterator[Row]:
    """Checked rows. The checks on the file as a whole raise after the last one."""
    survey = Survey()
    spellings: dict[tuple[str, str], str] = {}
    ratings = _RatingCheck(labels.scale)
    for record in source.records():
        row = labelled_row(record, source.columns, labels.traits, ratings=labels.ratings)
        ratings.add(row["rating"], row.pop("rating_top"), record.place)
        for trait in labels.traits:
            if row[trait] is not None:
                row[trait] = spellings.setdefault((trait, row[trait].casefold()), row[trait])
        survey.add(record)
        yield row
    survey.require(source)
    ratings.finish()


class _RatingCheck:
    def __init__(self, scale: tuple[float, float] | None) -> None:
        self.scale = scale
        self.top: float | None = None
        self.counts: Counter[float] = Counter()
        self.places: dict[float, str] = {}

    def add(self, rating: float | None, top: float | None, place: str) -> None:
        if rating is None:
            return
        if self.scale and not self.scale[0] <= rating <= self.scale[1]:
            low, high = self.scale
            raise InputError(f"{place}: the rating {rating:g} is off the scale, {low:g} to {high:g}")
        if top is not None and self.top not in (None, top):
            raise InputError(f"{place}: this rating is out of {top:g}, but earlier ones are out of {self.top:g}")
        self.top = top or self.top
        self.counts[rating] += 1
        self.places.setdefault(rating, place)

    def finish(self) -> None:
        ordered = sorted(self.counts)
        if self.top is not None and ordered[-1] > self.top:
            raise InputError(f"{self.places[ordered[-1]]}: the rating {ordered[-1]:g} is not out of {self.top:g}")
        if self.scale is not None or len(ordered) < 3:
            return
        few = max(1, STRAY_RATING_SHARE * self.counts.total())
        for inward in (ordered, ordered[::-1]):
            outside = 0
            for stray, nearest in pairwise(inward[:-1]):
                outside += self.counts[stray]
                if outside > few:
                    break
                if abs(stray - nearest) > max(STRAY_RATING_GAP, abs(inward[-1] - nearest)):
                    low, high = sorted((nearest, inward[-1]))
                    raise InputError(
                        f"{self.places[stray]}: the rating {stray:g} is off the scale of the others, "
                        f"{low:g} to {high:g}. Correct it, or state the scale with --scale LOW HIGH"
                    )
