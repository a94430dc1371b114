"""Accuracy, macro-F1 and the confusion matrix."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

NO_LABEL = "(no label)"


def trait_scores(true: Sequence[Any], guessed: Sequence[Any]) -> dict[str, Any]:
    """`confusion[true label][guessed label]` counts documents. A guess of None is wrong.

    Macro-F1 averages over the labels that are true of, or guessed for, any document.
    """
    truths = [str(label) for label in true]
    guesses = [NO_LABEL if label is None else str(label) for label in guessed]
    cells, mentions = Counter(zip(truths, guesses, strict=True)), Counter(truths + guesses)
    labels = sorted(set(mentions) - {NO_LABEL} | set(truths))
    columns = list(dict.fromkeys([*labels, *mentions]))
    return {
        "accuracy": sum(cells[label, label] for label in labels) / len(truths),
        "macro_f": fmean(2 * cells[label, label] / mentions[label] for label in labels),
        "confusion": {label: {guess: cells[label, guess] for guess in columns} for label in labels},
    }


def profile_scores(per_trait: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The means over traits beside each trait's own scores; all None without a trait."""

    def mean(name: str) -> float | None:
        return fmean(scores[name] for scores in per_trait.values()) if per_trait else None

    return {
        "profile_accuracy": mean("accuracy"),
        "profile_macro_f": mean("macro_f"),
        "profile_per_trait": dict(per_trait) or None,
    }
