"""Sentences that show each aspect being praised and criticised."""

import heapq
import re
from collections.abc import Iterable

from spacy.tokens import Doc

from spacy_authorsent.pipeline.markup import strip_markup

N_EXAMPLES = 3
CONTEXT_CHARACTERS = 110
SENTENCE_END = re.compile(r"[.!?]+\s+|[。！？\n]+")
EXAMPLE_KEYS = ("positive_examples", "negative_examples")


def clearest_examples(docs: Iterable[Doc], n_topics: int) -> list[dict[str, list[str]]]:
    """For each topic, from rated Docs, the sentences on which JAST and the head agree most strongly."""
    heaps: list[dict[str, list[tuple[float, str]]]] = [{key: [] for key in EXAMPLE_KEYS} for _ in range(n_topics)]
    for doc in docs:
        for aspect in doc._.aspects:
            strength = aspect["sentiment"] * aspect["contribution"]
            if strength > 0:
                heap = heaps[aspect["topic"]][EXAMPLE_KEYS[aspect["sentiment"] < 0]]
                _offer(heap, strength, doc, aspect["evidence"][0])
    return [{key: [text for _, text in sorted(heap, reverse=True)] for key, heap in row.items()} for row in heaps]


def _offer(heap: list[tuple[float, str]], strength: float, doc: Doc, span: list[int]) -> None:
    if len(heap) < N_EXAMPLES or strength > heap[0][0]:
        snippet = _sentence_around(doc.text, *span)
        if all(snippet != text for _, text in heap):
            (heapq.heappush if len(heap) < N_EXAMPLES else heapq.heappushpop)(heap, (strength, snippet))


def _sentence_around(text: str, start: int, end: int) -> str:
    first, last = max(start - CONTEXT_CHARACTERS, 0), end + CONTEXT_CHARACTERS
    *earlier, before = SENTENCE_END.split(text[first:start])
    if first and not earlier:
        before = "… " + before.split(" ", 1)[-1]
    if closing := SENTENCE_END.search(text, end, last):
        after = text[end : closing.end()]
    else:
        after = text[end:last].rsplit(" ", 1)[0] + " …" if last < len(text) else text[end:]
    return " ".join(strip_markup(before + text[start:end][:CONTEXT_CHARACTERS] + after)[0].split())
