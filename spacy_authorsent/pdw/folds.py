"""Splits that never put an author on both sides."""

from collections.abc import Sequence

import numpy as np

from spacy_authorsent.pdw.views import digest

MAX_FOLDS = 10


def deal_folds(authors: Sequence[str], groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each document's fold, or -1 where its group is -1 (no label).

    Authors are dealt out one group after another, so every fold has nearly the same mix of groups. The
    order of the documents makes no difference.
    """
    author_groups: dict[str, int] = {}
    for author, group in zip(authors, groups.tolist(), strict=True):
        if group >= 0:
            author_groups[author] = min(group, author_groups.get(author, group))
    shuffled = sorted(author_groups, key=lambda author: (author_groups[author], digest(f"{seed} {author}")))
    author_folds = {author: place % n_folds for place, author in enumerate(shuffled)}
    return np.where(groups >= 0, [author_folds.get(author, -1) for author in authors], -1)
