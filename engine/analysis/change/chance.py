"""Whether a word moved further than it does between slices that were dealt at random.

Each word is held against its own distances in the deals. Six deals say little about how far a
distance strays by chance, so that is learnt from all words together: each deal in turn plays the
real slices, and the strays of all words in all deals make the distribution of chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from engine.analysis.change.alignment import Movement

FALSE_DISCOVERIES = 0.05

_FEWEST_DEALS = 3
_CLOSEST = 1e-5
_TAIL_SHARE = 0.01
_FEWEST_IN_TAIL = 30


@dataclass(frozen=True, eq=False)
class Verdicts:
    expected: np.ndarray
    p: np.ndarray
    """NaN for a word that too few deals gave a vector."""
    changed: np.ndarray
    dealt: np.ndarray
    """The distances by deal and word, as they would be at the real counts."""


def judge(real: Movement, deals: Sequence[Movement]) -> Verdicts:
    dealt, rarity = _at_real_counts(real, deals), _rarity(real)
    strays, shifts = [], []
    for deal in range(len(deals)):
        excess = dealt[deal] - _level(np.delete(dealt, deal, axis=0), rarity)
        if len(excess := excess[~np.isnan(excess)]):
            shifts.append(np.median(excess))
            strays.append(excess - shifts[-1])

    level = _level(dealt, rarity)
    excess = _stretched(real.distance) - level
    p, is_tested = np.full(len(excess), np.nan), ~np.isnan(excess)
    if len(shifts) >= _FEWEST_DEALS and is_tested.any():
        # A lucky split moves all words at once, which must not count as thousands of findings.
        by_luck = stdtrit(len(shifts) - 1, 1 - FALSE_DISCOVERIES) * np.std(shifts, ddof=1)
        excess -= np.clip(np.median(excess[is_tested]), 0, by_luck)
        # A distance is a sum of squares, whose cube root is shaped like a bell.
        p[is_tested] = upper_tail(np.exp(excess[is_tested] / 3), np.exp(np.concatenate(strays) / 3))
    return Verdicts(_distance(level), p, discoveries(p), _distance(dealt))


def upper_tail(values: np.ndarray, null: np.ndarray) -> np.ndarray:
    """The chance that a draw like those of `null` reaches each of `values`.

    Counting alone gives no less than 1 / len(null), which is too much to ever single out one word
    among thousands. So the last 1% are taken to fall off exponentially, more slowly than a bell.
    """
    null = np.sort(null)
    counted = (1 + len(null) - np.searchsorted(null, values)) / (1 + len(null))
    count = min(max(int(_TAIL_SHARE * len(null)), _FEWEST_IN_TAIL), len(null) // 2)
    start = null[-count - 1]
    total = max(np.sum(null[-count:] - start), 1e-9)
    # An exponential whose rate is known only from `count` draws.
    fitted = (1 + count) / (1 + len(null)) * (1 + np.maximum(values - start, 0) / total) ** -count
    return np.where(values > start, fitted, counted)


def discoveries(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's: of those marked, `FALSE_DISCOVERIES` are chance on average."""
    ordered = np.sort(p[~np.isnan(p)])
    passes = ordered * len(ordered) <= FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1)
    return p <= ordered[passes].max(initial=-1)


def _at_real_counts(real: Movement, deals: Sequence[Movement]) -> np.ndarray:
    """A deal evens out a word's counts, and 30 against 3,000 is noisier than 1,515 against 1,515.

    Without this, a word that only became rarer would seem to have changed its meaning.
    """
    dealt = _stretched(np.array([deal.distance for deal in deals]))
    rarity = np.array([_rarity(deal) for deal in deals])
    is_known = ~np.isnan(dealt)
    centred = rarity[is_known] - _mean(rarity[is_known])
    # Across words the slope is flatter than within one, as frequent words are vaguer.
    slope = np.clip(centred @ dealt[is_known] / max(centred @ centred, 1e-9), 0.5, 1)
    return dealt + slope * (_rarity(real) - rarity)


def _level(dealt: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """What chance gives each word: its own mean, drawn towards that of words as frequent by as
    much as the deals leave it in doubt. In plenty of text, that is hardly at all."""
    count = np.count_nonzero(~np.isnan(dealt), axis=0)
    is_known, level = count >= _FEWEST_DEALS, np.full(len(rarity), np.nan)
    if not is_known.any():
        return level
    own, count = _mean(dealt[:, is_known]), count[is_known]
    doubt = np.nansum((dealt[:, is_known] - own) ** 2) / np.sum(count - 1) / count
    line = np.column_stack([np.ones(len(own)), rarity[is_known]])
    usual = line @ np.linalg.lstsq(line, own)[0]
    real_spread = max(np.mean((own - usual) ** 2 - doubt), _CLOSEST)
    level[is_known] = usual + (own - usual) * real_spread / (real_spread + doubt)
    return np.minimum(level, 0)  # Chance does no worse than unrelated vectors.


def _rarity(movement: Movement) -> np.ndarray:
    return np.log((1 / np.maximum(movement.counts, 1)).sum(axis=0))


def _stretched(distance: np.ndarray) -> np.ndarray:
    """Fisher's transformation of the cosine, on which chance strays alike at any distance."""
    distance = np.clip(distance, _CLOSEST, 2 - _CLOSEST)
    return np.log(distance / (2 - distance))


def _distance(stretched: np.ndarray) -> np.ndarray:
    return 2 / (1 + np.exp(-stretched))


def _mean(values: np.ndarray) -> np.ndarray:
    """Down the first axis, of those that are not NaN."""
    count = np.count_nonzero(~np.isnan(values), axis=0)
    return np.nansum(values, axis=0) / np.where(count, count, np.nan)
