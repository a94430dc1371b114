"""The JAST paper's Tables 3, 5 and 6: `python -m benchmarks.rating.paper DATA`."""

from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.common import markdown_table, publish
from benchmarks.rating.baselines import facet_regression, jst, lexical
from benchmarks.rating.corpora import Corpus, Outcome, evaluate
from spacy_authorsent.jast.tables import NEGATIVE, NEUTRAL, POSITIVE
from spacy_authorsent.pipeline.jast_rater import JastRater

# Table 2's sizes. The paper's restaurant reviews are not available, so amazon stands in.
SETTINGS: dict[str, dict[str, Any]] = {
    "polarity": {"n_topics": 50, "n_classes": 20},
    "amazon": {"n_topics": 25, "n_classes": 15, "scale": [1, 5]},
}
DOMAINS = {"polarity": "film", "amazon": "products"}
# Each method's accuracy in Table 3 and MAE in Table 5.
PUBLISHED = {
    "Lexical": ("65", "1.24"),
    "JST": ("82.8", "1.01"),
    "Facet regression (reads ratings)": ("-", "0.75"),
    "Author-facet regression (reads ratings)": ("84.39", "0.71"),
    "JAST as published": ("87.69", "0.61"),
}
TABLE_6 = [("bad", NEGATIVE), ("good", POSITIVE), ("actor", NEGATIVE), ("actor", POSITIVE), ("actor", NEUTRAL)]


def compare(corpus: Corpus) -> tuple[dict[str, Outcome], JastRater]:
    lexicon, settings, domain = corpus.hu_liu(), SETTINGS[corpus.name], DOMAINS[corpus.name]
    published = corpus.fit(None, lexicon, "rater_paper", **settings)
    tilted = corpus.fit(None, lexicon, "rater_paper", tilt=0.8, **settings)
    outcomes = [
        lexical(corpus, lexicon),
        jst(corpus, lexicon, settings["n_topics"]),
        facet_regression(corpus, lexicon, domain, by_author=False),
        facet_regression(corpus, lexicon, domain, by_author=True),
        evaluate(published, corpus.test),
    ]
    return {
        **dict(zip(PUBLISHED, outcomes, strict=True)),
        "The same with a tilted prior": evaluate(tilted, corpus.test),
        "Tilted, by likelihood instead of equation 3": evaluate(corpus.with_rule(tilted, "likelihood"), corpus.test),
    }, published


def word_table(rater: JastRater) -> str:
    """For a seed word and a label, the top words under that label of the topic that uses the word most."""
    counts, names = rater.trained.posterior.topic_word_counts, rater.trained.vocabulary.names(rater.trained.cues)
    rows = []
    for word, label in TABLE_6:
        topic = (
            counts[names.index(word)].sum(axis=0).argmax()
            if word == "actor"
            else counts[names.index(word), label].argmax()
        )
        best = np.argsort(-counts[:, label, topic], kind="stable")[:13]
        rows.append([word, ("negative", "objective", "positive")[label], ", ".join(names[row] for row in best)])
    return markdown_table(["Seed word", "Label", "Words"], rows)


def main(data: Path) -> None:
    films, rater = compare(Corpus(data, "polarity"))
    products, _ = compare(Corpus(data, "amazon"))
    rows = []
    for name in films:
        accuracy, error = PUBLISHED.get(name, ("-", "-"))
        rows.append([name, accuracy, films[name].with_interval("accuracy"), error, products[name].with_interval("MAE")])
    header = ["Method", "Table 3", "Accuracy on polarity", "Table 5", "MAE on amazon"]
    publish("ratings_paper", markdown_table(header, rows) + "\n\n" + word_table(rater))


if __name__ == "__main__":
    typer.run(main)
