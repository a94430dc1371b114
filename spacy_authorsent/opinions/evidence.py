"""What the tagger found in a batch, before any decision: candidate spans and sentence scores."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spacy_authorsent.crf.inference import Chain
from spacy_authorsent.crf.schemes import OUTSIDE
from spacy_authorsent.opinions.calibration import Calibration, fit_calibration, logit
from spacy_authorsent.opinions.gold import SENTENCE_FLAGS, UNKNOWN, Gold
from spacy_authorsent.opinions.words import Sentences

# Statements are long, so no one extent is likely even when a statement is certain: they take the best path.
SCORED_CHAINS = ("holder", "expression", "own_expression", "target", "own_target")
# Where each calibration starts. Its inputs: the tagger's score, the witness, the sentence classifier's score.
CALIBRATIONS = {
    **dict.fromkeys((*SCORED_CHAINS, "implicit"), Calibration()),
    **dict.fromkeys(("opinion", "author"), Calibration((1.0, 0.0))),
    **dict.fromkeys(("joint_opinion", "joint_author"), Calibration((0.5, 0.0, 0.5))),
}
# A sentence is likelier to have an opinion the surer the tagger is of any one word in these chains.
WITNESSES = {"author": ("own_expression",), "opinion": ("holder", "expression", "own_expression")}
LEAST_PROBABILITY = 0.02


class Candidates(NamedTuple):
    """Spans (n, 2) in text order that do not overlap, and their logits (n,)."""

    spans: np.ndarray
    logits: np.ndarray


def best_candidates(chain: Chain) -> Candidates:
    """The likeliest span, then the likeliest that is left, and so on."""
    spans, probabilities = chain.likely_spans(LEAST_PROBABILITY)
    taken = bytearray(len(chain.emissions))
    order = np.argsort(-probabilities, kind="stable")
    kept = np.zeros(len(spans), bool)
    for index, (start, end) in zip(order.tolist(), spans[order].tolist(), strict=True):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept[index] = True
    return Candidates(spans[kept], logit(probabilities[kept]))


@dataclass
class Evidence:
    """words, flags: the tagger's logits for WORD_FLAGS and SENTENCE_FLAGS.
    classes: (n_sentences, 2) the classifier's P(author) and P(other), NaN where it gave none.
    """

    sentences: Sentences
    chains: Mapping[str, Chain]
    words: np.ndarray
    flags: np.ndarray
    classes: np.ndarray
    fields: Collection[str]
    _candidates: dict[str, Candidates] = field(default_factory=dict)

    def candidates(self, name: str) -> Candidates:
        if name not in self._candidates:
            none = Candidates(np.zeros((0, 2), np.int64), np.zeros(0))
            self._candidates[name] = best_candidates(self.chains[name]) if name in self.fields else none
        return self._candidates[name]

    def best_path(self, name: str) -> np.ndarray:
        """(n, 2) the spans of a chain's best path."""
        if name not in self.fields:
            return np.zeros((0, 2), np.int64)
        chain = self.chains[name]
        return chain.scheme.decode(chain.best_path(), chain.bounds)

    def sentence_logits(self, name: str) -> list[np.ndarray]:
        """The inputs of a sentence calibration, (n_sentences,) each."""
        flag = name.removeprefix("joint_")
        logits = [self.flags[:, SENTENCE_FLAGS.index(flag)].astype(np.float64)]
        if flag in WITNESSES:
            outside = [self.chains[chain].marginals()[:, OUTSIDE] for chain in WITNESSES[flag] if chain in self.fields]
            surest = np.minimum.reduceat(np.min(outside, axis=0), self.sentences.bounds[:-1]) if outside else None
            logits.append(logits[0] if surest is None else logit(1 - surest))
        if name != flag:
            author, other = self.classes.T
            logits.append(logit(author if flag == "author" else np.nan_to_num(author) + other))
        return logits

    def sentence_probability(self, name: str, calibrations: Mapping[str, Calibration]) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's calibrated probability of a flag, and whether it reaches the threshold."""
        if name != "opinion" and name not in self.fields:
            return np.zeros(len(self.flags)), np.zeros(len(self.flags), bool)
        alone, joint = calibrations[name], calibrations.get(f"joint_{name}")
        logits = self.sentence_logits(f"joint_{name}" if joint else name)
        probabilities, thresholds = alone(*logits[: len(alone.weights)]), np.array(alone.threshold)
        if joint:
            classified = ~np.isnan(logits[-1])
            probabilities = np.where(classified, joint(*logits), probabilities)
            thresholds = np.where(classified, joint.threshold, thresholds)
        return probabilities, probabilities >= thresholds


def fit_calibrations(held_out: list[tuple[Evidence, Gold]]) -> dict[str, Calibration]:
    fitted = {}
    for name, prior in CALIBRATIONS.items():
        logits, truths, n_golds = zip(*(_trials(name, *batch) for batch in held_out), strict=True)
        fitted[name] = fit_calibration(prior, list(np.hstack(logits)), np.concatenate(truths), sum(n_golds))
    return fitted


def _trials(name: str, evidence: Evidence, gold: Gold) -> tuple[np.ndarray, np.ndarray, int]:
    """Logits (n_inputs, n) of the findings whose truth is known, that truth, and the number of true findings."""
    if name in SCORED_CHAINS:
        spans, logits = evidence.candidates(name)
        truth = np.array([(start, end) in gold.spans[name] for start, end in spans.tolist()], float)
        known = gold.known(name)[spans[:, 0]]
        return logits[None, known], truth[known], len(gold.spans[name])
    inputs = np.array(evidence.sentence_logits(name))
    truth = gold.sentences[:, SENTENCE_FLAGS.index(name.removeprefix("joint_"))]
    known = (truth != UNKNOWN) & ~np.isnan(inputs).any(axis=0)
    return inputs[:, known], truth[known], int(truth[known].sum())
