"""The default profiler against the SVM, what each part adds, and how far its probabilities can be trusted.

python -m benchmarks.profiles.accuracy DATA [--no-peer]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc

from benchmarks.common import bootstrap, markdown_table, publish
from benchmarks.profiles.corpora import PEER, Corpus, available, column, load, run_peer
from spacy_authorsent.pdw.scores import trait_scores
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.training.stages import stage_config

DEFAULT = "Default"
SHUFFLED = "Default, trained on shuffled labels"
PAPER = "PDW as published, leak-free"
ABLATIONS: dict[str, dict[str, Any]] = {
    "Document weights alone": {"first_order": False},
    "Without document weights": {"term_weights": []},
    "Without any PDW weight (plain ridge)": {"term_weights": [], "first_order_prior": None},
    "Words as the only view": {"views": [{"unit": "word", "n_terms": 100_000}]},
}
THRESHOLDS = (0.6, 0.8)
N_BINS = 10


class Guesses(NamedTuple):
    """For one trait's test rows."""

    true: np.ndarray
    labels: np.ndarray
    confidence: np.ndarray | None = None

    @property
    def right(self) -> np.ndarray:
        return self.true == self.labels


Results = dict[str, Guesses]  # by "corpus trait"


def run_variants(corpus: Corpus) -> Iterator[tuple[str, Results]]:
    """Each variant's guesses. The Docs are made once, as tokenising takes longer than training."""
    nlp = spacy.blank(corpus.lang, config={"nlp": {"tokenizer": stage_config("profiler")["nlp"]["tokenizer"]}})
    examples = [make_example(nlp, row, corpus.traits) for row in corpus.train]
    docs = [nlp.make_doc(row["text"]) for row in corpus.test]
    paper = stage_config("profiler_paper")["components"]["pdw_profiler"]
    paper.pop("factory")
    for name, config in {DEFAULT: {}, **ABLATIONS, PAPER: paper, SHUFFLED: {}}.items():
        if name == SHUFFLED:
            profiles = [example.reference._.profile for example in examples]
            for example, profile in zip(examples, random.Random(0).sample(profiles, len(profiles)), strict=True):
                example.reference._.profile = profile
        profiler: Any = nlp.create_pipe("pdw_profiler", config=config)
        profiler.initialize(lambda: examples)
        yield name, _guesses(corpus, list(profiler.pipe(docs)))


def _guesses(corpus: Corpus, docs: list[Doc]) -> Results:
    return {
        f"{corpus.name} {trait}": Guesses(
            np.array(column(corpus.test, trait)),
            np.array([doc._.profile[trait]["label"] for doc in docs]),
            np.array([max(doc._.profile[trait]["probs"].values()) for doc in docs]),
        )
        for trait in corpus.traits
    }


def difference(results: Results, default: Results) -> str:
    """The mean accuracy less the default's, with a paired interval. A corpus's traits share their resampling."""
    gaps: defaultdict[str, Any] = defaultdict(float)
    for task, guesses in results.items():
        gaps[task.split()[0]] += 100 * (guesses.right.astype(float) - default[task].right) / len(results)
    weighted = np.concatenate([gap / len(gap) for gap in gaps.values()])
    low, high = bootstrap(lambda rows: weighted[rows].sum(), len(weighted))
    return f"{weighted.sum():+.1f} ({low:+.1f} to {high:+.1f})"


def accuracy_table(variants: Mapping[str, Results]) -> str:
    rows = []
    for name, results in variants.items():
        accuracies = [100 * guesses.right.mean() for guesses in results.values()]
        gap = "" if name == DEFAULT else difference(results, variants[DEFAULT])
        rows.append([name, *(f"{accuracy:.1f}" for accuracy in (*accuracies, np.mean(accuracies))), gap])
    return markdown_table(["Accuracy", *variants[DEFAULT], "Mean", "Against the default (95% interval)"], rows)


def calibration_error(guesses: Guesses) -> float:
    """The mean gap between confidence and accuracy, over bins of equally many rows."""
    assert guesses.confidence is not None
    bins = np.array_split(guesses.confidence.argsort(), N_BINS)
    return float(np.mean([abs(guesses.confidence[rows].mean() - guesses.right[rows].mean()) for rows in bins]))


def reliability(guesses: Guesses, shuffled: Guesses) -> dict[str, str]:
    assert guesses.confidence is not None and shuffled.confidence is not None
    scores = trait_scores(guesses.true.tolist(), guesses.labels.tolist())
    recalls = {label: row[label] / sum(row.values()) for label, row in scores["confusion"].items() if sum(row.values())}
    worst = min(recalls, key=recalls.__getitem__)
    low, high = bootstrap(lambda rows: 100 * (1 - guesses.right[rows].mean()), len(guesses.true))
    figures = {
        "Error rate (95% interval)": f"{100 * (1 - scores['accuracy']):.1f} ({low:.1f} to {high:.1f})",
        "Macro-F1": f"{100 * scores['macro_f']:.1f}",
        "Group least often found, and its recall": f"{worst}: {100 * recalls[worst]:.0f}",
        "Mean confidence": f"{100 * guesses.confidence.mean():.1f}",
        "Calibration error": f"{100 * calibration_error(guesses):.1f}",
    }
    for threshold in THRESHOLDS:
        kept = guesses.confidence >= threshold
        accuracy = f"{100 * guesses.right[kept].mean():.1f}" if kept.any() else "none"
        figures[f"`threshold = {threshold}`: labelled, accuracy"] = f"{100 * kept.mean():.0f}, {accuracy}"
    figures["Largest group's share"] = (
        f"{100 * np.unique(guesses.true, return_counts=True)[1].max() / len(guesses.true):.1f}"
    )
    figures["Mean confidence after shuffled labels"] = f"{100 * shuffled.confidence.mean():.1f}"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-peer", action="store_true", help="leave out the SVM, which takes half of the time")
    options = parser.parse_args()
    variants: defaultdict[str, Results] = defaultdict(dict)
    for name in available(options.data):
        corpus = load(options.data, name)
        for variant, results in run_variants(corpus):
            variants[variant] |= results
            print(name, variant, *(f"{100 * guesses.right.mean():.1f}" for guesses in results.values()), flush=True)
        for trait, labels in ({} if options.no_peer else run_peer(corpus)).items():
            variants[f"Peer: {PEER}"][f"{name} {trait}"] = Guesses(np.array(column(corpus.test, trait)), labels)
    by_task = [reliability(guesses, variants[SHUFFLED][task]) for task, guesses in variants[DEFAULT].items()]
    rows = [[figure, *(figures[figure] for figures in by_task)] for figure in by_task[0]]
    publish(
        "profiles_accuracy", f"{accuracy_table(variants)}\n\n{markdown_table(['Percent', *variants[DEFAULT]], rows)}"
    )


if __name__ == "__main__":
    main()
