"""Training texts as term matrices, one set a shard."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from spacy_authorsent.pdw.reader import TermReader, ViewTerms
from spacy_authorsent.pdw.settings import Settings
from spacy_authorsent.pdw.shards import Engine, Shards
from spacy_authorsent.pdw.views import TermCounter, View, ViewCounts, Wording, digest
from spacy_authorsent.pdw.vocabulary import Frequencies, TermIndex, inverse_frequency, with_values


class Gold(NamedTuple):
    """One trait of some documents. Both arrays hold -1 for a document with no label."""

    groups: np.ndarray
    folds: np.ndarray

    def take(self, rows: np.ndarray) -> "Gold":
        return Gold(self.groups[rows], self.folds[rows])


class Shard(NamedTuple):
    """All the documents of some authors."""

    rows: np.ndarray  # their places in the corpus
    gold: dict[str, Gold]
    counts: list[csr_array]  # (n_documents, n_terms) for each view
    tf_idf: list[csr_array]


@dataclass(frozen=True)
class Corpus:
    shards: Shards
    reader: TermReader
    trust: np.ndarray  # (n_documents,)
    # For each view, (n_terms,).
    mean_tf_idf: list[np.ndarray]
    mean_square_tf_idf: list[np.ndarray]


class _Texts(NamedTuple):
    rows: np.ndarray
    gold: dict[str, Gold]
    texts: list[str]


class _Counted(NamedTuple):
    rows: np.ndarray
    gold: dict[str, Gold]
    views: list[ViewCounts]


def build_corpus(
    texts: Sequence[str],
    authors: Sequence[str],
    gold: Mapping[str, Gold],
    settings: Settings,
    wording: Wording,
    engine: Engine,
) -> Corpus:
    parts = [
        _Texts(rows, {trait: labels.take(rows) for trait, labels in gold.items()}, [texts[row] for row in rows])
        for rows in rows_by_author(authors, engine.count_shards(sum(map(len, texts))))
    ]
    counted = engine.place(parts).map(partial(_count, settings.views, wording))
    terms = []
    for index, view in enumerate(settings.views):
        frequent = counted.reduce(partial(_frequencies, index), Frequencies.merge).most_frequent(view.n_terms)
        term_index = TermIndex(frequent.keys)
        names: dict[int, str] = counted.reduce(partial(_spell, index, term_index), operator.or_)
        idf = inverse_frequency(frequent.documents, len(texts), smooth=settings.normalize).astype(np.float32)
        if settings.representation == "bow":
            idf[:] = 1  # Its term weight alone scales a count.
        mean_unique = float(frequent.documents.sum()) / len(texts)
        terms.append(ViewTerms(view, term_index, [names[column] for column in range(len(idf))], idf, mean_unique))
    reader = TermReader(terms, wording, settings.normalize)
    shards = counted.map(partial(_weigh, reader))
    moments = [shards.reduce(partial(_sum_moments, index)) / np.float32(len(texts)) for index in range(len(terms))]
    rows, trust = shards.reduce(partial(_trust, reader), stack_rows)
    return Corpus(
        shards,
        reader,
        trust[rows.argsort()],
        [mean for mean, _ in moments],
        [mean_square for _, mean_square in moments],
    )


def rows_by_author(authors: Sequence[str], n_shards: int) -> list[np.ndarray]:
    """The rows of each shard that gets any."""
    shards = np.frombuffer(b"".join(map(digest, authors)), "<u8") % np.uint64(n_shards)
    return [np.flatnonzero(shards == shard) for shard in np.unique(shards)]


def stack_rows(upper: tuple[np.ndarray, Any], lower: tuple[np.ndarray, Any]) -> tuple[np.ndarray, Any]:
    """Merge two shards' rows, and their dense or sparse values for those rows."""
    stack = np.concatenate if isinstance(upper[1], np.ndarray) else vstack
    return np.concatenate([upper[0], lower[0]]), stack([upper[1], lower[1]])


def _count(views: Sequence[View], wording: Wording, part: _Texts) -> _Counted:
    counter = TermCounter(part.texts, wording)
    return _Counted(part.rows, part.gold, [counter.count(view) for view in views])


def _frequencies(view: int, part: _Counted) -> Frequencies:
    return Frequencies.of(part.views[view].ngrams)


def _spell(view: int, index: TermIndex, part: _Counted) -> dict[int, str]:
    columns = index.find(part.views[view].ngrams.keys)
    chosen = np.flatnonzero(columns >= 0)
    return dict(zip(columns[chosen].tolist(), part.views[view].spell(chosen), strict=True))


def _weigh(reader: TermReader, part: _Counted) -> Shard:
    counts = reader.known_counts(part.views)
    return Shard(part.rows, part.gold, counts, reader.weigh(counts))


def _trust(reader: TermReader, shard: Shard) -> tuple[np.ndarray, np.ndarray]:
    return shard.rows, reader.trust(shard.tf_idf)


def _sum_moments(view: int, shard: Shard) -> np.ndarray:
    matrix = shard.tf_idf[view]
    ones = np.ones(matrix.shape[0], np.float32)
    return np.stack([ones @ matrix, ones @ with_values(matrix, matrix.data**2)])
