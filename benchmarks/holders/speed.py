"""Training and tagging speed on PolNeAR, against python-crfsuite and spaCy's NER.

python -m benchmarks.holders.speed DATA

Every system starts from tokenised Docs, and its times include its features.
"""

import re
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pycrfsuite
import spacy
import typer
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from benchmarks.common import Comparison, Result, markdown_table, peak_mb, publish, timed
from benchmarks.holders.scoring import Row, blank_pipeline, holders_only, percent, read_split, training_steps
from benchmarks.holders.stock_ner import entity_doc
from spacy_authorsent.opinions.metrics import f_score
from spacy_authorsent.pipeline.examples import make_example

Spans = set[tuple[int, int, int]]

CRFSUITE = "python-crfsuite"
PEER_SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 60}
STEPS_A_CHECK, MAX_CHECKS, BATCH_WORDS, LEARN_RATE = 100, 30, 600, 0.004
NER_STEPS = 30
ENCODER = "components.opinion_holder.model.encoder"
LINEAR = {
    "components.opinion_holder.model": {"@architectures": "authorsent.OpinionTagger.v1", "dropout": 0.0},
    ENCODER: {"@architectures": "authorsent.HashedEncoder.v1", "depth": 0, "width": 16, "dropout": 0.1},
    f"{ENCODER}.features": ["forms", "classes", "window"],
}


def peer_features(doc: Doc) -> list[list[str]]:
    """Windows of words, shapes and suffixes, built once a token."""
    described = [(token.lower_, token.shape_, token.suffix_) for token in doc]
    padded = [("", "", "")] * 2 + described + [("", "", "")] * 2
    return [
        [
            f"{offset}{kind}{value}"
            for offset in range(5)
            for kind, value in zip("wsx", padded[index + offset], strict=True)
        ]
        for index in range(len(doc))
    ]


def train_peer(gold: Sequence[Doc], path: str) -> None:
    trainer = pycrfsuite.Trainer(params=PEER_SETTINGS, verbose=False)
    for doc in gold:
        trainer.append(peer_features(doc), [token.ent_iob_ for token in doc])
    trainer.train(path)


def tag_with_peer(tagger: Any, docs: Sequence[Doc]) -> list[list[str]]:
    return [tagger.tag(peer_features(doc)) for doc in docs]


def peer_spans(tagged: list[list[str]]) -> Spans:
    found = set()
    for row, tags in enumerate(tagged):
        found |= {(row, *match.span()) for match in re.finditer("[BI]I*", "".join(tags))}
    return found


def tag_holders(nlp: Language, docs: Sequence[Doc]) -> Spans:
    """The holders on the CRF's best path: what the peer computes, without the rest of each record."""
    component: Any = nlp.get_pipe("opinion_holder")
    found, done = set(), 0
    for batch in component.read_in_parts(docs):
        chain = component.model.predict(batch).chains["holder"]
        first, last = (batch.tokens[chain.scheme.decode(chain.best_path(), chain.bounds) - [0, 1]]).T
        rows = batch.token_bounds.searchsorted(first, "right") - 1
        found |= set(
            zip(rows + done, first - batch.token_bounds[rows], last + 1 - batch.token_bounds[rows], strict=True)
        )
        done += len(batch)
    return found


def train_until(nlp: Language, examples: list[Example], score: Callable[[], float], goal: float) -> tuple[float, float]:
    """The dev score reached, and the CPU seconds of set-up and updates that it took."""
    steps, reached, total = training_steps(nlp, examples, BATCH_WORDS, LEARN_RATE), 0.0, 0.0
    for _ in range(MAX_CHECKS):
        optimizers, seconds = timed(lambda: list(islice(steps, STEPS_A_CHECK)))
        total += seconds
        with nlp.use_params(optimizers[-1].averages):
            reached = score()
        if reached >= goal:
            break
    return reached, total


def fastest(work: Callable[[list[Doc]], Any], nlp: Language, rows: list[Row], rounds: int = 3) -> float:
    batches = [[nlp.make_doc(row["text"]) for row in rows] for _ in range(rounds)]
    return min(timed(partial(work, docs))[1] for docs in batches)


def with_peak(work: Callable[[], Result]) -> tuple[Result, float]:
    peak_mb()
    return work(), peak_mb()


def compare_with_crfsuite(train: list[Row], dev: list[Row]) -> list[Comparison]:
    blank = spacy.blank("en")
    gold, dev_docs = ([entity_doc(blank, row) for row in rows] for rows in (train, dev))
    examples = [make_example(blank, holders_only(row)) for row in train]
    wanted = {(row, ent.start, ent.end) for row, doc in enumerate(dev_docs) for ent in doc.ents}
    tagger = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        (_, peer_training), peer_peak = with_peak(partial(timed, partial(train_peer, gold, f"{folder}/model")))
        tagger.open(f"{folder}/model")
    goal = f_score(wanted, peer_spans(tag_with_peer(tagger, dev_docs))) or 0.0
    peer_tagging = fastest(partial(tag_with_peer, tagger), blank, dev)

    comparisons = []
    for name, overrides in (("linear", LINEAR), ("default", {})):
        nlp = blank_pipeline("opinions", {"nlp.pipeline": ["opinion_holder"], **overrides})
        score = partial(_dev_score, nlp, dev_docs, wanted)
        (reached, training), peak = with_peak(partial(train_until, nlp, examples, score, goal))
        tagging = fastest(partial(tag_holders, nlp), blank, dev)
        note = f"dev span F {percent(reached)} against {percent(goal)}"
        comparisons += [
            Comparison(f"CRF training to equal F1, {name}", CRFSUITE, training, peer_training, note, peak, peer_peak),
            Comparison(f"CRF tagging, {name}", CRFSUITE, tagging, peer_tagging, f"{sum(map(len, dev_docs)):,} tokens"),
        ]
    return comparisons


def compare_with_ner(train: list[Row], dev: list[Row]) -> Comparison:
    """Both are trained only until they find holders: further training does not change their speed."""
    ours = blank_pipeline("opinions", {})
    examples = [make_example(ours, row) for row in train[:3000]]
    list(islice(training_steps(ours, examples, BATCH_WORDS, LEARN_RATE), 3 * STEPS_A_CHECK))
    ner = spacy.util.load_model_from_config(init_config(lang="en", pipeline=["ner"]), auto_fill=True)
    entities = [Example(ner.make_doc(row["text"]), entity_doc(ner, row)) for row in train[: 32 * NER_STEPS]]
    optimizer = ner.initialize(lambda: entities)
    for batch in spacy.util.minibatch(entities, 32):
        ner.update(batch, sgd=optimizer)
    (seconds, peak), (peer, peer_peak) = (
        with_peak(partial(fastest, partial(_annotate, nlp), nlp, dev, rounds=2)) for nlp in (ours, ner)
    )
    return Comparison("Both opinion components, every field", "spaCy NER", seconds, peer, "", peak, peer_peak)


def compare(data: Path) -> list[Comparison]:
    train, dev = (read_split(data, "polnear", split) for split in ("train", "dev"))
    return [*compare_with_crfsuite(train, dev), compare_with_ner(train, dev)]


def _dev_score(nlp: Language, docs: list[Doc], wanted: Spans) -> float:
    return f_score(wanted, tag_holders(nlp, docs)) or 0.0


def _annotate(nlp: Language, docs: list[Doc]) -> list[Doc]:
    return list(nlp.pipe(docs, batch_size=256))


def main(data: Path) -> None:
    rows = [
        [path, peer, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x", note]
        for path, peer, ours, theirs, note, *_ in compare(data)
    ]
    publish("holders_speed", markdown_table(["Path", "Peer", "Ours (s)", "Peer (s)", "Ratio", "Note"], rows))


if __name__ == "__main__":
    typer.run(main)
