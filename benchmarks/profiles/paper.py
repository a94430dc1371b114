"""The PDW paper's Figures 2 to 7 and Table 3, and what leaking the labels does to them.

python -m benchmarks.profiles.paper DATA
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from spacy.util import get_lang_class

from benchmarks.common import METRICS, markdown_table, publish
from benchmarks.profiles.corpora import Corpus, available, column, load
from spacy_authorsent.pdw import weights
from spacy_authorsent.pdw.classifiers import fit_forest, fit_naive_bayes
from spacy_authorsent.pdw.transformer import PDWTransformer
from spacy_authorsent.pdw.views import TermCounter, View, Wording
from spacy_authorsent.pdw.vocabulary import Frequencies, TermIndex
from spacy_authorsent.pipeline.markup import strip_markup
from spacy_authorsent.progress import track

CORPORA = ("hotels", "hispablogs")
SIZES = range(1000, 8001, 1000)
PROPOSED = "Supervised unique"
WEIGHTS: dict[str, weights.TermWeight] = {
    "TF": weights.term_frequency,
    "TF-IDF": weights.term_frequency_idf,
    "tf*rf": weights.relevance_frequency,
    "iqf*qf*icf": weights.iqf_qf_icf,
    PROPOSED: weights.supervised_unique,
}
BAYES, FOREST = "Naive Bayes", "Random forest"
BOW, PDW, LEAKED = "BOW", "PDW", "PDW, labels leaked"
# The paper's Table 3, on its own corpus: BOW, then PDW.
PUBLISHED = {
    ("gender", BAYES): (84.20, 92.37),
    ("gender", FOREST): (82.30, 93.15),
    ("age", BAYES): (75.95, 83.31),
    ("age", FOREST): (78.30, 86.97),
    ("location", BAYES): (67.85, 81.49),
    ("location", FOREST): (70.90, 83.97),
}


def count_stems(corpus: Corpus) -> list[csr_array]:
    """The training and test counts of the training texts' most frequent stems, most frequent first."""
    wording = Wording(corpus.lang, frozenset(get_lang_class(corpus.lang).Defaults.stop_words))
    train, test = (
        TermCounter([strip_markup(row["text"])[0] for row in rows], wording).count(View("stem")).ngrams
        for rows in (corpus.train, corpus.test)
    )
    index = TermIndex(Frequencies.of(train).most_frequent(max(SIZES)).keys)
    return [index.count_matrix(train), index.count_matrix(test)]


def represent(
    model: str, weight: weights.TermWeight, counts: list[csr_array], groups: list[np.ndarray], authors: list[str]
) -> list[Any]:
    transformer = PDWTransformer(weight, representation="bow" if model == BOW else "pdw", normalize=False)
    if model == LEAKED:
        # Equation 5 as written: the weights are fitted on every document, the test ones included.
        return list(map(transformer.fit(vstack(counts), np.concatenate(groups)).transform, counts))
    return [transformer.fit_transform(counts[0], groups[0], authors), transformer.transform(counts[1])]


def accuracy(classifier: str, features: list[Any], groups: list[np.ndarray]) -> float:
    arguments = (features[0], groups[0], int(groups[0].max()) + 1)
    fitted = fit_naive_bayes(*arguments) if classifier == BAYES else fit_forest(*arguments, seed=0)
    return 100 * float((fitted.scores(features[1]).argmax(axis=1) == groups[1]).mean())


def run_grid(corpus: Corpus) -> Iterator[dict[str, Any]]:
    all_counts = count_stems(corpus)
    sizes = [size for size in SIZES if size - SIZES.step < all_counts[0].shape[1]]
    for trait, size in track(list(product(corpus.traits, sizes)), corpus.name):
        counts = [matrix[:, :size] for matrix in all_counts]
        _, numbers = np.unique(column(corpus.train + corpus.test, trait), return_inverse=True)
        groups = np.split(numbers, [len(corpus.train)])
        # A tree ignores the scale of a column, so one forest stands for all five weights in BOW.
        bow_forest = accuracy(FOREST, counts, groups)
        for model, (name, weight) in product((BOW, PDW, LEAKED), WEIGHTS.items()):
            features = represent(model, weight, counts, groups, column(corpus.train, "author"))
            for classifier in (BAYES, FOREST):
                score = bow_forest if (model, classifier) == (BOW, FOREST) else accuracy(classifier, features, groups)
                cell = {"trait": trait, "classifier": classifier, "model": model, "weight": name, "terms": size}
                yield {"corpus": corpus.name, **cell, "accuracy": round(score, 2)}


def chart(grid: pd.DataFrame) -> alt.VConcatChart:
    """A row for each of the paper's six figures, with one accuracy scale for both rows of a trait."""
    rows = []
    for (corpus, trait, classifier), cells in grid.groupby(["corpus", "trait", "classifier"], sort=False):
        scores = grid.accuracy[grid.trait == trait]
        figure = 2 + list(PUBLISHED).index((trait, classifier))
        lines = alt.Chart(cells, width=210, height=140).mark_line(point=alt.OverlayMarkDef(size=14), strokeWidth=1.6)
        encoded = lines.encode(
            alt.X("terms:Q", title="Terms", scale=alt.Scale(domain=[min(SIZES), max(SIZES)])),
            alt.Y("accuracy:Q", title="Accuracy, %", scale=alt.Scale(domain=[scores.min() - 1, scores.max() + 1])),
            alt.Color("weight:N", title="Term weight", sort=list(WEIGHTS), legend=alt.Legend(orient="top")),
        )
        title = f"Figure {figure}: {trait} on {corpus}, {str(classifier).lower().replace('bayes', 'Bayes')}"
        rows.append(encoded.facet(column=alt.Column("model:N", title=None, sort=[BOW, PDW, LEAKED]), title=title))
    return alt.vconcat(*rows)


def table(grid: pd.DataFrame) -> str:
    largest = grid[grid.terms == grid.groupby("corpus").terms.transform("max")]
    rows = []
    for (corpus, trait, classifier), cells in largest.groupby(["corpus", "trait", "classifier"], sort=False):
        ours = cells[cells.weight == PROPOSED].set_index("model").accuracy
        leaked = cells[cells.model == LEAKED].set_index("weight").accuracy
        figures = [*PUBLISHED[trait, classifier], ours[BOW], ours[PDW], ours[LEAKED]]
        best = f"{leaked.max():.1f} ({leaked.idxmax()})".replace("*", "\\*")
        rows.append([f"{trait} ({corpus})", classifier, *(f"{figure:.1f}" for figure in figures), best])
    header = [
        "Trait",
        "Classifier",
        "Paper: BOW",
        "Paper: PDW",
        "Ours: BOW",
        "Ours: PDW",
        LEAKED,
        "Leaked, best weight",
    ]
    return markdown_table(header, rows)


def main(data: Path) -> None:
    grid = pd.DataFrame([cell for name in available(data) if name in CORPORA for cell in run_grid(load(data, name))])
    publish("profiles_paper", table(grid))
    grid.to_csv(METRICS / "profiles_paper.csv", index=False)
    chart(grid).save(METRICS / "profiles_paper.png", scale_factor=1.3)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
