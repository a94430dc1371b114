"""The Doc, Span and Token extensions.

Results live on the Doc as plain data keyed by character offsets, so they survive a DocBin, re-splitting
and merging, and no getter belongs to one model.
"""

from bisect import bisect_left, bisect_right
from functools import partial
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

DOC_DEFAULTS: dict[str, Any] = {
    "author": None,
    "item": None,
    "author_labelled": True,
    "author_known": None,
    "rating": None,
    "expected_rating": None,
    "rating_evidence": None,
}
DOC_COLLECTIONS = (
    "rating_probs",
    "aspects",
    "opinions",
    "profile",
    # [[start_char, end_char, P(author's opinion), ...], ...] in text order; behind Span.author_opinion.
    "sentence_opinions",
    # [start_chars, topics, sentiments] of the topical tokens, in text order; behind the Token extensions.
    "token_topics",
)


def register_extensions() -> None:
    """Add our extensions, leaving any of the same name that the user already has."""
    wanted: list[tuple[Any, str, dict[str, Any]]] = [
        *((Doc, name, {"default": default}) for name, default in DOC_DEFAULTS.items()),
        *((Doc, name, {"getter": partial(_get, name), "setter": partial(_set, name)}) for name in DOC_COLLECTIONS),
        (Span, "author_opinion", {"getter": _author_opinion}),
        (Token, "topic", {"getter": partial(_token_topic, 1)}),
        (Token, "topic_sentiment", {"getter": partial(_token_topic, 2)}),
    ]
    for owner, name, options in wanted:
        if not owner.has_extension(name):
            owner.set_extension(name, **options)


def as_lists(value: Any) -> Any:
    """Undo a DocBin's turning of lists into tuples. Lists are left alone, so edits in place stay."""
    if isinstance(value, tuple):
        return [as_lists(item) for item in value]
    if isinstance(value, dict):
        value.update({key: as_lists(item) for key, item in value.items()})
    return value


def _key(name: str) -> Any:
    """Where spaCy itself would keep this extension's value."""
    return ("._.", name, None, None)


def _get(name: str, doc: Doc) -> Any:
    value = as_lists(doc.user_data.get(_key(name)))
    if value is not None:
        _set(name, doc, value)
    return value


def _set(name: str, doc: Doc, value: Any) -> None:
    doc.user_data[_key(name)] = value


def _author_opinion(span: Span) -> float | None:
    """The highest probability among the scored sentences that the span overlaps."""
    sentences = span.doc._.sentence_opinions
    if sentences is None:
        return None
    first = bisect_right(sentences, span.start_char, key=itemgetter(1))
    last = bisect_left(sentences, span.end_char, key=itemgetter(0))
    scores = [sentence[2] for sentence in sentences[first:last]]
    # A model trained without author labels leaves None.
    return None if None in scores else max(scores, default=0.0)


def _token_topic(column: int, token: Token) -> Any:
    columns = token.doc._.token_topics
    if not columns:
        return None
    starts = columns[0]
    index = bisect_left(starts, token.idx)
    if index == len(starts) or starts[index] >= token.idx + len(token):
        return None
    return columns[column][index]
