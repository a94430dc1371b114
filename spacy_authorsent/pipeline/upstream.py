"""Using what earlier components found."""

from collections.abc import Iterable, Iterator
from itertools import takewhile, tee

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example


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


def is_quoted(doc: Doc, offsets: np.ndarray) -> np.ndarray:
    """Whether each character offset of `doc.text` lies in a quoted range."""
    return np.searchsorted(np.ravel(quoted_ranges(doc)), offsets, "right") % 2 == 1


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
