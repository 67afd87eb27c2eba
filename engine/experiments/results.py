"""A sweep's points made comparable: on the items that all of them cover, with seeds pooled."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from engine.evaluation.differences import shared_items
from engine.evaluation.intervals import bootstrap, interval, statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score
from engine.experiments.grid import Point, distinct
from engine.experiments.presets import Choices
from engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Candidate:
    """One configuration's score under each of its seeds."""

    choices: Choices
    """The varied settings other than the seed."""
    settings: Settings
    """With the first of the seeds."""
    runs: tuple[Score, ...]

    def values(self, chosen: np.ndarray) -> np.ndarray:
        """Each seed's score on the `chosen` items. A ranking of nothing but ties counts as 0."""
        return np.nan_to_num([_value(run, chosen) for run in self.runs])

    def mean(self, chosen: np.ndarray) -> float:
        return float(self.values(chosen).mean())


@dataclass(frozen=True)
class Average:
    """A configuration's mean score over its seeds, with a 95% interval."""

    choices: Choices
    settings: Settings
    value: float
    low: float
    high: float
    seeds: int
    covered: int
    total: int


def candidates(points: Iterable[Point], score: str) -> list[Candidate]:
    """The configurations that have a value for `score`."""
    by_choices: dict[object, list[Point]] = {}
    for point in points:
        if score in point.scores and point.scores[score].value is not None:
            by_choices.setdefault(frozenset(_without_seed(point).items()), []).append(point)
    found = []
    for group in by_choices.values():
        # A seed that changes nothing is no second opinion.
        runs = distinct(group) if len(group) > 1 else group
        assert runs[0].settings is not None
        scores = tuple(run.scores[score] for run in runs)
        found.append(Candidate(_without_seed(runs[0]), runs[0].settings, scores))
    return found


def common_items(compared: Sequence[Candidate]) -> np.ndarray | None:
    """Marks the items that all cover, if those are enough for a score."""
    if not compared:
        return None
    chosen = shared_items([run for candidate in compared for run in candidate.runs])
    return chosen if chosen.sum() >= FEWEST_ITEMS else None


def over_seeds(points: Iterable[Point], score: str) -> list[Average]:
    """Each configuration's mean over the seeds that have finished.

    Every seed answers the same test items, so more seeds do not shrink the doubt about those.
    The interval adds, in quadrature, the items' bootstrap and Student's interval for the seeds.
    """
    averages = []
    for candidate in candidates(points, score):
        if (chosen := common_items([candidate])) is not None:
            averages.append(
                Average(
                    candidate.choices,
                    candidate.settings,
                    *_mean_and_interval(candidate, chosen),
                    seeds=len(candidate.runs),
                    covered=int(chosen.sum()),
                    total=len(chosen),
                )
            )
    return averages


def _mean_and_interval(candidate: Candidate, chosen: np.ndarray) -> tuple[float, float, float]:
    runs, values = candidate.runs, candidate.values(chosen)
    mean, first = float(values.mean()), runs[0]
    if len(runs) == 1 or (first.is_analogy and mean in (0, 1)):
        # Where every answer is alike a bootstrap shows no doubt, and the score's own interval does.
        assert first.low is not None and first.high is not None
        return mean, min(first.low, mean), max(first.high, mean)
    low, high = interval(np.mean([bootstrap(run.test_set, run.items, chosen) for run in runs], 0))
    by_seed = stdtrit(len(runs) - 1, 0.975) * values.std(ddof=1) / math.sqrt(len(runs))
    low, high = mean - math.hypot(mean - low, by_seed), mean + math.hypot(high - mean, by_seed)
    return mean, max(low, 0.0 if first.is_analogy else -1.0), min(high, 1.0)


def _value(score: Score, chosen: np.ndarray) -> float:
    if score.value is not None and np.count_nonzero(chosen) == score.covered:
        return score.value
    return statistic(score.test_set, score.items, chosen)


def _without_seed(point: Point) -> dict[str, object]:
    return {name: value for name, value in point.choices.items() if name != "seed"}
