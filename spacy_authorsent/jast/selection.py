"""Choosing the numbers of topics and classes by held-out perplexity (the paper's section 4.2)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy_authorsent.errors import InputError, SettingError
from spacy_authorsent.jast.estimator import JAST, Authors, TokenLists

HELD_OUT_EVERY = 5


class Choice(NamedTuple):
    n_topics: int
    n_classes: int
    perplexities: dict[tuple[int, int], float]  # By (n_topics, n_classes), for all that were tried.


def choose_sizes(
    token_lists: TokenLists,
    authors: Authors = None,
    ratings: Sequence[float | None] | None = None,
    *,
    n_topics: Sequence[int] = (10, 25, 50, 100),
    n_classes: Sequence[int] = (5, 10, 15, 20),
    **settings: Any,
) -> Choice:
    """Vary one with the other fixed, holding out every fifth review. `settings` go to `JAST`."""
    if not (n_topics and n_classes):
        raise SettingError("n_topics and n_classes must each list a size to try")
    if len(token_lists) < HELD_OUT_EVERY:
        raise InputError(f"choosing sizes needs at least {HELD_OUT_EVERY} reviews")
    columns = (token_lists, authors, ratings)
    train: list[Any] = [
        None if c is None else [value for n, value in enumerate(c) if n % HELD_OUT_EVERY] for c in columns
    ]
    held_out = token_lists[::HELD_OUT_EVERY], None if authors is None else authors[::HELD_OUT_EVERY]
    perplexities: dict[tuple[int, int], float] = {}

    def perplexity(sizes: tuple[int, int]) -> float:
        if sizes not in perplexities:
            model = JAST(n_topics=sizes[0], n_classes=sizes[1], **settings)
            perplexities[sizes] = model.fit(*train).perplexity(*held_out)
        return perplexities[sizes]

    topics, _ = min(((size, n_classes[len(n_classes) // 2]) for size in n_topics), key=perplexity)
    return Choice(*min(((topics, size) for size in n_classes), key=perplexity), perplexities)
