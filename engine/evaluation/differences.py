"""Whether two models differ by more than chance: a paired bootstrap, corrected by Holm's method.

"Chance" is the choice of test items and, where each model has several runs, the seed. It never
covers the corpus.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from engine.evaluation.intervals import bootstrap, interval, statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score

SIGNIFICANCE = 0.05
SEEDS = 5
"""How many runs of each model make a check that includes the seed."""


@dataclass(frozen=True)
class Difference:
    """A second score minus a first, on the items that all the compared models cover."""

    value: float
    low: float
    high: float
    items: int
    p_value: float
    beyond_chance: bool = False
    """Set by `corrected`, since it depends on how many differences are being looked at."""

    @property
    def in_points(self) -> str:
        return f"{100 * self.value:+z.1f} ({100 * self.low:+z.1f} to {100 * self.high:+z.1f})"


def shared_items(scores: Sequence[Score]) -> np.ndarray:
    """Marks the items that all `scores`, which are on one test set, cover.

    The twins of different corpora are different words, so those have no item in common.
    """
    if len({score.scope for score in scores}) > 1:
        return np.zeros(len(scores[0].items), bool)
    return np.all([~np.isnan(score.items) for score in scores], axis=0)


def paired_difference(
    first: Score, second: Score, chosen: np.ndarray | None = None
) -> Difference | None:
    """`None` if the two share too few items, or either has no ranking on them."""
    chosen = shared_items([first, second]) if chosen is None else chosen
    if chosen.sum() < FEWEST_ITEMS:
        return None
    (before, resampled_before), (after, resampled_after) = _on(first, chosen), _on(second, chosen)
    if math.isnan(after - before):
        return None
    return from_resamples(after - before, resampled_after - resampled_before, int(chosen.sum()))


def _on(score: Score, chosen: np.ndarray) -> tuple[float, np.ndarray]:
    """The score on the `chosen` items, and its resamples."""
    is_whole = chosen.sum() == score.covered and np.array_equal(chosen, ~np.isnan(score.items))
    if is_whole and score.value is not None and score.resamples is not None:
        return score.value, score.resamples
    arguments = score.test_set, score.items, chosen
    return statistic(*arguments), bootstrap(*arguments)


def from_resamples(value: float, resampled: np.ndarray, items: int) -> Difference:
    # Holm's method needs p-values far smaller than counting a thousand resamples could resolve,
    # so they come from the bootstrap's standard error.
    error = max(float(np.nanstd(resampled)), 1e-12)
    p_value = math.erfc(abs(value) / error / math.sqrt(2))
    return Difference(value, *interval(resampled), items, p_value)


def resampled_runs(runs: Sequence[Score], chosen: np.ndarray) -> np.ndarray:
    """A row for each run: its score on the `chosen` items, then its score on each resample."""
    return np.array([np.append(*_on(run, chosen)) for run in runs])


def from_runs(rows: np.ndarray, items: int) -> Difference:
    """The mean of a difference that has a row for each seed, laid out as by `resampled_runs`.

    Every seed answers the same items, so more seeds do not shrink the doubt about those. The two
    doubts add in quadrature: the bootstrap of the mean, and Student's over the seeds.
    """
    mean, freedom = rows.mean(axis=0), len(rows) - 1
    over_items = from_resamples(float(mean[0]), mean[1:], items)
    by_seed = float(rows[:, 0].var(ddof=1)) / len(rows) if freedom else 0
    if by_seed < 1e-24:
        return over_items
    value, variance = over_items.value, float(np.nanvar(mean[1:])) + by_seed
    # Satterthwaite: only the seeds' part of the variance is estimated from few values.
    p_value = 2 * stdtr(freedom * (variance / by_seed) ** 2, -abs(value) / math.sqrt(variance))
    reach = stdtrit(freedom, 1 - SIGNIFICANCE / 2) * math.sqrt(by_seed)
    below, above = (math.hypot(end - value, reach) for end in (over_items.low, over_items.high))
    return Difference(value, value - below, value + above, items, float(p_value))


def corrected(differences: Mapping[str, Difference]) -> dict[str, Difference]:
    """Holm's method: the chance of calling any of these real by mistake stays under 5%."""
    # SciPy corrects only the false discovery rate, and statsmodels is too much for six lines.
    result = dict(differences)
    ascending = sorted(differences, key=lambda name: differences[name].p_value)
    for rank, name in enumerate(ascending):
        difference = differences[name]
        if difference.p_value > SIGNIFICANCE / (len(ascending) - rank):
            break
        result[name] = replace(difference, beyond_chance=not difference.low <= 0 <= difference.high)
    return result


def compare_scores(
    first: Mapping[str, Score],
    second: Mapping[str, Score],
    others: Sequence[Mapping[str, Score]] = (),
) -> dict[str, Difference]:
    """`second` minus `first` for every score that both have, on items that `others` cover too."""
    differences = {}
    for name in (name for name in first if name in second):
        rivals = [scores[name] for scores in others if name in scores]
        # A model with no score here must not take the comparison away from the rest.
        scored = [s for s in rivals if s.value is not None and s.scope == first[name].scope]
        chosen = shared_items([first[name], second[name], *scored])
        if difference := paired_difference(first[name], second[name], chosen):
            differences[name] = difference
    return corrected(differences)


def compare_runs(
    first: Sequence[Mapping[str, Score]], second: Sequence[Mapping[str, Score]]
) -> dict[str, Difference]:
    """`compare_scores` for two models that were each run with several seeds, in the same order."""
    differences = {}
    for name in (name for name in first[0] if name in second[0]):
        before, after = ([scores[name] for scores in runs] for runs in (first, second))
        chosen = shared_items([*before, *after])
        if chosen.sum() >= FEWEST_ITEMS:
            rows = resampled_runs(after, chosen) - resampled_runs(before, chosen)
            if not np.isnan(rows[:, 0]).any():
                differences[name] = from_runs(rows, int(chosen.sum()))
    return corrected(differences)
