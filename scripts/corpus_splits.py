"""Seeded splits of converted corpora."""

import random
from collections import defaultdict
from itertools import accumulate, pairwise
from typing import Any

Rows = list[dict[str, Any]]
Splits = dict[str, Rows]
N_FOLDS = 5


def split_ratings(rows: Rows, min_reviews: int = 1) -> Splits:
    """Deal each author's distinct texts into folds; fold 0 is `test`. Authors with too few are `newcomers`."""
    by_author: defaultdict[str | None, Rows] = defaultdict(list)
    for row in {row["text"]: row for row in reversed(rows)}.values():
        by_author[row["author"]].append(row)
    shuffler = random.Random(0)
    dealt: Rows = []
    newcomers: Rows = []
    for author, reviews in by_author.items():
        enough = author is not None and len(reviews) >= min_reviews
        (dealt if enough else newcomers).extend(shuffler.sample(reviews, len(reviews)))
    folded = [row | {"fold": place % N_FOLDS} for place, row in enumerate(dealt)]
    shuffler.shuffle(folded)
    splits = {"train": [row for row in folded if row["fold"]], "test": [row for row in folded if not row["fold"]]}
    return splits | ({"newcomers": newcomers} if newcomers else {})


def split_by_field(rows: Rows, field: str, shares: dict[str, float]) -> Splits:
    """Give each split its share of the field's values, such as documents or authors, with all their rows."""
    values = sorted({row[field] for row in rows})
    random.Random(0).shuffle(values)
    cuts = [round(share * len(values)) for share in accumulate(shares.values(), initial=0.0)]
    chosen = {split: set(values[start:end]) for split, (start, end) in zip(shares, pairwise(cuts), strict=True)}
    return {split: [row for row in rows if row[field] in own] for split, own in chosen.items()}


def drop_seen(splits: Splits) -> Splits:
    """Drop the sentences that an earlier split has, since news agencies' text is reprinted."""
    seen: set[str] = set()
    kept = {}
    for split, rows in splits.items():
        kept[split] = [row for row in rows if row["text"] not in seen]
        seen.update(row["text"] for row in rows)
    return kept
