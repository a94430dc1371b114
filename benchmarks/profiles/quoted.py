"""Whether leaving out quoted speech helps, by cross-validation on the English training sets.

python -m benchmarks.profiles.quoted DATA [OPINION_PIPELINE]
"""

import sys
from pathlib import Path
from typing import Any

import spacy

from benchmarks.common import markdown_table, publish
from benchmarks.profiles.corpora import CORPORA, available, load
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.pipeline.upstream import quoted_ranges

# Finding the opinions is the slow part.
MAX_ROWS = 1500
SEEDS = range(3)


def main(data: Path, pipeline: str = "spacy_authorsent") -> None:
    nlp, table = spacy.load(pipeline, exclude=["jast_rater"]), []
    for name in (name for name in available(data) if CORPORA[name][0] == nlp.lang):
        corpus = load(data, name)
        examples = [make_example(nlp, row, corpus.traits) for row in corpus.train[:MAX_ROWS]]
        docs = nlp.pipe((example.predicted for example in examples), batch_size=16)
        quoted = sum(end - start for doc in docs for start, end in quoted_ranges(doc))
        share = f"{100 * quoted / sum(len(row['text']) for row in corpus.train[:MAX_ROWS]):.1f}"
        accuracy = {(trait, skip): 0.0 for trait in corpus.traits for skip in (False, True)}
        for skip, seed in ((skip, seed) for skip in (False, True) for seed in SEEDS):
            profiler: Any = nlp.create_pipe("pdw_profiler", config={"skip_quoted": skip, "seed": seed})
            profiler.initialize(examples.__iter__)
            for trait, scores in profiler.validation_scores["profile_per_trait"].items():
                accuracy[trait, skip] += 100 * scores["accuracy"] / len(SEEDS)
        table += [
            [f"{name} {trait}", share, f"{accuracy[trait, False]:.1f}", f"{accuracy[trait, True]:.1f}"]
            for trait in corpus.traits
        ]
    publish("profiles_quoted", markdown_table(["Task", "Text quoted, %", "Whole text", "`skip_quoted`"], table))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])
