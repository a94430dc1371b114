"""Proxy and model labels for the bundled opinion pipeline.

No corpus that may ship marks the writer's own opinions in news, or attributions inside a quotation, or any
in reviews. Word lists stand in for the first, and a tagger trained on PolNeAR labels the other two.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Operator, Part, Role, Sentiment, get_lexicon
from spacy_authorsent.opinions.gold import Record
from spacy_authorsent.opinions.records import word_valence
from spacy_authorsent.opinions.words import Sentences
from spacy_authorsent.pipeline.word_batch import WordBatch

Row = dict[str, Any]

SURE = 0.5
OPENING = re.compile('(that )?[“"]?')
# An article with attributions in fewer of its sentences than this is taken to be a column.
COLUMN_SHARE = 0.5
SPAN_FIELDS = ("expression", "statement")


def read(nlp: Language, texts: Sequence[str]) -> WordBatch:
    return WordBatch(map(nlp.make_doc, texts), get_lexicon("en"))


def split_reviews(nlp: Language, reviews: Sequence[Row]) -> list[Row]:
    plain = [review["text"] for review in reviews if not {"<", "&"} & set(review["text"])]
    batch = read(nlp, plain)
    offsets = batch.sentence_offsets()
    return [
        {"text": text[start:end], "is_review": True}
        for text, (first, stop) in zip(plain, pairwise(batch.sentences.documents), strict=True)
        for start, end in offsets[first:stop]
    ]


def _trim_holder(text: str, record: Record) -> Record:
    """PolNeAR keeps the comma that closes "Okafor, the mayor," in the holder."""
    if isinstance(record["holder"], str):
        return record
    start, end = record["holder"]
    return {**record, "holder": [start, start + (len(text[start:end].rstrip(",–—- ")) or end - start)]}


def clean_attributions(rows: Sequence[Row]) -> list[Row]:
    """Drop bylines, and the middles of quotations: without their marks they look like the writer's words."""

    def is_usable(row: Row) -> bool:
        has_marks = any(mark in row["text"] for mark in ('"', "“", "”", "''"))
        return all(record["expression"] or (record["statement"] and has_marks) for record in row["opinions"])

    n_rows, n_attributed = Counter(row["doc"] for row in rows), Counter(row["doc"] for row in rows if row["opinions"])
    return [
        {
            **row,
            "opinions": [_trim_holder(row["text"], record) for record in row["opinions"]],
            "is_column": n_attributed[row["doc"]] < COLUMN_SHARE * n_rows[row["doc"]],
        }
        for row in rows
        if is_usable(row)
    ]


def _sure_attributions(records: list[Record], shift: int = 0) -> list[Record]:
    return [
        {
            "holder": [offset + shift for offset in record["holder"]],
            **{name: [[start + shift, end + shift] for start, end in record[name]] for name in SPAN_FIELDS},
        }
        for record in records
        if isinstance(record["holder"], list)
        and record["score"] >= SURE
        and record["expression"]
        and record["statement"]
    ]


def label_reviews(teacher: Language, rows: Sequence[Row]) -> list[Row]:
    """In a review, a colon follows a heading and "that said" is an idiom, whatever they are in the news."""

    def is_attribution(text: str, record: Record) -> bool:
        holder, cue = text[slice(*record["holder"])].lower(), text[slice(*record["expression"][0])]
        return holder not in ("that", "this", "which", "you") and cue.split()[-1].isalpha()

    docs = teacher.pipe(row["text"] for row in rows)
    return [
        {**row, "opinions": [r for r in _sure_attributions(doc._.opinions) if is_attribution(row["text"], r)]}
        for row, doc in zip(rows, docs, strict=True)
    ]


def add_nested(teacher: Language, rows: Sequence[Row]) -> None:
    """Tag each statement as a sentence of its own; what is found there is nested in it."""
    statements = [
        (row, parent, start + len(OPENING.match(row["text"], start, end)[0]), end)  # type: ignore[index]
        for row in rows
        for parent, record in enumerate(row["opinions"])
        for start, end in record["statement"]
    ]
    # The teacher knows whole sentences, so each statement is made to look like one.
    clauses = (row["text"][start:end].rstrip('”",.') for row, _, start, end in statements)
    texts = (f"{clause[:1].upper()}{clause[1:]}." for clause in clauses)
    for (row, parent, start, _), doc in zip(statements, teacher.pipe(texts), strict=True):
        inner = [{**record, "parent": parent} for record in _sure_attributions(doc._.opinions, start)]
        inner = [_trim_holder(row["text"], record) for record in inner]
        row["opinions"] = row["opinions"] + inner


def _clues(sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """(n_words,) each: how strongly a word suggests a point of view, and whether it passes judgement."""
    columns = sentences.words.columns
    part, role, sentiment = columns["part"], columns["role"], columns["sentiment"]
    is_polar = (sentiment > Sentiment.NEUTRAL) & (part != Part.PROPN) & (role == 0)
    is_strong = np.isin(sentiment, (Sentiment.VERY_POSITIVE, Sentiment.VERY_NEGATIVE))
    feels = np.isin(columns["operator"], (Operator.APPROVAL, Operator.OBJECTION)) & (np.roll(role, 1) == Role.I)
    judges = (is_polar & np.isin(part, (Part.ADJ, Part.ADV))) | feels
    weights = judges * (1 + is_strong + feels) + (is_polar & ~judges) * (0.25 + 0.25 * is_strong)
    weights += 2 * (role == Role.STANCE) + np.isin(columns["mark"], (Mark.QUESTION, Mark.EXCLAMATION))
    weights += 0.75 * np.isin(role, (Role.MODAL, Role.HEDGE, Role.DEGREE)) + 0.5 * np.isin(
        role, (Role.CONTRAST, Role.NEGATION)
    )
    return weights, judges


def add_writer(nlp: Language, rows: Sequence[Row]) -> list[Row]:
    """Give the writer an opinion where enough clues lie outside all attributions; leave doubtful rows open."""
    batch = read(nlp, [row["text"] for row in rows])
    sentences = batch.sentences
    roles, valence = sentences.words.columns["role"], word_valence(sentences)
    weights, judges = _clues(sentences)
    labelled = []
    for row, (first, stop) in zip(rows, pairwise(sentences.words.documents), strict=True):
        starts, is_own = batch.starts[first:stop], sentences.quotations[first:stop] == 0
        first_person = starts[is_own & np.isin(roles[first:stop], (Role.I, Role.WE))]
        own = [r for r in row["opinions"] if r["holder"][0] in first_person and r.get("parent") is None]
        if own and len(own) < len(row["opinions"]):
            continue
        others = [] if own else row["opinions"]
        for record in others:
            holders = [] if isinstance(record["holder"], str) else [record["holder"]]
            for start, end in (*holders, *record["expression"], *record["statement"]):
                is_own &= (starts < start) | (starts >= end)
        evidence = weights[first:stop][is_own].sum() + len(own)
        needed = 1.0 if row.get("is_review") else 1.25 if row["is_column"] else 2.0
        opinions = []
        if evidence >= needed:
            for word in first + np.flatnonzero(judges[first:stop] & is_own & (valence[first:stop] != 0)):
                start = word
                while start > first and roles[start - 1] in (Role.DEGREE, Role.NEGATION):
                    start -= 1
                expression = [[int(batch.starts[start]), int(batch.ends[word])]]
                opinions.append(
                    {
                        "holder": "author",
                        "expression": expression,
                        "polarity": "positive" if valence[word] > 0 else "negative",
                    }
                )
            opinions = opinions or [{"holder": "author"}]
        is_clear = bool(opinions) or (evidence <= needed / 2 and not own)
        labelled.append({"text": row["text"], "opinions": others + opinions, "author_labelled": is_clear})
    return labelled
