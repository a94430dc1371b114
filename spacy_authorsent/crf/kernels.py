"""Forward-backward, Viterbi and span probabilities over a batch of sentences.

Sentence s is rows `bounds[s]:bounds[s + 1]`. Transition tables are (n_tags + 1, n_tags + 1), with the
sentence's edge last. The kernels trust their arguments: `crf.inference` checks them.
"""

from typing import NamedTuple

import numpy as np

from spacy_authorsent.compiled import compile_kernel
from spacy_authorsent.crf.schemes import OUTSIDE

# Emissions further than this below a word's best are raised to it, so no legal path underflows to zero.
LOG_FLOOR = -100.0

kernel = compile_kernel()


class Lattice(NamedTuple):
    """Scaled so that `alpha * beta` is each tag's marginal and each row of `alpha` sums to one."""

    weights: np.ndarray  # (n_words, n_tags) exponentiated emissions, divided by the word's scale
    alpha: np.ndarray  # (n_words, n_tags)
    beta: np.ndarray  # (n_words, n_tags)
    log_partition: np.ndarray  # (n_sentences,)


@kernel
def forward_backward(
    emissions: np.ndarray, allowed: np.ndarray, moves: np.ndarray, bounds: np.ndarray, lattice: Lattice
) -> None:
    """Fill `lattice` for the paths that use only `allowed` tags. `moves` are exponentiated transitions."""
    weights, alpha, beta, log_partition = lattice
    edge = n_tags = emissions.shape[1]
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        if last < first:
            log_partition[sentence] = 0.0
            continue
        log_total = 0.0
        for word in range(first, last + 1):
            best = -np.inf
            for tag in range(n_tags):
                if allowed[word, tag] and emissions[word, tag] > best:
                    best = emissions[word, tag]
            scale = 0.0
            for tag in range(n_tags):
                weight = np.exp(max(emissions[word, tag] - best, LOG_FLOOR)) if allowed[word, tag] else 0.0
                arriving = moves[edge, tag]
                if word > first:
                    arriving = 0.0
                    for previous in range(n_tags):
                        arriving += alpha[word - 1, previous] * moves[previous, tag]
                weights[word, tag] = weight
                alpha[word, tag] = weight * arriving
                scale += weight * arriving
            for tag in range(n_tags):
                weights[word, tag] /= scale
                alpha[word, tag] /= scale
            log_total += best + np.log(scale)

        leaving = 0.0
        for tag in range(n_tags):
            leaving += alpha[last, tag] * moves[tag, edge]
        log_partition[sentence] = log_total + np.log(leaving)
        for tag in range(n_tags):
            beta[last, tag] = moves[tag, edge] / leaving
        for word in range(last - 1, first - 1, -1):
            for tag in range(n_tags):
                ahead = 0.0
                for following in range(n_tags):
                    ahead += moves[tag, following] * weights[word + 1, following] * beta[word + 1, following]
                beta[word, tag] = ahead


@kernel
def count_transitions(lattice: Lattice, moves: np.ndarray, bounds: np.ndarray, counts: np.ndarray) -> None:
    """Add how often each transition is expected to be taken to `counts`."""
    weights, alpha, beta, _ = lattice
    edge = n_tags = alpha.shape[1]
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        if last < first:
            continue
        for tag in range(n_tags):
            counts[edge, tag] += alpha[first, tag] * beta[first, tag]
            counts[tag, edge] += alpha[last, tag] * beta[last, tag]
        for word in range(first + 1, last + 1):
            for tag in range(n_tags):
                ahead = weights[word, tag] * beta[word, tag]
                for previous in range(n_tags):
                    counts[previous, tag] += alpha[word - 1, previous] * moves[previous, tag] * ahead


@kernel
def viterbi(
    emissions: np.ndarray, transitions: np.ndarray, bounds: np.ndarray, ahead: np.ndarray, path: np.ndarray
) -> None:
    """Write the best tags to `path`. `ahead` (n_words, n_tags) is scratch: the best score from there on."""
    edge = n_tags = emissions.shape[1]
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        for word in range(last, first - 1, -1):
            for tag in range(n_tags):
                best = transitions[tag, edge]
                if word < last:
                    best = -np.inf
                    for following in range(n_tags):
                        best = max(best, transitions[tag, following] + ahead[word + 1, following])
                ahead[word, tag] = best + emissions[word, tag]
        previous = edge
        for word in range(first, last + 1):
            best, path[word] = -np.inf, OUTSIDE
            for tag in range(n_tags):
                if transitions[previous, tag] + ahead[word, tag] > best:
                    best, path[word] = transitions[previous, tag] + ahead[word, tag], tag
            previous = path[word]


@kernel
def find_spans(
    lattice: Lattice, within: np.ndarray, between: np.ndarray, bounds: np.ndarray, floor: float, out: np.ndarray
) -> int:
    """Write (start, end, probability) of every span at least `floor` likely to `out`; return how many.

    `within` holds the moves that continue a span and `between` the others. At most 1 / floor starts can
    still be likely enough at any word, so the cost is linear. The count may exceed the room in `out`.
    """
    weights, alpha, beta, _ = lattice
    edge = n_tags = alpha.shape[1]
    inside, extended = np.empty(n_tags), np.empty(n_tags)
    n_found = 0
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        for start in range(first, last + 1):
            if alpha[start, OUTSIDE] * beta[start, OUTSIDE] > 1.0 - floor:
                continue
            for tag in range(n_tags):
                arriving = between[edge, tag]
                if start > first:
                    arriving = 0.0
                    for previous in range(n_tags):
                        arriving += alpha[start - 1, previous] * between[previous, tag]
                inside[tag] = 0.0 if tag == OUTSIDE else arriving * weights[start, tag]
            for word in range(start, last + 1):
                reaches_here = goes_on = 0.0
                for tag in range(n_tags):
                    reaches_here += inside[tag] * beta[word, tag]
                    extended[tag] = 0.0
                    if word < last:
                        for previous in range(n_tags):
                            extended[tag] += inside[previous] * within[previous, tag] * weights[word + 1, tag]
                        goes_on += extended[tag] * beta[word + 1, tag]
                if reaches_here - goes_on >= floor:
                    if n_found < len(out):
                        out[n_found, 0], out[n_found, 1] = start, word + 1
                        out[n_found, 2] = reaches_here - goes_on
                    n_found += 1
                if not goes_on >= floor:
                    break
                inside, extended = extended, inside
    return n_found
