"""The profiling corpora, and the peer."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from benchmarks.common import read_corpus

Rows = list[dict[str, Any]]
CORPORA = {
    "hotels": ("en", ("gender", "age")),
    "blogs": ("en", ("gender", "age")),
    "hispablogs": ("es", ("location",)),
}
PEER = "word and character n-gram SVM"


class Corpus(NamedTuple):
    name: str
    lang: str
    traits: tuple[str, ...]
    train: Rows
    test: Rows


def load(data: Path, name: str) -> Corpus:
    return Corpus(name, *CORPORA[name], *(read_corpus(data, f"profiles/{name}.{split}") for split in ("train", "test")))


def available(data: Path) -> list[str]:
    """Some corpora must be fetched by hand, so say which are absent and go on."""
    names = [name for name in CORPORA if (data / f"profiles/{name}.train.jsonl.gz").exists()]
    if not names:
        raise SystemExit(f"{data} has no profiling corpus; see docs/corpora.md")
    for name in sorted(set(CORPORA) - set(names)):
        print(f"Leaving out {name}, which is not in {data}")
    return names


def column(rows: Rows, name: str) -> list[Any]:
    return [row[name] for row in rows]


def run_peer(corpus: Corpus) -> dict[str, np.ndarray]:
    """The recipe that wins PAN's tasks: each trait's guesses for the test rows."""
    vectorizer = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    train = vectorizer.fit_transform(column(corpus.train, "text"))
    test = vectorizer.transform(column(corpus.test, "text"))
    return {
        trait: LinearSVC(random_state=0).fit(train, column(corpus.train, trait)).predict(test)
        for trait in corpus.traits
    }
