"""Training signals from gold that may be unknown. Each loss comes with its gradient for the logits."""

import numpy as np

from spacy_authorsent.crf.inference import Chain
from spacy_authorsent.crf.schemes import OUTSIDE
from spacy_authorsent.opinions.calibration import EPSILON, sigmoid
from spacy_authorsent.opinions.gold import AUTHOR, OTHER, UNKNOWN


def flag_loss(logits: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """Logistic loss of each flag whose truth is known."""
    known = np.nonzero(truth != UNKNOWN)
    scores, targets = logits[known], truth[known]
    gradient = np.zeros_like(logits)
    gradient[known] = sigmoid(scores) - targets
    return float((np.logaddexp(0, scores) - targets * scores).sum()), gradient


def class_targets(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From SENTENCE_FLAGS to the true class and the classes that it competes with, both (n_sentences, 3).

    The writer's opinion outranks another's. Where the writer's are not labelled, AUTHOR does not compete.
    """
    is_author, is_other = flags[:, AUTHOR] == 1, flags[:, OTHER] == 1
    truth = np.column_stack([~is_author & ~is_other, is_author, ~is_author & is_other])
    competing = np.ones_like(truth)
    competing[flags[:, AUTHOR] == UNKNOWN, 1] = False
    competing[(flags[:, OTHER] == UNKNOWN) & ~is_author] = False
    return truth & competing, competing


def class_loss(probabilities: np.ndarray, flags: np.ndarray) -> tuple[float, np.ndarray]:
    """Cross-entropy among the competing classes alone."""
    truth, competing = class_targets(flags)
    shares = (probabilities + EPSILON) * competing
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), EPSILON)
    return float(-np.log(shares[truth]).sum()), (shares - truth).astype(np.float32)


def self_labelled(chain: Chain, allowed: np.ndarray, threshold: float) -> np.ndarray:
    """The paper's "co-training": an unannotated sentence takes its best path as gold, if that path is at
    least `threshold` likely and has a holder.
    """
    path = chain.best_path()
    guessed = path[:, None] == np.arange(chain.scheme.n_tags)
    has_holder = np.add.reduceat(path != OUTSIDE, chain.bounds[:-1]) > 0
    is_confident = np.repeat(has_holder & (chain.probability(guessed) >= threshold), np.diff(chain.bounds))
    return np.where((is_confident & allowed.all(axis=1))[:, None], guessed, allowed)
