"""Repeatable training on many threads: shards of text learn apart, and their changes are merged.

In a round, each shard trains on its own copy of the rows that another uses too, and on the rest in
place. No shard sees another's work, and the text alone decides where they are cut, so the number of
threads changes nothing.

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
    claim_row,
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


class Spread(NamedTuple):
    """How a matrix's typical rows lie: their mean's direction and square, and their variance."""

    direction: np.ndarray
    square: float
    variance: float

    def curvature(self, gain: float, width: float = 1) -> Curvature:
        """For steps of `gain` against these rows, or against means of `width` of them."""
        variance = self.variance / width
        return Curvature(self.direction, gain * (self.square + variance), gain * variance)


@np.errstate(all="ignore")  # Vectors that diverge are reported at the end of the epoch.
def spread_of(matrix: np.ndarray, typical: np.ndarray) -> Spread:
    sample, direction = matrix[typical], padded_zeros(1, matrix.shape[1])
    mean = sample.mean(axis=0)
    square, apart = float(mean @ mean), sample - mean
    direction[0] = mean / (np.sqrt(square) or 1)
    gram = apart @ apart.T / len(apart)
    # The variance in each direction, weighted by itself, since that is where the steps go. A row's
    # product with itself would only measure how small the sample is.
    own = gram.diagonal()
    variance = max(0, float((np.vdot(gram, gram) - own @ own) / (own.sum() or 1)))
    return Spread(direction, square, variance)


class Copies(NamedTuple):
    """A matrix, and each shard's copies of the rows that it has in common with another."""

    vectors: np.ndarray
    """An equal part for each shard, with its copies in the matrix's order; then the matrix."""
    rows: np.ndarray
    """Which row each copy is. A shard's last is followed by `_NO_ROW`."""
    uses: np.ndarray
    counts: np.ndarray
    marks: np.ndarray
    """For each shard, a bit for each row that it uses."""

    @property
    def matrix(self) -> np.ndarray:
        return self.vectors[self.rows.size :]


def new_copies(vocabulary: int, dim: int, shards: int, most_rows: int) -> Copies:
    shape = shards, min(most_rows, vocabulary) + 1
    return Copies(
        vectors=padded_zeros(shape[0] * shape[1] + vocabulary, dim),
        rows=np.zeros(shape, np.int32),
        uses=np.zeros(shape, np.float32),
        counts=np.zeros(shards, np.int64),
        marks=np.zeros((shards, vocabulary // 64 + 1), np.uint64),
    )


def even_ranges(copies: Copies, count: int) -> list[Span]:
    """Ranges of all rows, with about as much to merge in each."""
    cuts = copies.rows[0, np.arange(1, count) * copies.counts[0] // count]
    return list(pairwise([0, *cuts.tolist(), _NO_ROW]))


@kernel
def mark(ids: np.ndarray, times: np.ndarray, copies: Copies, shard: int) -> None:
    """Say which rows a shard will use. Each of `ids` is used so many `times`, perhaps never."""
    marks = copies.marks[shard]
    marks[:] = 0
    for index, word in enumerate(ids):
        if times[index]:
            marks[np.uint32(word) >> 6] |= _bit(word)


@kernel
def borrow(ids: np.ndarray, times: np.ndarray, copies: Copies, shard: int, shards: int) -> None:
    """Once all `shards` have marked: copy rows, and make `ids` name places in `copies.vectors`."""
    vectors, marks = copies.vectors, np.zeros(copies.marks.shape[1], np.uint64)
    for other in range(shards):
        if other != shard:
            for group in range(len(marks)):
                marks[group] |= copies.marks[other, group] & copies.marks[shard, group]
    before, count = np.empty(len(marks), np.int64), 0
    for group in range(len(marks)):
        before[group] = count
        count += count_ones(marks[group])

    rows, uses, first = copies.rows[shard], copies.uses[shard], shard * copies.rows.shape[1]
    if count >= len(rows):
        raise ValueError("A shard uses more rows than it has room for.")
    uses[:count], originals = 0, copies.rows.size
    for index, word in enumerate(ids):
        if times[index]:
            bits, bit = marks[np.uint32(word) >> 6], _bit(word)
            place = before[np.uint32(word) >> 6] + count_ones(bits & (bit - np.uint64(1)))
            ids[index] = first + place if bits & bit else originals + word
            place = np.uint64(place if bits & bit else count)  # A spare one, to save a branch.
            rows[place] = word
            uses[place] += times[index]
    rows[count], copies.counts[shard] = _NO_ROW, count

    for slot in range(count):
        prefetch_row(vectors, originals + rows[min(slot + _ROWS_AHEAD, count - 1)])
        original, copy = row(vectors, originals + rows[slot]), row(vectors, first + slot)
        for part in range(parts(vectors)):
            copy[part] = original[part]


@kernel
def merge(copies: Copies, shards: int, span: Span, curve: Curvature) -> None:
    """Add what the first `shards` changed to the rows in `span`."""
    vectors, rows, uses = copies.vectors, copies.rows.ravel(), copies.uses.ravel()
    matrix = vectors[len(rows) :]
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
        soon = rows[min(int(np.int64(found[0])) + 2, len(rows) - 1)]
        claim_row(matrix, min(soon, len(matrix) - 1))

        vector = row(matrix, word)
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
