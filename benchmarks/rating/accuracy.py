"""The default rater against ridge regression: `python -m benchmarks.rating.accuracy DATA`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer
from spacy.training import Example

from benchmarks.common import markdown_table, publish, timed
from benchmarks.rating.baselines import ridge
from benchmarks.rating.corpora import NAMES, Corpus, Outcome, authors_of, evaluate, gold_ratings, inputs
from spacy_authorsent.pipeline.jast_rater import JastRater


def polarity_rows(corpus: Corpus) -> list[list[str]]:
    outcomes: dict[str, list[Outcome]] = {}
    for fold in range(5):
        train, test = corpus.split(fold)
        rater = corpus.fit(train)
        found = {
            "Default": evaluate(rater, test),
            "JAST alone": evaluate(corpus.with_rule(rater, "likelihood"), test),
            "Ridge": ridge(train, test),
            "No ratings, Hu and Liu's lexicon": evaluate(corpus.fit(train, corpus.hu_liu(), unsupervised=True), test),
        }
        for name, outcome in found.items():
            outcomes.setdefault(name, []).append(outcome)
    return [[name, Outcome.join(folds).with_interval("accuracy")] for name, folds in outcomes.items()]


def calibration_error(rater: JastRater, examples: Sequence[Example]) -> float:
    """The mean gap between P(rating <= value) and how often that is so, over all values, in ten bins."""
    predictions = [row["rating_probs"] for row in rater.predict(inputs(examples))]
    rated = np.array([row is not None for row in predictions])
    values, probabilities = np.array([row for row in predictions if row]).transpose(2, 0, 1)
    claimed, happened = probabilities.cumsum(axis=1)[:, :-1], gold_ratings(examples)[rated, None] <= values[:, :-1]
    gaps = np.bincount((claimed.ravel() * 9.999).astype(int), (claimed - happened).ravel())
    return float(np.abs(gaps).sum() / claimed.size)


def attribution_accuracy(rater: JastRater, examples: Sequence[Example]) -> str:
    authors = authors_of(examples)
    hits = [rater.attribute(doc, 1)[0]["author"] == doc._.author for doc in inputs(examples)]
    commonest = max(rater.author_table(), key=lambda row: row["n_reviews"])["author"]
    chance = authors.count(commonest) / len(authors)
    return f"{100 * np.mean(hits):.1f}, where always naming the busiest gets {100 * chance:.1f}"


def remarks(corpus: Corpus, rater: JastRater, outcome: Outcome) -> list[str]:
    notes = [f"authorship accuracy {attribution_accuracy(rater, corpus.test[:: len(corpus.test) // 200])}"]
    thirds = np.array_split(np.argsort([len(doc) for doc in inputs(corpus.test)], kind="stable"), 3)
    notes.append("RMSE by thirds of length " + ", ".join(f"{outcome.measure('RMSE', rows):.3f}" for rows in thirds))
    if corpus.name == "amazon":
        low = outcome.gold <= 2
        for rule, flagged in {
            "rated 1 or 2": outcome.ratings <= 2,
            "expected below 3.5": outcome.expected < 3.5,
        }.items():
            recall, precision = 100 * flagged[low].mean(), 100 * low[flagged].mean()
            notes.append(f"1 and 2 stars, as those {rule}: recall {recall:.1f}, precision {precision:.1f}")
    if corpus.name == "polarity":
        notes.append(f"accuracy on unknown authors {evaluate(rater, corpus.read('newcomers')).show('accuracy')}")
    return [f"- {corpus.name}: {note}" for note in notes]


def main(data: Path) -> None:
    rows, notes, aspects = [], [], []
    for name in NAMES:
        corpus = Corpus(data, name)
        rater, seconds = timed(corpus.fit)
        ours, alone = (evaluate(model, corpus.test) for model in (rater, corpus.with_rule(rater, "likelihood")))
        figures = [ours.with_interval("RMSE"), ridge(corpus.train, corpus.test).show("RMSE"), alone.show("RMSE")]
        calibration = f"{calibration_error(rater, corpus.test):.3f}"
        rows.append([name, *figures, ours.show("MAE"), ours.show("accuracy"), calibration, f"{seconds:.0f}"])
        notes += remarks(corpus, rater, ours)
        aspects += [
            [
                name,
                row["name"],
                f"{row['mention_share']:.0%}",
                f"{row['effect']:.2f} ({row['effect_low']:.2f} to {row['effect_high']:.2f})",
            ]
            + [", ".join(row[key][:6]) for key in ("words", "positive_words", "negative_words")]
            for row in rater.aspect_table()
        ]
    header = ["Corpus", "RMSE", "Ridge RMSE", "JAST alone RMSE", "MAE", "Accuracy", "Calibration error", "CPU seconds"]
    publish("ratings", "\n\n".join([markdown_table(header, rows), "\n".join(notes)]))
    publish(
        "ratings_aspects",
        markdown_table(["Corpus", "Aspect", "Mentioned in", "Effect", "Words", "Praise", "Criticism"], aspects),
    )
    publish("ratings_polarity", markdown_table(["Five folds", "Accuracy"], polarity_rows(Corpus(data, "polarity"))))


if __name__ == "__main__":
    typer.run(main)
