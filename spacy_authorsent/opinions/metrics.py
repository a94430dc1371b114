"""Scores for holders and for the other fields of opinion records. Each row is one unit."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy_authorsent.lang.words import Part
from spacy_authorsent.opinions.gold import Record, plain_polarity
from spacy_authorsent.opinions.mentions import TITLES
from spacy_authorsent.opinions.words import Span, Words

Rows = Sequence[list[Record]]
ERROR_TYPES = ("unrelated", "one_extra_word", "title_only", "modifier_only", "extra_words", "incomplete")


def f_score(gold: set[Any], predicted: set[Any]) -> float | None:
    return 2 * len(gold & predicted) / (len(gold) + len(predicted)) if gold else None


def _mean(hits: Iterable[bool]) -> float | None:
    counts = Counter(hits)
    return counts[True] / counts.total() if counts else None


def named_holders(records: list[Record]) -> list[Any]:
    """Each holder as "author" or (start, end), in order, without the implicit ones."""
    holders = [record["holder"] for record in records]
    return [holder if holder == "author" else tuple(holder) for holder in holders if holder != "implicit"]


def holder_scores(gold_rows: Rows, predicted_rows: Rows) -> dict[str, float | None]:
    """`holder_accuracy` is the paper's set F-score, in which no answer counts as the author."""
    gold, predicted = (list(map(named_holders, rows)) for rows in (gold_rows, predicted_rows))
    answers = {row: predicted[row] or ["author"] for row, holders in enumerate(gold) if holders}

    def spans(rows: list[list[Any]]) -> set[Any]:
        return {(row, holder) for row, holders in enumerate(rows) for holder in holders if holder != "author"}

    def by_author(rows: Iterable[tuple[int, list[Any]]]) -> set[int]:
        return {row for row, holders in rows if "author" in holders}

    return {
        "holder_span_f": f_score(spans(gold), spans(predicted)),
        "holder_accuracy": _mean(holders[0] in gold[row] for row, holders in answers.items()),
        "author_f": f_score(by_author(enumerate(gold)), by_author(enumerate(predicted))),
        "author_given_f": f_score(by_author(enumerate(gold)), by_author(answers.items())),
        "opinion_f": f_score(
            *({row for row, found in enumerate(rows) if found} for rows in (gold_rows, predicted_rows))
        ),
    }


def field_scores(gold_rows: Rows, predicted_rows: Rows) -> dict[str, float | None]:
    """Exact and character-overlap F-scores of each span field, nesting, and polarity where expressions overlap."""
    scores = {}
    for name in ("expression", "statement", "target"):
        gold, predicted = (
            {(row, *span) for row, records in enumerate(rows) for record in records for span in record.get(name) or ()}
            for rows in (gold_rows, predicted_rows)
        )
        scores[f"{name}_f"] = f_score(gold, predicted)
        scores[f"{name}_overlap_f"] = _overlap_f(gold, predicted)
    scores["parent_f"] = f_score(*(_per_row(_nestings, rows) for rows in (gold_rows, predicted_rows)))
    scores["polarity_accuracy"] = _mean(
        plain_polarity(gold["polarity"]) == match["polarity"]
        for golds, guesses in zip(gold_rows, predicted_rows, strict=True)
        for gold in golds
        if gold.get("polarity")
        and (match := next((guess for guess in guesses if _share_expression(gold, guess)), None))
    )
    return scores


def _overlap_f(gold: set[tuple[int, ...]], predicted: set[tuple[int, ...]]) -> float | None:
    if not gold:
        return None
    masks: list[dict[int, int]] = [{}, {}]
    for mask, spans in zip(masks, (gold, predicted), strict=True):
        for row, start, end in spans:
            mask[row] = mask.get(row, 0) | ((1 << end) - (1 << start))
    shared = sum((bits & masks[1].get(row, 0)).bit_count() for row, bits in masks[0].items())
    return 2 * shared / max(sum(bits.bit_count() for mask in masks for bits in mask.values()), 1)


def _per_row(find: Callable[[list[Record]], Iterable[Any]], rows: Rows) -> set[Any]:
    return {(row, found) for row, records in enumerate(rows) for found in find(records)}


def _nestings(records: list[Record]) -> Iterable[tuple[Any, Any]]:
    """Pairs of a holder span and the span that quotes it, from `parent` or from MPQA's source chains."""
    by_source = {record["source"]: record for record in records if record.get("source")}
    for record in records:
        parent = by_source.get((record.get("source") or "").rpartition(",")[0])
        if record.get("parent") is not None:
            parent = records[record["parent"]]
        if parent and not isinstance(record["holder"], str) and not isinstance(parent["holder"], str):
            yield tuple(record["holder"]), tuple(parent["holder"])


def _share_expression(gold: Record, guess: Record) -> bool:
    return any(a < d and c < b for a, b in gold.get("expression") or () for c, d in guess["expression"])


def error_type(proposed: Span, correct: Span, words: Words) -> str:
    """Which of section 4.4's six errors a wrong holder is."""
    (start, end), (correct_start, correct_end) = proposed, correct
    if end <= correct_start or correct_end <= start:
        return "unrelated"
    if start <= correct_start and correct_end <= end:
        return "one_extra_word" if end - start == correct_end - correct_start + 1 else "extra_words"
    if start == correct_start and words.columns["role"][end - 1] in TITLES:
        return "title_only"
    if start == correct_start and words.columns["part"][end - 1] not in (Part.NOUN, Part.PROPN):
        return "modifier_only"
    return "incomplete"
