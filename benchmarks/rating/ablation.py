"""What each part of the rater adds: `python -m benchmarks.rating.ablation DATA`."""

from pathlib import Path
from typing import Any

import typer

from benchmarks.common import markdown_table, publish
from benchmarks.rating.corpora import Corpus, Outcome, evaluate
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.rating.settings import HEAD_INPUTS

CHANGES: dict[str, dict[str, Any]] = {
    "No HMM": {"n_classes": 3, "run_length": 1},
    "No topics": {"n_topics": 1},
    "No JAST in the head": {"head_inputs": [name for name in HEAD_INPUTS if name != "jast"]},
    "No n-grams in the head": {"head_inputs": [name for name in HEAD_INPUTS if name != "ngrams"]},
    "Bigrams in JAST": {"bigrams": True},
    "Subjective sentences only": {"subjective_only": True},
}


def both_rules(corpus: Corpus, **settings: Any) -> tuple[Outcome, Outcome]:
    rater = corpus.fit(**settings)
    return evaluate(rater, corpus.test), evaluate(corpus.with_rule(rater, "likelihood"), corpus.test)


def column_pair(corpus: Corpus) -> list[list[str]]:
    """RMSE with the head and of JAST alone: first the default's, then each change to it."""
    base = both_rules(corpus)
    changed = [both_rules(corpus, **settings) for settings in CHANGES.values()]
    corpus.train, corpus.test = (
        [make_example(corpus.nlp, row | {"author": None}) for row in corpus.rows(part)] for part in ("train", "test")
    )
    rows = [
        [new.change_from(old, "RMSE") for new, old in zip(pair, base, strict=True)]
        for pair in [both_rules(corpus), *changed]
    ]
    return [[outcome.show("RMSE") for outcome in base], [base[1].change_from(base[0], "RMSE"), "-"], *rows]


def main(data: Path) -> None:
    corpora = ("amazon", "polarity")
    columns = [column_pair(Corpus(data, name)) for name in corpora]
    names = ["Default", "No head", "No author", *CHANGES]
    header = ["RMSE", *(f"{name}, {rule}" for name in corpora for rule in ("head", "JAST alone"))]
    publish(
        "ratings_ablation", markdown_table(header, ([name, *a, *b] for name, a, b in zip(names, *columns, strict=True)))
    )


if __name__ == "__main__":
    typer.run(main)
