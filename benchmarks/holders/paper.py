"""The comparisons of Ku, Lee and Chen (2009), Tables 3 to 5, on corpora that can be had.

python -m benchmarks.holders.paper DATA

As in the paper, systems are trained and tested on opinion sentences only, and scored by the set F-score.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import typer
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import GroupKFold
from spacy.language import Language

from benchmarks.common import markdown_table, publish, read_corpus
from benchmarks.holders.scoring import Row, blank_pipeline, holders_only, percent, predict, read_split, training_steps
from spacy_authorsent.crf.schemes import SPELLINGS
from spacy_authorsent.opinions.annotators import AGREEMENTS, DISPUTED_AUTHOR, merge_annotations
from spacy_authorsent.opinions.gold import Record
from spacy_authorsent.opinions.metrics import ERROR_TYPES, error_type, holder_scores, named_holders
from spacy_authorsent.pipeline.examples import make_example

N_FOLDS, BATCH_WORDS, LEARN_RATE = 3, 600, 0.003
# A small corpus gets more passes, to come nearer the steps that the CRF needs.
MIN_PASSES, MAX_PASSES, WANTED_STEPS = 4, 10, 150
N_LABELLED = 1000
HOLDER = "components.opinion_holder."
PLAIN_CRF: dict[str, Any] = {"chaid": "off", "model.encoder.features": ["paper"]}
CHINESE: dict[str, Any] = {
    "nlp.lang": "zh",
    "nlp.tokenizer": {"@tokenizers": "authorsent.ChineseTokenizer.v1"},
    **{f"components.{name}.annotations": ["POS", "TAG"] for name in ("author_opinion", "opinion_holder")},
}
# Each variant's settings at prediction time, and whether it uses the pipeline that was trained with CHAID.
VARIANTS: dict[str, tuple[bool, dict[str, Any]]] = {
    "CHAID": (True, {"chaid": "alone"}),
    "CRF": (False, {"chaid": "off"}),
    "CHAID+CRF": (True, {}),
    "+ name recovery": (True, {"name_recovery": True}),
    "Strategy A": (True, {"strategy": "A"}),
    "Strategy B": (True, {"strategy": "B"}),
}


def fit(rows: list[Row], settings: dict[str, Any], overrides: dict[str, Any] | None = None) -> Language:
    settings = {"strategy": "labeller", "name_recovery": False, "self_training": None, **settings}
    nlp = blank_pipeline("opinions_paper", {HOLDER + key: value for key, value in settings.items()} | (overrides or {}))
    examples = [make_example(nlp, row) for row in rows]
    steps_a_pass = sum(map(len, examples)) // BATCH_WORDS + 1
    n_steps = min(max(WANTED_STEPS, MIN_PASSES * steps_a_pass), MAX_PASSES * steps_a_pass)
    *_, optimizer = islice(training_steps(nlp, examples, BATCH_WORDS, LEARN_RATE), n_steps)
    with nlp.use_params(optimizer.averages):
        averaged = nlp.to_bytes(exclude=["vocab", "tokenizer"])
    return nlp.from_bytes(averaged, exclude=["vocab", "tokenizer"])


def set_f(rows: list[Row], predicted: list[list[Record]]) -> str:
    return percent(holder_scores([row["opinions"] for row in rows], predicted)["holder_accuracy"])


def opinion_sentences(data: Path, corpus: str, split: str) -> list[Row]:
    return [holders_only(row) for row in read_split(data, corpus, split) if named_holders(row["opinions"])]


def annotator_rows(data: Path, agreement: str) -> list[Row]:
    """Opinion sentences under the NTCIR-6 rule: an annotator who names no holder means the author."""
    rows = []
    for row in read_corpus(data, "holders/polnear_annotators"):
        merged = merge_annotations(
            row["annotations"], author_labelled=True, agreement=agreement, disputed_author="other"
        )
        if merged.opinions:
            annotations: dict[str, list[Record]] = {
                annotator: [{"holder": list(span)} for span in named_holders(records)] or [{"holder": "author"}]
                for annotator, records in row["annotations"].items()
            }
            votes = Counter(records[0]["holder"] == "author" for records in annotations.values())
            side = "author" if votes[True] > votes[False] else "other"
            gold = merge_annotations(annotations, author_labelled=True, agreement="strict", disputed_author=side)
            rows.append({"doc": row["doc"], "text": row["text"], "annotations": annotations, "opinions": gold.opinions})
    return rows


def folds(rows: list[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    for train, test in GroupKFold(N_FOLDS).split(rows, groups=[row["doc"] for row in rows]):
        yield [rows[index] for index in train], [rows[index] for index in test]


def author_table(data: Path) -> str:
    table = []
    for treatment in DISPUTED_AUTHOR:
        truth, guesses = [], []
        for train, test in folds(annotator_rows(data, "lenient")):
            overrides: dict[str, Any] = {
                "nlp.pipeline": ["author_opinion"],
                "components.author_opinion.disputed_author": treatment,
            }
            nlp = fit([{**row, "opinions": None} for row in train], {}, overrides)
            truth += ["author" in named_holders(row["opinions"]) for row in test]
            docs = nlp.pipe(row["text"] for row in test)
            guesses += [max(sentence._.author_opinion for sentence in doc.sents) > 0.5 for doc in docs]
        scores = precision_recall_fscore_support(truth, guesses, average="binary")[:3]
        table.append([treatment, *map(percent, (*scores, accuracy_score(truth, guesses)))])
    return markdown_table(["Disputed sentences count as", "Precision", "Recall", "F", "Accuracy"], table)


def variant_predictions(train: list[Row], test: list[Row], overrides: dict[str, Any]) -> dict[str, list[list[Record]]]:
    pipelines = {True: fit(train, {}, overrides), False: fit(train, PLAIN_CRF, overrides)}
    predictions = {}
    for name, (stacked, settings) in VARIANTS.items():
        component = pipelines[stacked].get_pipe("opinion_holder")
        vars(component).update({"chaid": "stacked", "name_recovery": False, "strategy": "labeller", **settings})
        predictions[name] = predict(pipelines[stacked], test)
    return predictions


def error_table(rows: list[Row], predicted: list[list[Record]]) -> str:
    """Wrong first holders, where both the answer and a gold holder are spans."""
    nlp = blank_pipeline("opinions_paper", {})
    read: Callable[..., Any] = nlp.get_pipe("opinion_holder").read  # type: ignore[attr-defined]
    errors: Counter[str] = Counter()
    for row, records in zip(rows, predicted, strict=True):
        gold = [holder for holder in named_holders(row["opinions"]) if holder != "author"]
        answer = (named_holders(records) or ["author"])[0]
        if gold and answer != "author" and answer not in gold:
            batch = read([nlp.make_doc(row["text"])])
            closest = max(gold, key=lambda span: min(span[1], answer[1]) - max(span[0], answer[0]))
            spans = [
                (batch.ends.searchsorted(start, "right"), batch.starts.searchsorted(end))
                for start, end in (answer, closest)
            ]
            errors[error_type(spans[0], spans[1], batch.sentences.words)] += 1
    return markdown_table(ERROR_TYPES, [[percent(errors[kind] / max(errors.total(), 1)) for kind in ERROR_TYPES]])


def main(data: Path) -> None:
    single = {
        name: [opinion_sentences(data, name, split) for split in ("train", "test")] for name in ("mpqa", "zh_cec")
    }
    overrides: dict[str, dict[str, Any]] = {"mpqa": {}, "zh_cec": CHINESE}
    methods, errors = [], ""
    for agreement in AGREEMENTS:
        parts = [(test, variant_predictions(train, test, {})) for train, test in folds(annotator_rows(data, agreement))]
        rows = [row for test, _ in parts for row in test]
        scores = [set_f(rows, [records for _, found in parts for records in found[name]]) for name in VARIANTS]
        methods.append([f"polnear_annotators, {agreement}", *scores])
    tag_sets = []
    for corpus, (train, test) in single.items():
        found = variant_predictions(train, test, overrides[corpus])
        methods.append([corpus, *(set_f(test, found[name]) for name in VARIANTS)])
        errors = errors or error_table(test, found["CHAID+CRF"])
        pipelines = (
            fit(train[:N_LABELLED], {**PLAIN_CRF, "model.tag_set": name}, overrides[corpus]) for name in SPELLINGS
        )
        tag_sets.append([corpus, *(set_f(test, predict(nlp, test)) for nlp in pipelines)])

    train, test = single["mpqa"]
    partly = train[:N_LABELLED] + [{"text": row["text"]} for row in train[N_LABELLED : 4 * N_LABELLED]]
    thresholds = (None, 0.5, 0.7, 0.9)
    self_trained = [set_f(test, predict(fit(partly, {**PLAIN_CRF, "self_training": t}), test)) for t in thresholds]
    tables = [
        author_table(data),
        markdown_table(["Corpus", *VARIANTS], methods),
        markdown_table(["Corpus", *SPELLINGS], tag_sets),
        markdown_table(["Self-training threshold", *(str(t or "off") for t in thresholds)], [["mpqa", *self_trained]]),
        errors,
    ]
    publish("holders_paper", "\n\n".join(tables))


if __name__ == "__main__":
    typer.run(main)
