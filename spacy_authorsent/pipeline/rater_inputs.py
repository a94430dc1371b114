"""Docs as the rater's arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, LOWER
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_authorsent.errors import InputError
from spacy_authorsent.jast.tables import offsets_of
from spacy_authorsent.pipeline.markup import plain_view
from spacy_authorsent.pipeline.upstream import is_anothers_view
from spacy_authorsent.rating.settings import LARGEST_RATING
from spacy_authorsent.rating.texts import Reviews, Texts

DOCS_AT_ONCE = 256
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class DocReader(NamedTuple):
    tokenizer: Callable[[str], Doc]
    skip_quoted: bool
    fallback_trait: str | None

    def read(self, docs: Sequence[Doc]) -> tuple[Texts, np.ndarray]:
        """The tokens, without white space or markup, and their (n_tokens, 2) offsets in each `doc.text`."""
        views = [plain_view(doc, self.tokenizer) for doc in docs]
        hashes, spans = [], []
        for doc, view in zip(docs, views, strict=True):
            table = view.doc.to_array([LOWER, IDX, LENGTH, IS_SPACE]).view(np.int64)
            lower, start, length, _ = table[table[:, 3] == 0].T
            offsets = np.array(view.to_source(start, start + length)).T
            # A review that is one long quotation is still the best evidence there is.
            if self.skip_quoted and (own := ~is_anothers_view(doc, offsets[:, 0])).any():
                lower, offsets = lower[own], offsets[own]
            hashes.append(lower)
            spans.append(offsets)
        distinct, first_uses, tokens = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
        starts, stores = offsets_of([len(part) for part in hashes]), [view.doc.vocab.strings for view in views]
        owners = (np.searchsorted(starts, first_uses, "right") - 1).tolist()
        words = (stores[owner][key] for owner, key in zip(owners, distinct.view(np.uint64).tolist(), strict=True))
        types = [word if word.isascii() else word.translate(STRAIGHT_QUOTES) for word in words]
        return Texts(types, tokens.astype(np.int32), starts), np.concatenate(spans)

    def group(self, doc: Doc) -> str | None:
        profile = doc._.profile if self.fallback_trait else None
        return as_name(profile.get(self.fallback_trait, {}).get("label")) if profile else None

    def reviews(self, pairs: Iterable[tuple[Doc, Doc]], *, with_ratings: bool) -> Reviews:
        """From inputs and their references, streamed: no Doc is kept."""
        authors, ratings, items, groups = [], [], [], []

        def parts() -> Iterator[Texts]:
            for batch in minibatch(pairs, DOCS_AT_ONCE):
                for doc, reference in batch:
                    authors.append(as_name(doc._.author) or as_name(reference._.author))
                    items.append(as_name(doc._.item) or as_name(reference._.item))
                    groups.append(self.group(reference) or self.group(doc))
                    ratings.append(gold_rating(reference) if with_ratings else np.nan)
                yield self.read([doc for doc, _ in batch])[0]

        return Reviews(Texts.join(parts()), authors, np.array(ratings, np.float64), items, groups)


def as_name(value: object) -> str | None:
    """An id as text, so that 17 and "17" are one author. Blank and NaN are unknown."""
    return None if value is None or value != value or not str(value).strip() else str(value)


def gold_rating(reference: Doc) -> float:
    """NaN if unrated."""
    rating = reference._.rating
    if rating is not None and (not isinstance(rating, Real) or abs(float(rating)) > LARGEST_RATING):
        raise InputError(f"a rating must be a number no larger than {LARGEST_RATING:g}, not {rating!r}")
    return np.nan if rating is None else float(rating)
