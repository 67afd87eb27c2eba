"""GloVe on all cores, with the steps of `engine.methods.glove`.

Where this departs from Stanford's code: a vector has one AdaGrad accumulator, not one for each
component, which reaches the same loss much faster. And instead of lock-free threads, words are
dealt into groups, and cells that share no group are trained at the same time. So the vectors in
use stay in the processor's cache, and any number of threads gives the same bits.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import repeat

import numpy as np
from scipy import sparse

from engine.methods.fast import glove_kernels
from engine.methods.fast.glove_kernels import BIAS, SIDE_COLUMNS
from engine.methods.fast.pausing import Pause, Training, finish, stretches
from engine.methods.fast.simd import LANES, padded_zeros
from engine.methods.fast.unseen import with_unseen
from engine.methods.fit import Fit, check_converging
from engine.methods.glove import weight
from engine.methods.lookup import Cost, Workload
from engine.runtime.compiled import random_key
from engine.runtime.threads import Span, Workers
from engine.settings import Settings

_WORDS_PER_GROUP = 1024
_FEWEST_GROUPS, _MOST_GROUPS = 16, 64  # With more, the buckets get too small to be worth a call.
_LARGEST_GROUP = 2**16  # A word's place in its group takes 16 bits.
_SLICES = 1024
"""A pause may fall after any of so many parts of a bucket."""


def train(counts: sparse.csr_array, settings: Settings, workers: Workers) -> Fit:
    return finish(training(counts, settings, workers))


def training(
    counts: sparse.csr_array, settings: Settings, workers: Workers, moments: Sequence[float] = ()
) -> Training:
    vocabulary, dim = counts.shape[0], settings.dim
    epochs, rate = settings.value("epochs"), settings.value("learning_rate")
    random = np.random.default_rng(settings.seed)

    # Dealing by rank gives each group a like share of frequent words. A group's rows are adjacent.
    groups = max(_FEWEST_GROUPS, 2 * math.ceil(vocabulary / (2 * _WORDS_PER_GROUP)))
    groups = max(min(groups, _MOST_GROUPS), math.ceil(vocabulary / _LARGEST_GROUP))
    group_size = math.ceil(vocabulary / groups)
    rows = np.arange(vocabulary) % groups * group_size + np.arange(vocabulary) // groups
    words, word_side = _initial(groups * group_size, dim, random)
    contexts, context_side = _initial(groups * group_size, dim, random)
    yield (now := Pause(words, contexts, rows))

    if settings.unseen:
        counts = with_unseen(counts, settings, workers)
    buckets = _bucketed(counts, groups, settings, workers)

    def learn(slices: Span, bucket: tuple[int, int]) -> tuple[float, int]:
        ours, theirs = (slice(group * group_size, (group + 1) * group_size) for group in bucket)
        start, end = (len(buckets[bucket][0]) * each // _SLICES for each in slices)
        places, log_counts, weights = (column[start:end] for column in buckets[bucket])
        sides = (words[ours], word_side[ours]), (contexts[theirs], context_side[theirs])
        loss = glove_kernels.train_cells(*sides, places, log_counts, weights, dim, rate)
        return loss, end - start

    losses = []
    for epoch in range(epochs):
        loss = 0.0
        for lap, offset in enumerate(random.permutation(groups), epoch * groups):
            disjoint = [(group, (group + offset) % groups) for group in range(groups)]
            for slices, pauses in stretches(_SLICES, lap, epochs * groups, moments):
                results = workers.share(partial(learn, slices), disjoint)
                part, cells = map(sum, zip(*results, strict=True))
                loss, now = loss + part, now._replace(loss=now.loss + part, pairs=now.pairs + cells)
                yield from repeat(now, pauses)
            workers.progress("Training GloVe", (lap + 1) / (epochs * groups))
        losses.append(loss / counts.nnz)
        check_converging(words, rate)
    return Fit(
        words=words[rows, :dim],
        contexts=contexts[rows, :dim],
        word_biases=word_side[rows, BIAS],
        context_biases=context_side[rows, BIAS],
        losses=np.array(losses),
    )


def cost(size: Workload, settings: Settings) -> Cost:
    passes = settings.value("epochs") * (25 + 5 * math.ceil(settings.dim / LANES))
    draws = settings.unseen * size.cells
    cells = min(size.cells + draws, size.vocabulary**2)  # At most: some draws are dropped.
    copied = 8 * size.cells if draws else 0
    peak_bytes = 20 * cells + copied + 24 * size.vocabulary * (settings.dim + LANES)
    return Cost(((30 + passes) * cells + 10 * draws) / size.speedup, peak_bytes)


def _initial(rows: int, dim: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and biases within 0.5 / dim of zero, and accumulators at 1."""
    vectors, side = padded_zeros(rows, dim), np.ones((rows, SIDE_COLUMNS), np.float32)
    vectors[:, :dim] = (random.random((rows, dim), np.float32) - 0.5) / dim
    side[:, BIAS] = (random.random(rows) - 0.5) / dim
    return vectors, side


def _bucketed(
    counts: sparse.csr_array, groups: int, settings: Settings, workers: Workers
) -> dict[tuple[int, int], tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The shuffled cells of each (word group, context group): their places, ln x and f(x)."""

    def prepare(group: int) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        key = random_key(settings.seed, "shuffle", group)
        bounds, places, values = glove_kernels.shuffled_buckets(
            counts.indptr, counts.indices, counts.data, group, groups, key
        )
        columns = places, np.log(values), weight(values, settings.x_max)
        return list(zip(*(np.split(column, bounds[1:-1]) for column in columns), strict=True))

    prepared = workers.map(prepare, range(groups), "Shuffling pairs")
    return {(a, b): prepared[a][b] for a in range(groups) for b in range(groups)}
