"""The `author_opinion` component: whether a sentence gives no opinion, the writer's or someone else's."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from types import MappingProxyType

import numpy as np
from spacy.tokens import Doc

from spacy_authorsent.opinions.calibration import Calibration, fit_calibration, logit
from spacy_authorsent.opinions.gold import CLASSES, Gold
from spacy_authorsent.opinions.losses import class_loss, class_targets
from spacy_authorsent.opinions.records import SCORE_DIGITS
from spacy_authorsent.pipeline.layers.heads import FITTED, READS_SENTENCES, SAMPLE_DOCS
from spacy_authorsent.pipeline.opinion_pipe import OpinionPipe
from spacy_authorsent.pipeline.word_batch import WordBatch

Predictions = list[tuple[WordBatch, list[list[float | None]]]]


class AuthorOpinion(OpinionPipe):
    """Sets `sent._.author_opinion`, and sentence starts where a Doc has none.

    The model may be one of ours, or any of spaCy's textcat architectures, which then gets a Doc a sentence.
    """

    # "other" is the probability of someone else's opinion, given that there is none of the writer's.
    uncalibrated = MappingProxyType({"author": Calibration(), "other": Calibration()})

    @property
    def learns_by_steps(self) -> bool:
        return not self.model.attrs.get(FITTED)

    def _inputs(self, batch: WordBatch, sentences: Iterable[int] | None = None) -> list[Doc]:
        if self.model.attrs.get(READS_SENTENCES):
            return batch
        return [batch.sentence_doc(index) for index in sentences or range(len(batch.sentences))]

    def initialize_model(self, batch: WordBatch, gold: Gold) -> None:
        truth, competing = class_targets(gold.sentences)
        targets = np.where(competing, truth, np.nan).astype(np.float32)
        if self.model.attrs.get(READS_SENTENCES):
            self.model.initialize(batch, targets)
        else:
            sample = self._inputs(batch, range(min(SAMPLE_DOCS, len(batch.sentences))))
            self.model.initialize(sample, np.zeros((len(sample), len(CLASSES)), np.float32))

    def learn(self, batch: WordBatch, gold: Gold) -> float:
        probabilities, backprop = self.model.begin_update(self._inputs(batch))
        loss, gradient = class_loss(probabilities, gold.sentences)
        backprop(gradient)
        return loss / len(gradient)

    def _logits(self, batch: WordBatch) -> tuple[np.ndarray, np.ndarray]:
        none, author, other = self.model.predict(self._inputs(batch)).T.astype(np.float64) + 1e-12
        return logit(author / (none + author + other)), logit(other / (none + other))

    def fit_calibrations(self, held_out: list[tuple[WordBatch, Gold]]) -> dict[str, Calibration]:
        author, other = np.hstack([self._logits(batch) for batch, _ in held_out])
        truth, competing = class_targets(np.vstack([gold.sentences for _, gold in held_out]))
        trials = {"author": (author, 1, competing[:, 1]), "other": (other, 2, competing[:, 2] & ~truth[:, 1])}
        return {
            name: fit_calibration(Calibration(), [logits[known]], truth[known, label], truth[known, label].sum())
            for name, (logits, label, known) in trials.items()
        }

    def predict(self, docs: Sequence[Doc]) -> Predictions:
        return [(batch, self._score(batch) if len(batch.sentences) else []) for batch in self.read_in_parts(docs)]

    def _score(self, batch: WordBatch) -> list[list[float | None]]:
        """[start, end, P(author), P(someone else)] for each sentence. P(author) is None if it was never taught."""
        author_logits, other_logits = self._logits(batch)
        knows_author = "author" in (self.fields or ())
        author = (self.calibrations["author"](author_logits) * knows_author).round(SCORE_DIGITS)
        other = ((1 - author) * self.calibrations["other"](other_logits)).round(SCORE_DIGITS)
        rows = zip(batch.sentence_offsets(), author.tolist(), other.tolist(), strict=True)
        return [[*offsets, p_author if knows_author else None, p_other] for offsets, p_author, p_other in rows]

    def set_annotations(self, docs: Sequence[Doc], predictions: Predictions) -> None:
        done = 0
        for batch, scored in predictions:
            own = docs[done : (done := done + len(batch))]
            batch.write_sentence_starts(own)
            for doc, (first, stop) in zip(own, pairwise(batch.sentences.documents), strict=True):
                doc._.sentence_opinions = scored[first:stop]
