"""Whether two models differ by more than chance: a paired bootstrap, corrected by Holm's method.

"Chance" is the choice of test items. It does not cover the seed or the corpus.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.evaluation.intervals import bootstrap, interval, statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score

SIGNIFICANCE = 0.05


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


def shared_items(scores: Sequence[Score]) -> np.ndarray:
    """Marks the items that all `scores`, which are on one test set, cover."""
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
        scored = [score for score in rivals if score.value is not None]
        chosen = shared_items([first[name], second[name], *scored])
        if difference := paired_difference(first[name], second[name], chosen):
            differences[name] = difference
    return corrected(differences)
