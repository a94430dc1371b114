"""Whether the other components help the rater: `python -m benchmarks.rating.upstream DATA`."""

from pathlib import Path

import numpy as np
import spacy
import typer

from benchmarks.common import markdown_table, publish
from benchmarks.rating.corpora import Corpus, authors_of, evaluate, gold_ratings, inputs
from spacy_authorsent.pipeline.upstream import quoted_ranges


def quotation_row(corpus: Corpus, opinions: spacy.Language) -> list[str]:
    docs = inputs(corpus.train + corpus.test)
    for doc, found in zip(docs, opinions.pipe(doc.text for doc in docs), strict=True):
        doc._.opinions = found._.opinions
    quoting = [example for example in corpus.test if quoted_ranges(example.predicted)]
    reading, skipping = (corpus.fit(skip_quoted=skip) for skip in (False, True))
    changes = (evaluate(skipping, part).change_from(evaluate(reading, part), "RMSE") for part in (corpus.test, quoting))
    return [corpus.name, f"{len(quoting) / len(corpus.test):.0%}", *changes]


def fallback_change(corpus: Corpus) -> str:
    """No corpus has both ratings and traits, so the trait is whether an author gives mostly top ratings.

    A fifth of the authors are held out, and a profiler guesses their group from each review alone.
    """
    examples = corpus.train + corpus.test
    numbers, ratings = np.unique(authors_of(examples), return_inverse=True)[1], gold_ratings(examples)
    means = (np.bincount(numbers, ratings) / np.bincount(numbers))[numbers]
    train, unknown = (
        [e for e, n in zip(examples, numbers, strict=True) if (n % 5 == 0) == held] for held in (False, True)
    )
    for example, mean in zip(examples, means, strict=True):
        example.reference._.profile = {"temper": {"label": "generous" if mean > np.median(means) else "strict"}}
    profiler = corpus.nlp.create_pipe("pdw_profiler")
    profiler.initialize(lambda: train)  # type: ignore[attr-defined]
    docs = list(profiler.pipe(inputs(unknown)))  # type: ignore[attr-defined]
    rater, plain = corpus.fit(train, fallback_trait="temper"), corpus.component()
    plain.rater = rater.rater
    base = evaluate(plain, unknown)
    guessed = evaluate(rater, unknown).change_from(base, "RMSE")
    for doc, example in zip(docs, unknown, strict=True):
        doc._.profile = example.reference._.profile
    return f"guessed group {guessed}; true group {evaluate(rater, unknown).change_from(base, 'RMSE')}"


def main(data: Path, pipeline: str = "spacy_authorsent") -> None:
    opinions = spacy.load(pipeline, exclude=["jast_rater"])
    rows = [quotation_row(Corpus(data, name), opinions) for name in ("amazon", "polarity")]
    table = markdown_table(["skip_quoted", "Reviews that quote", "Change in RMSE", "Among those"], rows)
    fallback = fallback_change(Corpus(data, "amazon"))
    publish("ratings_upstream", f"{table}\n\nfallback_trait, change in RMSE for unknown authors: {fallback}")


if __name__ == "__main__":
    typer.run(main)
