"""Using what earlier components found."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile, tee

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_authorsent.lang.agreement import is_adopted
from spacy_authorsent.pipeline.text import doc_text


def quoted_ranges(doc: Doc) -> list[tuple[int, int]]:
    """Sorted, disjoint character ranges that someone other than the writer is quoted as saying."""
    statements = sorted(
        (start, end)
        for opinion in doc._.opinions or ()
        if opinion["holder"] != "author"
        for start, end in opinion.get("statement") or ()
    )
    merged: list[tuple[int, int]] = []
    for start, end in statements:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def is_anothers_view(doc: Doc, offsets: np.ndarray) -> np.ndarray:
    """Whether each character offset of `doc.text` lies in a quoted range that the writer does not adopt."""
    ranges = quoted_ranges(doc)
    own = text_around(doc_text(doc), ranges) if ranges else []
    kept = [quoted for quoted, sides in zip(ranges, pairwise(own), strict=True) if not is_adopted(*sides)]
    return np.searchsorted(np.ravel(kept), offsets, "right") % 2 == 1


def text_around(text: str, ranges: list[tuple[int, int]]) -> list[str]:
    """The pieces before, between and after the ranges."""
    cuts = [0, *(offset for edges in ranges for offset in edges), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def training_inputs(
    examples: Iterable[Example], nlp: Language | None, name: str, *, annotate: bool
) -> Iterator[tuple[Doc, Doc]]:
    """Each example's input and reference. With `annotate`, the input is a copy that the components before
    `name` have seen, frozen ones included: spaCy runs none of them during `initialize`.
    """
    for_inputs, for_references = tee(examples)
    docs: Iterable[Doc] = (example.predicted for example in for_inputs)
    if annotate and nlp is not None:
        docs = (doc.copy() for doc in docs)
        for _, component in takewhile(lambda entry: entry[0] != name, nlp.components):
            docs = component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)
    return zip(docs, (example.reference for example in for_references), strict=True)
