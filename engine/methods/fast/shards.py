"""Repeatable training on many threads: shards of text learn apart, and their changes are merged.

In a round, each shard trains on its own copy of just the rows that it uses. No shard sees another's
work, and the text alone decides where they are cut, so the number of threads changes nothing.

Plain sums of the changes would overshoot: every shard takes a frequent word most of the way to the
same place. One that takes n steps, each a share h of the way, gets about nh / (1 + nh / 2) of it.
So a row's sum is scaled to what all its steps would have made in sequence. h is the rate times the
loss's curvature, which is far greater along the mean of the opposite vectors than across it, so
those two parts are scaled apart. h is only an estimate, so the busiest rows have a second bound:
the more their shards' changes agree, the nearer the sum comes to a mean. Scaling steps does not
move the optimum.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from engine.methods.fast.simd import (
    count_ones,
    padded_zeros,
    parts,
    prefetch_row,
    row,
    splat,
    total,
)
from engine.runtime.compiled import inlined, kernel
from engine.runtime.threads import Span

MOST_SHARDS = 16
_FEWEST_ROUNDS = 32
"""In an epoch."""
_RAMP = 16
"""A round is at most one part in so many of all training before it: early vectors change fast."""
_SAMPLE = 128
_BUSY_USES = 32
"""In one shard."""
_ROWS_AHEAD = 4
_NO_ROW = np.iinfo(np.int32).max


def shard_count(length: int, size: int, rounds: int = _FEWEST_ROUNDS) -> int:
    """The most shards of `size` that fill so many rounds: a power of two, as cores tend to be."""
    return min(1 << max(length // (rounds * size), 1).bit_length() - 1, MOST_SHARDS)


def plan_rounds(length: int, size: int, done: int) -> list[list[Span]]:
    """The shards of each round of an epoch that follows `done` positions of training.

    They cover its end. What comes before them, which in a short text is all, is not worth sharing.
    """
    most, rounds = shard_count(length, size), []
    start = max(0, 2 * size * _RAMP - done)
    while most > 1 and start < length:
        count = min(most, shard_count(done + start, size, _RAMP))
        stop = min(start + count * size, length)
        cuts = {start + (stop - start) * shard // count for shard in range(count + 1)}
        rounds.append(list(pairwise(sorted(cuts))))
        start = stop
    return rounds


class Curvature(NamedTuple):
    """The h of one step: along a unit vector, and across it."""

    direction: np.ndarray
    along: float
    across: float


def typical_rows(probabilities: np.ndarray) -> np.ndarray:
    return np.searchsorted(probabilities.cumsum(), (np.arange(_SAMPLE) + 0.5) / _SAMPLE)


@np.errstate(all="ignore")  # Vectors that diverge are reported at the end of the epoch.
def curvature(matrix: np.ndarray, typical: np.ndarray, gain: float, width: float = 1) -> Curvature:
    """For steps of `gain` against the opposite matrix's typical rows, or means of `width` rows."""
    opposite, direction = matrix[typical], padded_zeros(1, matrix.shape[1])
    mean = opposite.mean(axis=0)
    square, spread = float(mean @ mean), opposite - mean
    direction[0] = mean / (np.sqrt(square) or 1)
    gram = spread @ spread.T / len(spread)
    # The variance in each direction, weighted by itself, since that is where the steps go. A row's
    # product with itself would only measure how small the sample is.
    own = gram.diagonal()
    variance = max(0, float((np.vdot(gram, gram) - own @ own) / (own.sum() or 1))) / width
    return Curvature(direction, gain * (square + variance), gain * variance)


class Copies(NamedTuple):
    """Each shard's rows of one matrix, in the matrix's order, in equal parts of these arrays."""

    vectors: np.ndarray
    rows: np.ndarray
    """Which row each is. A shard's last is followed by `_NO_ROW`."""
    uses: np.ndarray
    counts: np.ndarray


def new_copies(matrix: np.ndarray, shards: int, most_rows: int) -> Copies:
    shape = shards, min(most_rows, len(matrix)) + 1
    vectors = padded_zeros(shape[0] * shape[1], matrix.shape[1])
    rows, uses = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    return Copies(vectors, rows, uses, np.zeros(shards, np.int64))


def even_ranges(copies: Copies, count: int) -> list[Span]:
    """Ranges of all rows, with about as much to merge in each."""
    cuts = copies.rows[0, np.arange(1, count) * copies.counts[0] // count]
    return list(pairwise([0, *cuts.tolist(), _NO_ROW]))


@kernel
def borrow(matrix: np.ndarray, ids: np.ndarray, copies: Copies, shard: int) -> None:
    """Copy the rows that `ids` name, and make `ids` name their places in `copies.vectors`."""
    marks = np.zeros(len(matrix) // 64 + 1, np.uint64)
    for word in ids:
        marks[np.uint32(word) >> 6] |= _bit(word)
    before, count = np.empty(len(marks), np.int64), 0
    for index in range(len(marks)):
        before[index] = count
        count += count_ones(marks[index])

    rows, uses, first = copies.rows[shard], copies.uses[shard], shard * copies.rows.shape[1]
    if count >= len(rows):
        raise ValueError("A shard uses more rows than it has room for.")
    uses[:count] = 0
    for index, word in enumerate(ids):
        group = np.uint32(word) >> 6
        place = np.uint64(before[group] + count_ones(marks[group] & (_bit(word) - np.uint64(1))))
        rows[place], ids[index] = word, first + np.int64(place)
        uses[place] += 1
    rows[count], copies.counts[shard] = _NO_ROW, count

    for slot in range(count):
        prefetch_row(matrix, rows[min(slot + _ROWS_AHEAD, count - 1)])
        original, copy = row(matrix, rows[slot]), row(copies.vectors, first + slot)
        for part in range(parts(matrix)):
            copy[part] = original[part]


@kernel
def merge(matrix: np.ndarray, copies: Copies, shards: int, span: Span, curve: Curvature) -> None:
    """Add what the first `shards` changed to the rows in `span`."""
    vectors, rows, uses = copies.vectors, copies.rows.ravel(), copies.uses.ravel()
    heads, found = np.empty(shards, np.uint64), np.empty(shards, np.uint64)
    for shard in range(shards):
        head = shard * copies.rows.shape[1]
        while rows[head] < span[0]:
            head += 1
        heads[shard] = head
    direction = row(curve.direction, 0)
    while True:
        word = span[1]
        for shard in range(shards):
            word = min(word, rows[heads[shard]])
        if word == span[1]:
            return
        count = 0
        for shard in range(shards):
            found[count] = heads[shard]
            has_it = rows[heads[shard]] == word
            count += has_it
            heads[shard] += np.uint64(has_it)
        for copy in range(count):
            prefetch_row(vectors, int(np.int64(found[copy])) + 2)
        prefetch_row(matrix, word + _ROWS_AHEAD)

        vector = row(matrix, word)
        if count == 1:
            for part in range(parts(matrix)):
                vector[part] = row(vectors, found[0])[part]
            continue
        is_busy = uses[found[0]] + uses[found[1]] >= 2 * _BUSY_USES
        most = _disagreement(vectors, found, count, vector) if is_busy else 1.0
        across, products = min(most, _scale(uses, found, count, curve.across)), splat(0)
        for part in range(parts(matrix)):
            added = splat(0)
            for copy in range(count):
                added += row(vectors, found[copy])[part] - vector[part]
            vector[part] += splat(across) * added
            products += added * direction[part]
        correction = (min(most, _scale(uses, found, count, curve.along)) - across) * total(products)
        for part in range(parts(matrix)):
            vector[part] += splat(correction) * direction[part]


@inlined
def _disagreement(vectors: np.ndarray, found: np.ndarray, count: int, vector: Any) -> float:
    """Σ|δ|² / |Σδ|² over the copies' changes: 1 / `count` if they are equal, 1 if unrelated."""
    apart, together = splat(0), splat(0)
    for part in range(parts(vectors)):
        added = splat(0)
        for copy in range(count):
            change = row(vectors, found[copy])[part] - vector[part]
            added += change
            apart += change * change
        together += added * added
    return total(apart) / (total(together) + 1e-30)


@inlined
def _scale(uses: np.ndarray, found: np.ndarray, count: int, share: float) -> float:
    """How far all of a row's steps would get in sequence, over how far they got apart."""
    steps, apart = 0.0, 0.0
    for copy in range(count):
        own = uses[found[copy]]
        steps += own
        apart += own / (1 + own * share / 2)
    return steps / (1 + steps * share / 2) / apart


@inlined
def _bit(word: int) -> np.uint64:
    return np.uint64(1) << np.uint64(word & 63)
