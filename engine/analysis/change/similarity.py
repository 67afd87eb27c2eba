"""A word's similarity to others in each slice, and how far chance alone would make it vary."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import stdtrit

from engine.analysis.change.alignment import Sample
from engine.analysis.change.deals import DEALS
from engine.analysis.change.study import Change, Study
from engine.methods.postprocess import lengths
from engine.model import Model
from engine.runtime.threads import Workers

_FEWEST_DEALS = 3
_BAND = 0.95


@dataclass(frozen=True, eq=False)
class Course:
    """Arrays by slice, with NaN where a word has no vector or too few deals gave both one."""

    other: str
    cosines: np.ndarray
    low: np.ndarray
    high: np.ndarray
    """Where the cosine would lie 95 times in 100, if only chance made it vary."""

    @property
    def is_outside(self) -> np.ndarray:
        return (self.cosines < self.low) | (self.cosines > self.high)

    @property
    def is_untested(self) -> bool:
        return bool(np.isnan(self.low).all())

    @property
    def extremes(self) -> tuple[int, int]:
        """Of the slices that have a band, those with the lowest and the highest cosine."""
        tested = np.where(np.isnan(self.low), np.nan, self.cosines)
        return int(np.nanargmin(tested)), int(np.nanargmax(tested))

    @property
    def span(self) -> float:
        return float(np.ptp(self.cosines[list(self.extremes)]))


def similarities(
    study: Study, found: Change, word: str, others: Sequence[str], workers: Workers
) -> list[Course]:
    """All words are spelled as the slices have them. The deals come back from the cache."""
    ids = np.array([study.ids[each] for each in (word, *others)])
    real = [_sample(model, [word, *others], ids) for model in found.models]
    cosines = np.array([_cosines(sample) for sample in real])

    # For each slice and word, the sum of the deals' variances, and how many they are.
    squares, counts = np.zeros((2, *cosines.shape))
    for (number, dealer), deal in product(enumerate(study.dealers), range(DEALS)):
        workers.progress("Reading the deals", number / len(study.dealers))
        hands = [dealer.sample(deal, side, study.ids, workers).of(ids) for side in (0, 1)]
        variance = (_cosines(hands[0]) - _cosines(hands[1])) ** 2 / 2
        dealt_rarity = (_rarity(hands[0]) + _rarity(hands[1])) / 2
        for at in (number, number + 1):
            # A deal evens out the counts, and the words may be rarer than that in a real slice.
            squares[at] += np.nan_to_num(variance) * np.sqrt(_rarity(real[at]) / dealt_rarity)
            counts[at] += ~np.isnan(variance)

    counts[(counts < _FEWEST_DEALS) | np.isnan(cosines)] = np.nan
    courses = []
    for column, other in enumerate(others):
        own, variance = cosines[:, column], squares[:, column] / counts[:, column]
        is_known = ~np.isnan(variance)
        low = high = np.full(len(own), np.nan)
        if (known := np.count_nonzero(is_known)) > 1:
            # Each slice's own noise is also part of the mean that it is held against.
            from_mean = variance * (1 - 2 / known) + np.nansum(variance) / known**2
            reach = stdtrit(counts[:, column], (1 + _BAND) / 2) * np.sqrt(from_mean)
            low, high = own[is_known].mean() - reach, own[is_known].mean() + reach
        courses.append(Course(other, own, low, high))
    return courses


def _sample(model: Model, words: Sequence[str], ids: np.ndarray) -> Sample:
    assert model.frequencies is not None
    rows = np.array([model.find(word) for word in words])
    unit = model.unit_rows(rows)
    return Sample(ids, model.frequencies[rows] * (rows >= 0) * (lengths(unit) > 0), unit)


def _cosines(sample: Sample) -> np.ndarray:
    """Of the first word with each of the others."""
    unit = sample.unit if isinstance(sample.unit, np.ndarray) else sample.unit.toarray()
    return np.where(sample.counts[1:] * sample.counts[0], unit[1:] @ unit[0], np.nan)


def _rarity(sample: Sample) -> np.ndarray:
    inverse = 1 / np.maximum(sample.counts, 1)
    return inverse[0] + inverse[1:]
