"""The random choices of SGNS and CBOW: the order of the text, window widths and negatives."""

from typing import NamedTuple

import numpy as np

from engine.methods.fast.stream import END
from engine.runtime.compiled import inlined, kernel, random_bits, random_fraction

PASSAGE = 1024
"""Positions that are read in a row. Their words recur, and so stay in the processor's cache."""
NOISE_SETS = 64
NOISE_SPAN = 512
"""Where negatives are reused, each span of positions takes so many sets of them in turn."""
_FINAL_RATE = 1e-4

Steps = tuple[tuple[np.ndarray, np.ndarray], np.ndarray, np.ndarray]
"""Windows, targets and rates, as the kernels take them."""


class Epoch(NamedTuple):
    """All that decides the steps of one pass over the text."""

    stream: np.ndarray
    order: np.ndarray
    weights: np.ndarray
    window_key: np.uint64
    noise: np.ndarray
    negatives: int
    noise_key: np.uint64
    reuses_noise: bool
    rate: float
    """At the start of training."""
    number: int
    epochs: int


def draw_order(length: int, key: np.uint64) -> np.ndarray:
    """Where each passage of a stream starts, in the order of reading. A short one stays last."""
    whole = length // PASSAGE
    return PASSAGE * np.append(np.random.default_rng(key).permutation(whole), whole)


@kernel
def positions_read(order: np.ndarray, start: int, stop: int) -> np.ndarray:
    """The positions that come `start`th to `stop`th in that order."""
    positions = np.empty(stop - start, np.int64)
    for turn in range(start, stop):
        positions[turn - start] = order[turn // PASSAGE] + turn % PASSAGE
    return positions


@kernel
def alias_table(probabilities: np.ndarray) -> np.ndarray:
    """Walker's table, for exact draws in constant time.

    Row `i` holds the chance, out of 2^32, of drawing `i` itself, and the word to draw otherwise.
    """
    size = len(probabilities)
    mass = probabilities * size
    table = np.empty((size, 2), np.uint32)
    stack = np.empty(size, np.int64)  # Light words from the front, heavy ones from the back.
    light, heavy = 0, size
    for word in range(size):
        table[word, 0], table[word, 1] = 0, word
        if mass[word] < 1:
            stack[light] = word
            light += 1
        else:
            heavy -= 1
            stack[heavy] = word
    while light > 0 and heavy < size:
        small, large = stack[light - 1], stack[heavy]
        table[small, 0], table[small, 1] = mass[small] * 2.0**32, large
        mass[large] -= 1 - mass[small]
        if mass[large] < 1:
            stack[light - 1] = large
            heavy += 1
        else:
            light -= 1
    return table


@inlined
def draw_word(table: np.ndarray, bits: np.uint64) -> np.int64:
    """The word that 64 random bits pick from an `alias_table`."""
    word = np.int64((bits >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32))
    alias = np.int64(table[word, 1])
    return word if np.uint32(bits) < table[word, 0] else alias


@kernel
def draw_targets(
    stream: np.ndarray,
    centres: np.ndarray,
    noise: np.ndarray,
    negatives: int,
    key: np.uint64,
    reuses_noise: bool,
) -> np.ndarray:
    """For each centre, the word there and then its negatives."""
    targets = np.empty((len(centres), negatives + 1), np.int32)
    sets, names = np.empty((NOISE_SETS, negatives), np.int32), np.full(NOISE_SETS, -1)
    for index, centre in enumerate(centres):
        turn = centre % NOISE_SETS
        name = centre - centre % NOISE_SPAN + turn if reuses_noise else centre
        if names[turn] != name:
            names[turn] = name
            for slot in range(negatives):
                sets[turn, slot] = draw_word(noise, random_bits(key, name * negatives + slot + 1))
        targets[index, 0] = stream[centre]
        for slot in range(negatives):
            targets[index, slot + 1] = sets[turn, slot]
    return targets


@kernel
def draw_windows(
    stream: np.ndarray, centres: np.ndarray, weights: np.ndarray, key: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """The words in each centre's window, whose width reaches distance d with its weight.

    The window of `centres[i]` is `members[offsets[i]:offsets[i + 1]]`, left to right.
    """
    offsets = np.zeros(len(centres) + 1, np.int64)
    members = np.empty(2 * len(weights) * len(centres) + 1, np.int32)
    count = 0
    for index, centre in enumerate(centres):
        if stream[centre] >= 0:
            chance = random_fraction(key, centre)
            width = 0
            for weight in weights:
                width += weight > chance
            position = centre
            while centre - position < width and stream[position - 1] != END:
                position -= 1
            while position - centre <= width and stream[position] != END:
                members[count] = stream[position]
                count += (stream[position] >= 0) & (position != centre)
                position += 1
        offsets[index + 1] = count
    return offsets, members


@kernel
def draw_steps(epoch: Epoch, start: int, stop: int) -> Steps:
    """From the `start`th position read to the `stop`th, less those with an empty window."""
    centres = positions_read(epoch.order, start, stop)
    offsets, members = draw_windows(epoch.stream, centres, epoch.weights, epoch.window_key)
    rates, count = np.empty(len(centres)), 0
    for index in range(len(centres)):
        elapsed = (epoch.number + (start + index) / len(epoch.stream)) / epoch.epochs
        rates[count] = epoch.rate * max(1 - elapsed, _FINAL_RATE)
        centres[count], offsets[count + 1] = centres[index], offsets[index + 1]
        count += offsets[count + 1] > offsets[count]
    targets = draw_targets(
        epoch.stream,
        centres[:count],
        epoch.noise,
        epoch.negatives,
        epoch.noise_key,
        epoch.reuses_noise,
    )
    return (offsets[: count + 1], members[: offsets[count]]), targets, rates[:count]
