"""Split the sample into train, dev and test files: `python -m scripts.split_sample CORPUS OUTPUT`."""

from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Source
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.training.splits import hold_out

# Each file's traits, and the field whose rows stay on one side.
SAMPLES = {"reviews": ([], "id"), "news": ([], "doc"), "profiles": (["trip", "spelling"], "author")}
HELD_OUT_SHARE = 0.15


def main(corpus: Path, output: Path) -> None:
    nlp = spacy.blank("en")
    output.mkdir(parents=True, exist_ok=True)
    for name, (traits, together) in SAMPLES.items():
        rows = list(read_labelled(Source(corpus / f"{name}.jsonl"), Labels(traits)))
        n_held_out = round(HELD_OUT_SHARE * len(rows))
        rest, test = hold_out(rows, n_held_out, [together])
        train, dev = hold_out(rest, n_held_out, [together])
        for split, chosen in {"train": train, "dev": dev, "test": test}.items():
            references = (make_example(nlp, row, traits).reference for row in chosen)
            DocBin(docs=references, store_user_data=True).to_disk(output / f"{name}.{split}.spacy")
        print(f"{name}: {len(train)} train, {len(dev)} dev and {len(test)} test rows")


if __name__ == "__main__":
    typer.run(main)
