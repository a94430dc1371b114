"""Reading through the HTML tags and entities that review exports carry."""

import html
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_authorsent.pipeline.text import doc_text

BLOCK_TAGS = "br|p|div|li|ul|ol|hr|h[1-6]|blockquote|table|tbody|thead|tr|td|th|pre|html|body"
INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|img|input|small|big|sub|sup|code|strike|cite|q|wbr"
# Only known tags with name=value attributes count, so "<sarcasm>" and "x <a and b> y" stay words.
ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*/?"""
MARKUP = re.compile(
    rf"</?(?:(?P<block>{BLOCK_TAGS})|{INLINE_TAGS}){ATTRIBUTES}>"
    r"|(?P<entity>&(?:amp;)?(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});)",
    re.IGNORECASE,
)


class PlainView(NamedTuple):
    """A Doc without markup. Its character i came from `starts[i]:ends[i]` of the source text.

    The methods take ints or arrays. Without markup, `doc` is the source Doc and offsets are unchanged.
    """

    doc: Doc
    starts: np.ndarray | None = None
    ends: np.ndarray | None = None

    def to_source(self, start: Any, end: Any) -> tuple[Any, Any]:
        """Offsets in the source text of a non-empty range of the plain one."""
        if self.starts is None or self.ends is None:
            return start, end
        return _like(start, self.starts[start]), _like(end, self.ends[end - 1])

    def from_source(self, start: Any, end: Any) -> tuple[Any, Any]:
        if self.starts is None or self.ends is None:
            return start, end
        return _like(start, self.ends.searchsorted(start, "right")), _like(end, self.starts.searchsorted(end))


def _like(given: Any, found: Any) -> Any:
    return found if isinstance(given, np.ndarray) else int(found)


def plain_view(doc: Doc, tokenizer: Callable[[str], Doc]) -> PlainView:
    text = doc_text(doc)
    plain, starts, ends = strip_markup(text)
    return PlainView(doc) if starts is None else PlainView(tokenizer(plain), starts, ends)


def strip_markup(text: str) -> tuple[str, np.ndarray | None, np.ndarray | None]:
    """The plain text, and each of its characters' start and end in `text` (None if nothing changed)."""
    if "<" not in text and "&" not in text:
        return text, None, None
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def keep(start: int, end: int) -> None:
        pieces.append(text[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    done = 0
    for match in MARKUP.finditer(text):
        meaning = _meaning(match)
        if meaning != match[0]:
            keep(done, match.start())
            pieces.append(meaning)
            starts.extend([match.start()] * len(meaning))
            ends.extend([match.end()] * len(meaning))
            done = match.end()
    if not done:
        return text, None, None
    keep(done, len(text))
    return "".join(pieces), np.array(starts, np.int64), np.array(ends, np.int64)


def _meaning(match: re.Match[str]) -> str:
    if match["entity"]:
        # Exports often escape twice: "&amp;quot;".
        character = html.unescape(html.unescape(match[0])).replace("\xa0", " ")
        # An unknown name that begins like a known one ("&notes;") is only partly resolved.
        return character if len(character) <= 2 else match[0]
    return "\n" if match["block"] else ""
