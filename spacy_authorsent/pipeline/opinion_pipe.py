"""What the two opinion components share: reading Docs and gold, the training step, and saved state."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger, minibatch
from thinc.api import Model, Optimizer, set_dropout_rate

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import InputError, ModelError, SettingError
from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.lang.words import DICTIONARY_LISTS, get_lexicon
from spacy_authorsent.opinions.annotators import AGREEMENTS, DISPUTED_AUTHOR, merge_annotations
from spacy_authorsent.opinions.calibration import Calibration
from spacy_authorsent.opinions.gold import Annotation, Gold
from spacy_authorsent.opinions.operators import learn_operators
from spacy_authorsent.pipeline.base import Component
from spacy_authorsent.pipeline.examples import gold_row
from spacy_authorsent.pipeline.layers.state import load_model_state, model_state
from spacy_authorsent.pipeline.saving import State
from spacy_authorsent.pipeline.upstream import training_inputs
from spacy_authorsent.pipeline.word_batch import ANNOTATIONS, WordBatch

# Arrays for more tokens than this fall out of the processor's cache, and memory would follow the batch size.
TOKENS_AT_ONCE = 8192
CALIBRATION_DOCS = 128
MAX_PASSES = 1_000_000
MISFITS = {
    "widened": "begin or end inside a token, and were widened to it",
    "without_words": "cover no token, and were left out",
    "overlapping": "are holders that overlap a longer or earlier one, and were left out",
}


class OpinionPipe(Component, TrainablePipe):
    """`fields` names what the training data had gold for; it is None until there is a trained model."""

    uncalibrated: Mapping[str, Calibration]

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        annotations: Sequence[str],
        agreement: str,
        disputed_author: str,
        max_passes: int | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        for annotation in annotations:
            check_choice("each of annotations", annotation, ANNOTATIONS)
        check_choice("agreement", agreement, AGREEMENTS)
        check_choice("disputed_author", disputed_author, DISPUTED_AUTHOR)
        if max_passes is not None:
            check_setting("max_passes", max_passes, 1, MAX_PASSES)
        register_extensions()
        super().__init__(nlp.vocab, model, name)
        self.scorer = scorer
        self.tokenizer, self.lang = nlp.tokenizer, nlp.lang
        self.annotations = tuple(dict.fromkeys(annotations))
        self.agreement, self.disputed_author = agreement, disputed_author
        self.max_passes = max_passes
        self._n_examples = self._n_seen = self._n_steps = 0
        # A listener is handed vectors for the tokens as they are, markup included.
        self.listens = any("listener" in node.name for node in model.walk())
        self.fields: frozenset[str] | None = None
        self.dictionary: tuple[tuple[str, tuple[str, ...]], ...] = ()
        self.calibrations = dict(self.uncalibrated)

    @property
    def is_trained(self) -> bool:
        return self.fields is not None

    @property
    def learns_by_steps(self) -> bool:
        return True

    @property
    def passes(self) -> float:
        """How often `update` has been through as many examples as `initialize` saw."""
        return self._n_seen / self._n_examples if self._n_examples else 0.0

    def read(self, docs: Iterable[Doc]) -> WordBatch:
        lexicon = get_lexicon(self.lang or "xx", self.dictionary)
        return WordBatch(
            docs, lexicon, tokenizer=None if self.listens else self.tokenizer, annotations=self.annotations
        )

    def read_in_parts(self, docs: Sequence[Doc]) -> Iterator[WordBatch]:
        start = n_tokens = 0
        for stop, doc in enumerate(docs, 1):
            n_tokens += len(doc)
            if n_tokens >= TOKENS_AT_ONCE or stop == len(docs):
                yield self.read(docs[start:stop])
                start, n_tokens = stop, 0

    def annotation(self, example: Example) -> Annotation:
        row, extensions = gold_row(example.reference), example.reference._
        opinions = extensions.opinions
        if opinions is None and isinstance(row.get("annotations"), dict):
            return merge_annotations(
                row["annotations"],
                author_labelled=extensions.author_labelled,
                agreement=self.agreement,
                disputed_author=self.disputed_author,
            )
        return Annotation(opinions, extensions.author_labelled, row.get("objective_speech") or ())

    def gold(self, batch: WordBatch, examples: Sequence[Example], fields: Iterable[str] | None = None) -> Gold:
        knows_author = "author" in (fields or self.fields or ())
        annotations = [self.annotation(example) for example in examples]
        return Gold(batch.sentences, batch.starts, batch.ends, annotations, knows_author=knows_author)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dictionary: dict[str, list[str]] | None = None,
        lexicon: dict[str, float] | None = None,
    ) -> None:
        """dictionary: your own names, titles, operators, and positive, negative and neutral words.
        lexicon: more sentiment words, by the sign of their scores.
        """
        if nlp is not None and nlp.config["training"]["max_epochs"] == -1:
            raise SettingError(f"'{self.name}' takes its features from all the examples, so max_epochs cannot be -1")
        examples = list(get_examples())
        opinions = [record for example in examples for record in self.annotation(example).opinions or ()]
        if not opinions:
            raise InputError(f"'{self.name}' found no opinion among {len(examples):,} training examples")
        authors = ["author" if any(record["holder"] == "author" for record in opinions) else "other"]
        docs = [doc for doc, _ in training_inputs(examples, nlp, self.name, annotate=bool(self.annotations))]

        lists = _word_lists(dictionary or {}, lexicon or {})
        self.dictionary = _frozen(lists)
        batch = self.read(docs)
        gold = self.gold(batch, examples, authors)
        if not len(batch.sentences):
            raise InputError(f"'{self.name}' found no word in the training examples")
        lists["operators"] += learn_operators(batch.sentences.words, gold)
        self.dictionary = _frozen(lists)
        self._report_misfits(gold)

        self.calibrations = dict(self.uncalibrated)
        self._n_examples, self._n_seen, self._n_steps = len(examples), 0, 0
        self.initialize_model(self.read(docs), gold)
        self.fields = frozenset(name for name, count in gold.counts.items() if count) - {*MISFITS, "spans"}

    def _report_misfits(self, gold: Gold) -> None:
        gold.disjoint_spans("holder")
        for kind, outcome in MISFITS.items():
            if gold.counts[kind]:
                logger.warning(
                    "%s: %d of %d annotated spans %s", self.name, gold.counts[kind], gold.counts["spans"], outcome
                )

    def initialize_model(self, batch: WordBatch, gold: Gold) -> None:
        raise NotImplementedError

    def learn(self, batch: WordBatch, gold: Gold) -> float:
        """Backpropagate the batch's loss, and return it."""
        raise NotImplementedError

    def fit_calibrations(self, held_out: list[tuple[WordBatch, Gold]]) -> dict[str, Calibration]:
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self.require_trained()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        # spaCy's patience counts steps, and on a small corpus nearly all of them would be wasted.
        is_done = self.max_passes is not None and self.passes >= self.max_passes and not self.listens
        if is_done or not examples or not self.learns_by_steps:
            return losses
        batch = self.read(example.predicted for example in examples)
        if len(batch.sentences):
            self._n_seen += len(examples)
            self._n_steps += 1
            set_dropout_rate(self.model, drop)
            losses[self.name] += self.learn(batch, self.gold(batch, examples))
            if sgd:
                self.finish_update(sgd)
        return losses

    def calibrate(self, examples: Iterable[Example], nlp: Language | None = None) -> None:
        """Fit scores and thresholds to examples that the model was not trained on."""
        if self._n_steps == 1:
            # spaCy saves after its first step, and a fit to that noise would spoil the next checkpoint's score.
            return
        examples = list(examples)
        docs = (doc for doc, _ in training_inputs(examples, nlp, self.name, annotate=True))
        held_out = []
        for pairs in minibatch(zip(docs, examples, strict=True), CALIBRATION_DOCS):
            batch = self.read(doc for doc, _ in pairs)
            if len(batch.sentences):
                held_out.append((batch, self.gold(batch, [example for _, example in pairs])))
        if held_out:
            self.calibrations = self.fit_calibrations(held_out)

    def get_state(self) -> State:
        return {
            "fields": sorted(self.fields or ()),
            "dictionary": dict(self.dictionary),
            "calibrations": {name: calibration.to_state() for name, calibration in self.calibrations.items()},
            "layers": model_state(self.model),
        }

    def set_state(self, state: State) -> None:
        words = [*state["fields"], *(word for words in state["dictionary"].values() for word in words)]
        if not all(isinstance(word, str) for word in words):
            raise ModelError("its fields and dictionary must hold only strings")
        self.fields = None
        self.calibrations = {
            name: Calibration.from_state(name, state["calibrations"][name], len(start.weights))
            for name, start in self.uncalibrated.items()
        }
        load_model_state(self.model, state["layers"])
        self.dictionary, self.fields = _frozen(state["dictionary"]), frozenset(state["fields"])


def _word_lists(dictionary: Mapping[str, Sequence[str]], lexicon: Mapping[str, float]) -> dict[str, list[str]]:
    for name, words in dictionary.items():
        check_choice("each key of dictionary", name, DICTIONARY_LISTS)
        if isinstance(words, str):
            raise SettingError(f"dictionary.{name} must be a list of words, not {words!r}")
    lists = {name: list(dictionary.get(name, ())) for name in DICTIONARY_LISTS}
    for word, score in lexicon.items():
        lists[("neutral", "positive", "negative")[int(np.sign(score))]].append(word)
    return lists


def _frozen(lists: Mapping[str, Iterable[str]]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple((name, tuple(sorted(set(words)))) for name, words in sorted(lists.items()))
