"""The scorers of the two opinion components, and the callback that calibrates them on dev data."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import resolve_dot_names

from spacy_authorsent.opinions.metrics import f_score, field_scores, holder_scores
from spacy_authorsent.pipeline.opinion_pipe import OpinionPipe


def _annotated(examples: Iterable[Example]) -> list[Example]:
    return [example for example in examples if example.reference._.opinions is not None]


def score_opinions(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    annotated = _annotated(examples)
    gold = [example.reference._.opinions for example in annotated]
    predicted = [example.predicted._.opinions or [] for example in annotated]
    return holder_scores(gold, predicted) | field_scores(gold, predicted)


def score_sentences(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """F-scores over rows of the classifier alone, taking a probability of one half as yes."""
    gold: dict[str, set[int]] = {"author": set(), "opinion": set()}
    predicted: dict[str, set[int]] = {"author": set(), "opinion": set()}
    for row, example in enumerate(_annotated(examples)):
        for record in example.reference._.opinions:
            gold["opinion"].add(row)
            if record["holder"] == "author":
                gold["author"].add(row)
        for _start, _end, p_author, p_other in example.predicted._.sentence_opinions or ():
            if (p_author or 0) >= 0.5 and example.reference._.author_labelled:
                predicted["author"].add(row)
            if (p_author or 0) + p_other >= 0.5:
                predicted["opinion"].add(row)
    return {f"sentence_{name}_f": f_score(gold[name], predicted[name]) for name in gold}


class CalibrateOnDev:
    """For `[training.before_to_disk]`: spaCy shows a component its dev data nowhere else but in scoring."""

    def __init__(self) -> None:
        self._examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> Language:
        config = nlp.config.interpolate()
        if self._examples is None:
            (corpus,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
            self._examples = list(corpus(nlp))
        for name, component in nlp.components:
            if isinstance(component, OpinionPipe) and name not in config["training"]["frozen_components"]:
                component.calibrate(self._examples, nlp)
        return nlp
