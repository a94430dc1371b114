"""An analysis as plain data, with offsets into the text."""

from itertools import pairwise
from typing import Any

import numpy as np

from spacy_authorsent.jast.tables import NO_TOPIC, offsets_of
from spacy_authorsent.rating.aspects import clause_topics, find_mentions, sum_by_topic
from spacy_authorsent.rating.cues import SYMBOL
from spacy_authorsent.rating.head import token_sentiments
from spacy_authorsent.rating.model import Analysis, Rater

Row = dict[str, Any]
N_EVIDENCE, EVIDENCE_SHARE = 5, 0.3
N_EXPLAINED_WORDS = 10


def aspect_records(rater: Rater, analysis: Analysis, spans: np.ndarray) -> list[list[Row]]:
    """Each review's topics, most discussed first. `spans` are the tokens' (start, end) offsets."""
    marks, topics, names = analysis.marks, analysis.aspects, rater.topic_names
    counts, sentiments = find_mentions(topics, marks, analysis.reading, len(names))
    contributions = sum_by_topic(analysis.contributions, clause_topics(topics, marks.clauses), marks.docs, counts.shape)
    docs, found = cells = np.nonzero(counts)

    sizes = counts[cells]
    evidence, n_evidence = _evidence(analysis, contributions, sizes)
    offsets, edges, weights = spans[evidence].tolist(), offsets_of(n_evidence), sizes / counts.sum(axis=1)[docs]

    records: list[list[Row]] = [[] for _ in counts]
    order = np.argsort(-sizes, kind="stable")
    columns = (docs, found, weights, sentiments[cells], contributions[cells], edges[:-1], edges[1:])
    for doc, topic, weight, sentiment, contribution, start, end in zip(
        *(c[order].tolist() for c in columns), strict=True
    ):
        records[doc].append(
            {
                "topic": topic,
                "name": names[topic],
                "weight": weight,
                "sentiment": sentiment,
                "contribution": contribution,
                "evidence": offsets[start:end],
            }
        )
    return records


def _evidence(analysis: Analysis, totals: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each review's each topic in turn, the tokens that push hardest the way that the topic does; and how many."""
    topical = np.flatnonzero(analysis.aspects != NO_TOPIC)
    docs, topics = analysis.marks.docs[topical], analysis.aspects[topical]
    pushes = analysis.contributions[topical] * np.sign(totals[docs, topics])
    order, groups = np.lexsort((-pushes, topics, docs)), np.repeat(np.arange(len(sizes)), sizes)
    pushes, firsts = pushes[order], offsets_of(sizes)[groups]
    ranks = np.arange(len(order)) - firsts
    matters = (ranks == 0) | (ranks < N_EVIDENCE) & (pushes > EVIDENCE_SHARE * np.abs(pushes[firsts]))
    return topical[order[matters]], np.bincount(groups[matters], minlength=len(sizes))


def token_columns(analysis: Analysis, spans: np.ndarray) -> list[list[list[Any]]]:
    """For each review, its topical tokens' offsets, topics and sentiments."""
    topics = analysis.reading.tokens.topics
    topical = np.flatnonzero(topics != NO_TOPIC)
    sentiments = token_sentiments(analysis.reading)[topical].astype(np.float64).round(3)
    columns = spans[topical, 0].tolist(), topics[topical].tolist(), sentiments.tolist()
    edges = np.searchsorted(topical, analysis.texts.starts).tolist()
    return [[column[start:end] for column in columns] for start, end in pairwise(edges)]


def explain_score(rater: Rater, analysis: Analysis, spans: np.ndarray, text: str) -> Row:
    """The parts of one review's score."""
    topics, contributions = clause_topics(analysis.aspects, analysis.marks.clauses), analysis.contributions

    def strongest_words(topic: int) -> list[Row]:
        tokens = np.flatnonzero((topics == topic) & (analysis.marks.kinds < SYMBOL))
        tokens = tokens[np.argsort(-np.abs(contributions[tokens]), kind="stable")[:N_EXPLAINED_WORDS]]
        return [
            {"text": text[start:end], "start": start, "end": end, "contribution": contribution}
            for (start, end), contribution in zip(spans[tokens].tolist(), contributions[tokens].tolist(), strict=True)
        ]

    aspects = [
        {key: record[key] for key in ("topic", "name", "contribution")} | {"words": strongest_words(record["topic"])}
        for record in aspect_records(rater, analysis, spans)[0]
    ]
    return {
        "score": analysis.scores.item(),
        "baseline": rater.head.scalars.baseline,
        "author_bias": analysis.author_parts.item(),
        "author_known": analysis.authors.item() >= 0,
        "length": analysis.length_parts.item(),
        "aspects": sorted(aspects, key=lambda aspect: -abs(aspect["contribution"])),
        "other_words": float(contributions[topics == NO_TOPIC].sum()),
        "words": strongest_words(NO_TOPIC),
    }
