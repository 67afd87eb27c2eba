"""GloVe on all cores, with the steps of `engine.methods.glove`.

Where this departs from Stanford's code: a vector has one AdaGrad accumulator, not one for each
component, which reaches the same loss much faster. And instead of lock-free threads, words are
dealt into groups, and cells that share no group are trained at the same time. So the vectors in
use stay in the processor's cache, and any number of threads gives the same bits.
"""

import math
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from scipy import sparse

from engine.methods.fast import glove_kernels
from engine.methods.fast.blocks import resident_bytes
from engine.methods.fast.glove_kernels import BIAS, SIDE_COLUMNS
from engine.methods.fast.pausing import Pause, Training, finish, stretches
from engine.methods.fast.simd import LANES, padded_zeros
from engine.methods.fast.unseen import with_unseen
from engine.methods.fit import Fit, check_converging
from engine.methods.glove import weight
from engine.methods.lookup import Cost, Workload
from engine.runtime.compiled import random_key
from engine.runtime.spool import Spool, release
from engine.runtime.threads import Span, Workers, spans
from engine.settings import Settings

_WORDS_PER_GROUP = 1024
_FEWEST_GROUPS, _MOST_GROUPS = 16, 64  # With more, the buckets get too small to be worth a call.
_LARGEST_GROUP = 2**16  # A word's place in its group takes 16 bits.
_TASKS_PER_THREAD = 4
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
    cells, bounds = _bucketed(counts, groups, settings, workers)
    sides = [
        (vectors.reshape(groups, group_size, -1), side.reshape(groups, group_size, -1))
        for vectors, side in ((words, word_side), (contexts, context_side))
    ]

    def learn(offset: int, slices: Span) -> tuple[float, int]:
        """Those slices of each word group's bucket with the context group `offset` further on."""
        ours, theirs = np.arange(groups), (np.arange(groups) + offset) % groups
        firsts, stops = bounds[ours * groups + theirs], bounds[ours * groups + theirs + 1]
        starts, ends = (firsts + (stops - firsts) * each // _SLICES for each in slices)
        buckets = np.column_stack([ours, theirs, starts, ends])
        parts = workers.share(
            lambda some: glove_kernels.train_buckets(sides[0], sides[1], cells, some, dim, rate),
            np.array_split(buckets, min(groups, _TASKS_PER_THREAD * workers.count)),
        )
        return sum(np.concatenate(parts).tolist()), int((ends - starts).sum())

    losses = []
    for epoch in range(epochs):
        loss = 0.0
        for lap, offset in enumerate(random.permutation(groups), epoch * groups):
            for slices, pauses in stretches(_SLICES, lap, epochs * groups, moments):
                part, seen = learn(offset, slices)
                loss, now = loss + part, now._replace(loss=now.loss + part, pairs=now.pairs + seen)
                yield from repeat(now, pauses)
            release(*cells)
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
    peak_bytes = resident_bytes(cells) + 24 * size.vocabulary * (settings.dim + LANES)
    return Cost(((30 + passes) * cells + 10 * draws) / size.speedup, peak_bytes)


def _initial(rows: int, dim: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and biases within 0.5 / dim of zero, and accumulators at 1."""
    vectors, side = padded_zeros(rows, dim), np.ones((rows, SIDE_COLUMNS), np.float32)
    vectors[:, :dim] = (random.random((rows, dim), np.float32) - 0.5) / dim
    side[:, BIAS] = (random.random(rows) - 0.5) / dim
    return vectors, side


def _bucketed(
    counts: sparse.csr_array, groups: int, settings: Settings, workers: Workers
) -> tuple[tuple[np.ndarray, np.ndarray, np.ndarray], np.ndarray]:
    """The cells' places, ln x and f(x), shuffled within each (word group, context group).

    Those of bucket (a, b) lie between the bounds `a * groups + b` and the next.
    """

    def prepare(group: int) -> tuple[np.ndarray, ...]:
        key = random_key(settings.seed, "shuffle", group)
        bounds, places, values = glove_kernels.shuffled_buckets(
            counts.indptr, counts.indices, counts.data, group, groups, key
        )
        release(counts.indices, counts.data)
        return np.diff(bounds), places, np.log(values), weight(values, settings.x_max)

    spools = [Spool(kind) for kind in (np.int64, np.uint16, np.float32, np.float32)]
    for first, stop in spans(groups, workers.count):  # Working further ahead would fill memory.
        for prepared in workers.share(prepare, range(first, stop)):
            for spool, column in zip(spools, prepared, strict=True):
                spool.append(column)
        workers.progress("Shuffling pairs", stop / groups)
    sizes, places, log_counts, weights = (spool.array() for spool in spools)
    return (places.reshape(-1, 2), log_counts, weights), np.append(0, sizes.cumsum())
