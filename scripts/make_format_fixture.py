"""Save a tiny model of the current format, with its output, for the tests of later releases."""

from pathlib import Path

import spacy
import srsly

from spacy_authorsent.analysis.findings import Finding
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Source
from spacy_authorsent.pipeline.examples import make_doc
from spacy_authorsent.pipeline.saving import FORMAT_VERSION
from spacy_authorsent.training.plan import Request, plan_stages
from spacy_authorsent.training.run import run_stages

CORPUS = Path("corpus")
FOLDER = Path("tests/contract/saved_models", f"format_{FORMAT_VERSION}")
TRAITS = ["trip", "spelling"]
SMALL = {
    "components.opinion_holder.model": {
        "@architectures": "authorsent.OpinionTagger.v1",
        "encoder": {"@architectures": "authorsent.HashedEncoder.v1", "width": 16, "lstm_width": 16},
    },
    "components.jast_rater.n_topics": 8,
}
INPUTS = [
    {"text": "The room was cramped and dirty. Breakfast was fresh and delicious.", "author": "guest01"},
    {"text": "Our kids loved the colour of the lift. The staff were never helpful."},
    {"text": "Maria Okafor warned that the budget is deeply unfair. She praised the tram line. I like it."},
]
OUTPUTS = ("rating", "expected_rating", "aspects", "opinions", "profile")


def main() -> None:
    if FOLDER.exists():
        raise SystemExit(f"{FOLDER} exists, and a released format's fixture must not change")
    files = [CORPUS / f"{name}.jsonl" for name in ("news", "reviews", "profiles")]
    rows = [row for file in files for row in read_labelled(Source(file), Labels(TRAITS))]
    FOLDER.parent.mkdir(exist_ok=True)
    run_stages(plan_stages(rows, Request(traits=TRAITS, overrides=SMALL), CORPUS), rows, traits=TRAITS).to_disk(FOLDER)
    nlp = spacy.load(FOLDER)
    findings = [Finding.of(nlp(make_doc(nlp, row)))._asdict() for row in INPUTS]
    expected = [
        {**row, "outputs": {name: found[name] for name in OUTPUTS}} for row, found in zip(INPUTS, findings, strict=True)
    ]
    srsly.write_jsonl(FOLDER.with_suffix(".expected.jsonl"), expected)


if __name__ == "__main__":
    main()
