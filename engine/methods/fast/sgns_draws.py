"""The random choices of SGNS and CBOW: the order of the text, window widths and negatives."""

import numpy as np

from engine.methods.fast.simd import RUN
from engine.methods.fast.stream import END
from engine.runtime.compiled import inlined, kernel, random_bits, random_fraction

PASSAGE = 1024
"""Positions that are read in a row. Their words recur, and so stay in the processor's cache."""
NOISE_SETS = 64
NOISE_SPAN = 512
"""Where negatives are reused, each span of positions takes so many sets of them in turn."""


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

    Row `i` holds the chance in 2^32 of drawing `i`; `i` itself; and the word drawn otherwise.
    """
    size = len(probabilities)
    mass = probabilities * size
    table = np.empty((size, 3), np.uint32)
    stack = np.empty(size, np.int64)  # Light words from the front, heavy ones from the back.
    light, heavy = 0, size
    for word in range(size):
        table[word, 0], table[word, 1], table[word, 2] = 0, word, word
        if mass[word] < 1:
            stack[light] = word
            light += 1
        else:
            heavy -= 1
            stack[heavy] = word
    while light > 0 and heavy < size:
        small, large = stack[light - 1], stack[heavy]
        table[small, 0], table[small, 2] = mass[small] * 2.0**32, large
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
    # As a choice between two values, this would compile to a branch that nothing predicts.
    return np.int64(table[word, 1 + (np.uint32(bits) >= table[word, 0])])


@kernel
def draw_negatives(
    centres: np.ndarray, noise: np.ndarray, negatives: int, key: np.uint64, reuses_noise: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Sets of negatives end to end, and where each centre's set starts."""
    drawn, starts = np.empty(len(centres) * negatives, np.int32), np.empty(len(centres), np.uint32)
    names, latest, count = np.full(NOISE_SETS, -1), np.empty(NOISE_SETS, np.int64), 0
    for index, centre in enumerate(centres):
        turn = centre % NOISE_SETS
        name = centre - centre % NOISE_SPAN + turn if reuses_noise else centre
        if names[turn] != name:
            names[turn], latest[turn] = name, count
            for slot in range(negatives):
                drawn[count] = draw_word(noise, random_bits(key, name * negatives + slot + 1))
                count += 1
        starts[index] = latest[turn]
    return drawn[:count], starts


@kernel
def draw_windows(
    stream: np.ndarray, centres: np.ndarray, weights: np.ndarray, key: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """The words near the centres, and three places in them for each: first, centre and stop.

    A window's width reaches distance d with its weight. Where the centre is no word, it stops at
    its first place. `RUN` spare places follow the words.
    """
    reach, run_starts = len(weights), _runs(centres)
    words = np.zeros(len(centres) + 2 * reach * len(run_starts) + RUN, np.int32)
    windows, length = np.empty((len(centres), 3), np.uint32), 0
    # For each position near a run: the words before it, and the bounds of its document.
    before, firsts, stops = np.empty((3, len(centres) + 2 * reach + 1), np.int32)
    for run in range(len(run_starts) - 1):
        indices = range(run_starts[run], run_starts[run + 1])
        low = max(centres[indices.start] - reach, 0)
        near, bound = stream[low : centres[indices.stop - 1] + reach + 1], length
        for place in range(len(near)):
            bound = length if near[place] == END else bound
            before[place], firsts[place], words[np.uint64(length)] = length, bound, near[place]
            length += near[place] >= 0
        before[len(near)] = bound = length
        for place in range(len(near) - 1, -1, -1):
            bound = before[place] if near[place] == END else bound
            stops[place] = bound
        for index in indices:
            chance, width, place = random_fraction(key, centres[index]), 0, centres[index] - low
            for weight in weights:
                width += weight > chance
            first = max(before[max(place - width, 0)], firsts[place])
            stop = min(before[min(place + width + 1, len(near))], stops[place])
            windows[index, 0], windows[index, 1] = first, before[place]
            windows[index, 2] = stop if near[place] >= 0 else first
    return words[: length + RUN], windows


@kernel
def _runs(centres: np.ndarray) -> np.ndarray:
    """Where each run of consecutive positions starts, and where the last one stops."""
    starts, count = np.empty(len(centres) + 1, np.int64), 0
    for index in range(len(centres)):
        if index == 0 or centres[index] != centres[index - 1] + 1:
            starts[count] = index
            count += 1
    starts[count] = len(centres)
    return starts[: count + 1]
