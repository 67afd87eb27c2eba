"""A score, and its bootstrap over the test items.

A resample is a column of counts: how often each item was drawn. The counts depend only on the
number of items, so two models scored on the same items are resampled alike. That makes their
difference a paired bootstrap, and every interval repeatable.
"""

from functools import lru_cache

import numpy as np

from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet, TwinSet
from engine.runtime.compiled import kernel, random_fraction, random_key

RESAMPLES = 1000

_MOST_DRAWN = 10_000
"""The counts take a kilobyte an item, so a larger set is resampled through this many."""


def statistic(test_set: TestSet, values: np.ndarray, chosen: np.ndarray) -> float:
    """Spearman's correlation of cosines, or else the mean outcome, on the `chosen` items.

    It is NaN where a correlation is undefined, because one side is all ties.
    """
    if isinstance(test_set, SimilaritySet):
        return spearman(values[chosen], np.array(test_set.ratings)[chosen])
    return float(values[chosen].mean())


def bootstrap(test_set: TestSet, values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """`statistic` on each of `RESAMPLES` resamples. `chosen` is a mask, or indices."""
    values = values[chosen]
    if isinstance(test_set, SimilaritySet):
        ratings = np.array(test_set.ratings)[chosen]
        if len(values) > _MOST_DRAWN:
            return _from_a_sample(values, ratings)
        return _correlations(values, ratings, _resample_counts(len(values)))
    if isinstance(test_set, TwinSet):
        return values.astype(np.float64) @ _resample_counts(len(values)) / len(values)
    # Questions recombine a much smaller number of word pairs, so it is the pairs that are drawn.
    assert isinstance(test_set, AnalogySet)
    distinct, pairs = np.unique(test_set.pairs[chosen], return_inverse=True)
    if len(distinct) > _MOST_DRAWN:  # They are drawn in random bundles, which vary as they do.
        pairs = np.random.default_rng(0).permutation(len(distinct))[pairs] % _MOST_DRAWN
    counts = _resample_counts(min(len(distinct), _MOST_DRAWN))
    return _accuracies(values, pairs.reshape(-1, 2), counts)


def _from_a_sample(values: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """A correlation on m of n items strays √(n/m) times as far as on all. This undoes that."""
    sample = np.random.default_rng(0).choice(len(values), _MOST_DRAWN, replace=False)
    few = values[sample], ratings[sample]
    strays = _correlations(*few, _resample_counts(_MOST_DRAWN)) - spearman(*few)
    return spearman(values, ratings) + np.nan_to_num(strays) * (_MOST_DRAWN / len(values)) ** 0.5


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The middle 95% of the resamples."""
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    return float(_correlations(first, second, np.ones((len(first), 1), np.uint8))[0])


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 upwards; tied values share the mean of theirs."""
    once = np.ones((len(values), 1), np.uint8)
    return _centred_ranks(values, np.argsort(values), once)[:, 0] + (len(values) + 1) / 2


def _correlations(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    first, second = (
        _centred_ranks(side.astype(np.float64), np.argsort(side), counts)
        for side in (first, second)
    )
    return _pearson(first, second, counts)


@lru_cache(maxsize=32)
def _resample_counts(items: int) -> np.ndarray:
    return np.ascontiguousarray(_draw_counts(items, random_key("bootstrap")).T)


@kernel
def _draw_counts(items: int, key: np.uint64) -> np.ndarray:
    counts = np.zeros((RESAMPLES, items), np.uint8)
    for resample in range(RESAMPLES):
        for draw in range(items):
            counts[resample, int(random_fraction(key, resample * items + draw) * items)] += 1
    return counts


@kernel
def _centred_ranks(values: np.ndarray, order: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each item's rank within each resample, minus the mean rank. Nothing is sorted again."""
    items, resamples = counts.shape
    result = np.empty((items, resamples), np.float32)
    below = np.full(resamples, -items / 2, np.float32)
    tied = np.empty(resamples, np.float32)
    start = 0
    while start < items:
        stop = start
        tied[:] = 0
        while stop < items and (stop == start or values[order[stop]] == values[order[start]]):
            item = order[stop]
            for r in range(resamples):
                tied[r] += counts[item, r]
            stop += 1
        for item in order[start:stop]:
            for r in range(resamples):
                result[item, r] = below[r] + tied[r] * np.float32(0.5)
        below += tied
        start = stop
    return result


@kernel
def _pearson(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    items, resamples = counts.shape
    xy, xx, yy = np.zeros(resamples), np.zeros(resamples), np.zeros(resamples)
    for item in range(items):
        for r in range(resamples):
            count = np.float64(counts[item, r])
            xy[r] += count * x[item, r] * y[item, r]
            xx[r] += count * x[item, r] * x[item, r]
            yy[r] += count * y[item, r] * y[item, r]
    for r in range(resamples):
        xy[r] = 1.0 if xy[r] == xx[r] == yy[r] > 0 else xy[r] / np.sqrt(xx[r] * yy[r])
    return xy


@kernel
def _accuracies(is_right: np.ndarray, pairs: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A question counts once for every way to put it together from the pairs that were drawn."""
    resamples = counts.shape[1]
    right, asked = np.zeros(resamples, np.float32), np.zeros(resamples, np.float32)
    for question in range(len(pairs)):
        first, second, score = (
            pairs[question, 0],
            pairs[question, 1],
            np.float32(is_right[question]),
        )
        for r in range(resamples):
            weight = np.float32(counts[first, r]) * np.float32(counts[second, r])
            asked[r] += weight
            right[r] += weight * score
    return right.astype(np.float64) / asked
