"""Scoring a pipeline on labelled rows, and the names that scores go by outside spaCy."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.language import Language

from spacy_authorsent.analysis.models import FACTORIES, find_component, trait_names
from spacy_authorsent.io.rows import Row
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.progress import track

# spaCy's key: the figure's name, its factor, and what it means.
FIGURES = {
    "rating_accuracy": ("accuracy", 100, "Ratings that are exactly right (%)"),
    "rating_mae": ("mae", 1, "Mean absolute error of the rating"),
    "rating_rmse": ("rmse", 1, "Root mean squared error of the expected rating"),
    "rating_unrated": ("unrated", 1, "Texts with no words, which get no rating"),
    "holder_span_f": ("span_f1", 100, "F1 of holder mentions, by exact match"),
    "holder_accuracy": ("holder_accuracy", 100, "Opinion sentences whose main holder is right (%)"),
    "author_f": ("author_f1", 100, "F1 of finding the writer's own opinions"),
    "author_given_f": ("author_f1_given", 100, "The same, among opinion sentences"),
    "opinion_f": ("opinion_f1", 100, "F1 of finding sentences with any opinion"),
    "sentence_author_f": ("sentence_author_f1", 100, "author_f1 of the sentence classifier alone"),
    "sentence_opinion_f": ("sentence_opinion_f1", 100, "opinion_f1 of the sentence classifier alone"),
}
MEANINGS = {name: meaning for name, _, meaning in FIGURES.values()}
MEANINGS_BY_ENDING = {
    "_macro_f1": "Mean F1 over the groups of {}",
    "_overlap_f1": "F1 of each opinion's {}, by overlap",
    "_f1": "F1 of each opinion's {}, by exact match",
    "_accuracy": "Opinions whose {} is right (%)",
}


def score_rows(nlp: Language, rows: Iterable[Row], factories: Iterable[str] = FACTORIES) -> dict[str, Any]:
    """Our components' scores, under spaCy's keys."""
    traits = trait_names(nlp)
    examples = [make_example(nlp, row, traits) for row in rows]
    docs = nlp.pipe(example.predicted for example in examples)
    for example, doc in zip(examples, track(docs, "Scoring", total=len(examples), unit="rows"), strict=True):
        example.predicted = doc
    scores: dict[str, Any] = {}
    for factory in factories:
        if (component := find_component(nlp, factory)) is not None:
            scores |= {key: value for key, value in component.score(examples).items() if value is not None}
    return scores


def named_figures(scores: Mapping[str, Any]) -> dict[str, Any]:
    """Scores as people quote them: rates in per cent, and each trait's accuracy under the trait's name."""
    figures: dict[str, Any] = {}
    for key, value in scores.items():
        if value is None or key.startswith("profile_") or key.endswith("_loss"):
            continue
        if key in FIGURES:
            name, factor, _ = FIGURES[key]
            figures[name] = round(factor * value, 4)
        elif isinstance(value, (int, float)) and key.endswith(("_f", "_accuracy")):
            figures[key + "1" * key.endswith("_f")] = round(100 * value, 4)
    for trait, trait_scores in (scores.get("profile_per_trait") or {}).items():
        figures[trait] = round(100 * trait_scores["accuracy"], 4)
        figures[f"{trait}_macro_f1"] = round(100 * trait_scores["macro_f"], 4)
        figures[f"{trait}_confusion"] = trait_scores["confusion"]
    return figures


def meaning(name: str, figures: Mapping[str, Any]) -> str:
    if name in MEANINGS:
        return MEANINGS[name]
    if f"{name}_confusion" in figures:
        return f"Texts whose {name} is guessed right (%)"
    ending = next((ending for ending in MEANINGS_BY_ENDING if name.endswith(ending)), "")
    return MEANINGS_BY_ENDING.get(ending, "").format(name.removesuffix(ending).replace("_", " "))
