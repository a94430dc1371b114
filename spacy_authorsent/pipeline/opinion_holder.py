"""The `opinion_holder` component: who says what."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from thinc.api import Model

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import InputError, ModelError, SettingError
from spacy_authorsent.opinions import chaid
from spacy_authorsent.opinions.attribution import apply_rules
from spacy_authorsent.opinions.calibration import Calibration
from spacy_authorsent.opinions.evidence import CALIBRATIONS, Evidence, fit_calibrations
from spacy_authorsent.opinions.gold import CHAINS, Gold, Record
from spacy_authorsent.opinions.holders import STRATEGIES, Opinion, choose_by_strategy, choose_jointly, labelled_holders
from spacy_authorsent.opinions.linking import link_fields, link_stated_parents
from spacy_authorsent.opinions.losses import flag_loss, self_labelled
from spacy_authorsent.opinions.names import name_holders
from spacy_authorsent.opinions.records import add_lexical_polarity, to_records
from spacy_authorsent.opinions.recovery import recover_names
from spacy_authorsent.pipeline.layers.heads import Tagged
from spacy_authorsent.pipeline.opinion_pipe import OpinionPipe
from spacy_authorsent.pipeline.saving import State
from spacy_authorsent.pipeline.word_batch import WordBatch

CHAID_USES = ("off", "alone", "stacked")
LABEL = "HOLDER"
# Self-training waits for this many passes over the examples.
WARM_UP_PASSES = 2

Predictions = list[tuple[WordBatch, list[list[Record]]]]


class OpinionHolder(OpinionPipe):
    """Sets `doc._.opinions` and the holders' spans, and sentence starts where a Doc has none."""

    uncalibrated = CALIBRATIONS

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        spans_key: str,
        strategy: str,
        chaid: str,
        rules: bool,
        name_recovery: bool,
        self_training: float | None,
        **shared: Any,
    ) -> None:
        check_choice("strategy", strategy, STRATEGIES)
        check_choice("chaid", chaid, CHAID_USES)
        if self_training is not None:
            check_setting("self_training", self_training, 0.0, 1.0)
        super().__init__(nlp, name, model, **shared)
        self.spans_key, self.strategy, self.chaid = spans_key, strategy, chaid
        self.rules, self.name_recovery, self.self_training = rules, name_recovery, self_training
        self.tree: Any = None

    def initialize_model(self, batch: WordBatch, gold: Gold) -> None:
        if self.chaid != "off":
            known = gold.known("holder")
            is_holder = np.zeros(len(known), bool)
            for start, end in gold.spans["holder"]:
                is_holder[start:end] = True
            if not known.any():
                raise InputError(f"'{self.name}' found no sentence with annotated holders")
            self.tree = chaid.fit_tree(chaid.category_table(batch.sentences)[:, known], is_holder[known])
            self._run_tree(batch)
        self.model.initialize(batch)

    def _run_tree(self, batch: WordBatch) -> None:
        if self.chaid != "off":
            columns = batch.sentences.words.columns
            columns["chaid_rate"] = self.tree.predict(chaid.category_table(batch.sentences))
            columns["chaid"] = columns["chaid_rate"] > 0.5

    def learn(self, batch: WordBatch, gold: Gold) -> float:
        self._run_tree(batch)
        tagged, backprop = self.model.begin_update(batch)
        word_loss, d_words = flag_loss(tagged.words, gold.words)
        sentence_loss, d_sentences = flag_loss(tagged.sentences, gold.sentences)
        total, d_chains = word_loss + sentence_loss, {}
        for name in CHAINS:
            if name in (self.fields or ()):
                chain = tagged.chains[name]
                allowed = gold.allowed_tags(name, chain.scheme)
                if name == "holder" and self.self_training is not None and self.passes > WARM_UP_PASSES:
                    allowed = self_labelled(self.model.predict(batch).chains[name], allowed, self.self_training)
                loss, *d_chains[name] = chain.loss(allowed)
                total += loss
        backprop(Tagged(d_chains, d_words, d_sentences))
        return total / len(batch.sentences)

    def _evidence(self, batch: WordBatch) -> Evidence:
        self._run_tree(batch)
        chains, words, flags = self.model.predict(batch)
        return Evidence(batch.sentences, chains, words, flags, _classes(batch), self.fields or ())

    def fit_calibrations(self, held_out: list[tuple[WordBatch, Gold]]) -> dict[str, Calibration]:
        return fit_calibrations([(self._evidence(batch), gold) for batch, gold in held_out])

    def predict(self, docs: Sequence[Doc]) -> Predictions:
        return [(batch, self._records(batch)) for batch in self.read_in_parts(docs)]

    def _records(self, batch: WordBatch) -> list[list[Record]]:
        sentences = batch.sentences
        if not len(sentences):
            return [[] for _ in batch]
        evidence = self._evidence(batch)
        chosen = self._choose(evidence)
        if self.name_recovery:
            recover_names(sentences, chosen)
        link_fields(evidence, self.calibrations, chosen)
        if self.rules:
            apply_rules(sentences, chosen, evidence.fields)
        for opinions in chosen:
            if len(opinions) > 1:
                link_stated_parents(opinions)
        name_holders(sentences, chosen)
        add_lexical_polarity(sentences, chosen)
        return to_records(sentences, batch.starts, batch.ends, chosen)

    def _choose(self, evidence: Evidence) -> list[list[Opinion]]:
        if self.chaid == "alone":
            holders = chaid.join_phrases(evidence.sentences, evidence.sentences.words.columns["chaid_rate"])
        else:
            holders = evidence.candidates("holder") if self.strategy == "joint" else labelled_holders(evidence)
        if self.strategy == "joint":
            return choose_jointly(evidence, self.calibrations, holders)
        if self.strategy != "labeller" and np.isnan(evidence.classes[:, 1]).any():
            raise SettingError(f"strategy {self.strategy} needs author_opinion before '{self.name}' in the pipeline")
        return choose_by_strategy(self.strategy, evidence, self.calibrations["holder"], holders)

    def set_annotations(self, docs: Sequence[Doc], predictions: Predictions) -> None:
        done = 0
        for batch, documents in predictions:
            own = docs[done : (done := done + len(batch))]
            batch.write_sentence_starts(own)
            for doc, records in zip(own, documents, strict=True):
                doc._.opinions = records
                holders = sorted({tuple(record["holder"]) for record in records if isinstance(record["holder"], list)})
                doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, spans=_spans(doc, holders))

    def get_state(self) -> State:
        return {**super().get_state(), "tree": self.tree and self.tree._asdict()}

    def set_state(self, state: State) -> None:
        if state["tree"] is None and self.chaid != "off":
            raise ModelError(f'it was trained without a tree, so chaid cannot be "{self.chaid}"')
        self.tree = state["tree"] and chaid.Tree.from_state(state["tree"])
        super().set_state(state)


def _spans(doc: Doc, holders: list[tuple[int, ...]]) -> list[Span]:
    spans = (doc.char_span(start, end, LABEL, alignment_mode="expand") for start, end in holders)
    return [span for span in spans if span is not None]


def _classes(batch: WordBatch) -> np.ndarray:
    """(n_sentences, 2) what `author_opinion` made of the same sentences; NaN where it did not see one."""
    offsets, documents = batch.sentence_offsets(), batch.sentences.documents
    found = []
    for index, doc in enumerate(batch.source.docs):
        scored = {(start, end): classes for start, end, *classes in doc._.sentence_opinions or ()}
        own = offsets[documents[index] : documents[index + 1]]
        found += [scored.get((start, end), (None, None)) for start, end in own]
    return np.array(found, float)
