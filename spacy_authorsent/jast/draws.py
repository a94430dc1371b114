"""Random draws for the kernels. The generator's state is one explicit uint64."""

import numpy as np

from spacy_authorsent.jast.simd import WIDTH, find_lane, load, only, step, store, total


def new_generator(*key: int) -> np.ndarray:
    """A stream that depends on the key alone, so a checkpoint needs no generator state."""
    return np.random.SeedSequence(key).generate_state(1, np.uint64)


@step
def uniform(generator: np.ndarray) -> np.float32:
    """SplitMix64, cut to a float32 in [0, 1)."""
    bits = generator[0] = generator[0] + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)


@step
def draw_strided(weights: np.ndarray, first: int, end: int, stride: int, generator: np.ndarray) -> int:
    """An index in `range(first, end, stride)`, in proportion to its weight, with no branch."""
    chosen, mass = first, np.float32(0)
    index = first
    while index < end:
        mass += weights[np.uint32(index)]
        index += stride
    remaining = uniform(generator) * mass
    index = first
    while index < end:
        weight = weights[np.uint32(index)]
        chosen = index if (weight > 0) & (remaining >= 0) else chosen
        remaining -= weight
        index += stride
    return chosen


@step
def draw(weights: np.ndarray, generator: np.ndarray, excluded: int) -> int:
    """An index other than `excluded`, in proportion to its weight: first a lane, then an entry in it."""
    lanes = only(0, 0)
    for first in range(0, len(weights), WIDTH):
        part = load(weights, (first,))
        part = part - part * only(excluded - first, 1)
        store(weights, (first,), part)
        lanes = lanes + part
    lane = find_lane(lanes, uniform(generator) * total(lanes))
    return draw_strided(weights, lane, len(weights), WIDTH, generator)
