"""How far words of each frequency move between slices that were dealt at random."""

from typing import NamedTuple

import numpy as np

from engine.analysis.change.study import Step

_MOST_GROUPS = 14
_FEWEST_IN_GROUP = 20


class Band(NamedTuple):
    counts: np.ndarray
    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray
    """The middle 95% of the deals' distances lie between `low` and this."""


def band_of_chance(step: Step) -> Band:
    """By a word's count in the slice where it is rarer, from the lowest count to the highest."""
    rarer = step.counts.min(axis=0)
    order = np.argsort(rarer, kind="stable")
    # Groups shrink towards the frequent end, where words lie further apart on a log scale.
    count = min(_MOST_GROUPS, max(1, len(order) // (2 * _FEWEST_IN_GROUP)))
    smallest = _FEWEST_IN_GROUP * np.arange(1, count)
    from_end = smallest + np.geomspace(1, max(len(order) - count * _FEWEST_IN_GROUP, 1), count)[:-1]
    groups = np.split(order, len(order) - from_end[::-1].astype(int))
    counts = [rarer.min(), *(np.median(rarer[group]) for group in groups), rarer.max()]
    levels = [np.nanpercentile(step.dealt[:, group], [2.5, 50, 97.5]) for group in groups]
    return Band(np.array(counts, float), *np.array([levels[0], *levels, levels[-1]]).T)
