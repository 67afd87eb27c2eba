"""Finding good settings within a given time, and saying honestly what they are worth.

It climbs from the defaults, one setting at a time. Only one half of the test items chooses, so
the other half can judge the winner against the defaults without the winner's luck.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import Error
from engine.evaluation.differences import Difference, corrected, paired_difference
from engine.evaluation.intervals import statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score
from engine.evaluation.test_sets import TestSet, TwinSet
from engine.experiments.grid import Point
from engine.experiments.moves import Move, moves_from
from engine.experiments.sweep import Sweep
from engine.experiments.tuning import folds
from engine.runtime.threads import Workers
from engine.settings import Settings, in_effect
from engine.text.corpus import Corpus
from engine.training.cache import Cache
from engine.training.costs import check_memory, duration

STAGE = "Searching"

_MISJUDGED_BY_TWINS = ("eig",)
"""Twins would choose p = 1, which people's ratings put several points lower."""
_LEAST_GAIN = 0.001
"""A smaller one is not worth leaving a default for."""
_SETBACK = 4
"""A move waits as if it cost this many times more, for each time that its way has led nowhere."""


@dataclass(frozen=True, eq=False)
class Found:
    """Where a search stands."""

    defaults: Settings
    best: Settings
    tried: int
    """How many models have been scored, with the defaults."""
    score: Score
    """The defaults' on all items, for its title and scale."""
    before: float
    after: float
    """The defaults' score and the best's, on the half of the items that chose nothing."""
    gain: Difference | None = None
    """On that half. `None` while the defaults are the best."""
    is_exhausted: bool = False
    """Whether every single change to the best has been tried, so that more time would not help."""


class _TimeIsUp(Exception):
    pass


class Search:
    """`score` is one of those that `test_set` gives. The `fixed` settings stay as they are."""

    def __init__(
        self,
        corpus: Corpus,
        defaults: Settings,
        test_set: TestSet,
        score: str,
        seconds: float,
        cache: Cache,
        fixed: Collection[str] = (),
        most_bytes: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._corpus, self._defaults = corpus, defaults
        self._fixed = {*fixed, *(_MISJUDGED_BY_TWINS if isinstance(test_set, TwinSet) else ())}
        self._test_set, self._score, self._cache = test_set, score, cache
        self._seconds, self._most_bytes, self._clock = seconds, most_bytes, clock
        self._started = 0.0
        self._tried: set[object] = set()
        self._setbacks: Counter[tuple[str, bool]] = Counter()
        # Each starts at a second, so that the first few milliseconds do not set their ratio.
        self._estimated = self._taken = 1.0

    def run(self, workers: Workers) -> Generator[Found]:
        """The best so far, after each model. Progress is the share of the time that is spent."""
        self._started = self._clock()
        usual = self._baseline(workers)
        choosing, judging = _halves(baseline := usual.scores[self._score])
        highest, before = _value(baseline, choosing), _value(baseline, judging)
        found = Found(self._defaults, self._defaults, 1, baseline, before, before)
        yield found
        with suppress(_TimeIsUp):
            while batch := self._next(found.best):
                bar = highest + _LEAST_GAIN
                for settings, point in self._scored(list(batch), workers):
                    found = replace(found, tried=found.tried + 1)
                    # A note tells of harm that the test items may miss, such as empty vectors.
                    is_sound = not point.error and len(point.notes) <= len(usual.notes)
                    value = _value(point.scores[self._score], choosing) if is_sound else -1
                    self._learn(batch[settings], value > bar)
                    if value > max(bar, highest):
                        highest = value
                        found = _judged(found, settings, point.scores[self._score], judging)
                    yield found
            is_exhausted = not any(map(self._fits, self._open_moves(found.best)))
            yield replace(found, is_exhausted=is_exhausted)

    def _baseline(self, workers: Workers) -> Point:
        check_memory(self._corpus, self._defaults, self._most_bytes)
        too_short = f"{duration(self._seconds)} is too short even to score the defaults"
        # Estimates can be off by a factor of two.
        if (needed := self._sweep([self._defaults]).seconds_left) > 2 * self._seconds:
            raise Error(f"{too_short}. Allow several times their {duration(needed)}.")
        try:
            [(_, point)] = self._scored([self._defaults], workers)
        except _TimeIsUp:
            raise Error(f"{too_short}. Allow several times that.") from None
        if point.error:
            raise Error(point.error)
        return point

    def _next(self, best: Settings) -> dict[Settings, Move]:
        """Whatever retrains nothing, or else the cheapest move that there is time for."""
        moves = self._open_moves(best)
        if free := {new: move for new, move in moves.items() if move.is_free}:
            return free
        left = self._seconds - (self._clock() - self._started)
        costs = {new: self._sweep([new]).seconds_left for new in moves}
        in_time = [new for new in moves if costs[new] * self._taken / self._estimated < left]

        def price(new: Settings) -> float:
            move = moves[new]
            doubts = self._setbacks[move.way] + 2 * (abs(move.steps) - 1)
            return float(costs[new] * _SETBACK**doubts)

        cheapest = next(filter(self._fits, sorted(in_time, key=price)), None)
        return {cheapest: moves[cheapest]} if cheapest else {}

    def _open_moves(self, best: Settings) -> dict[Settings, Move]:
        every = moves_from(best, self._fixed)
        return {new: move for move, new in every if _identity(new) not in self._tried}

    def _fits(self, settings: Settings) -> bool:
        try:
            check_memory(self._corpus, settings, self._most_bytes)
        except Error:
            return False
        return True

    def _learn(self, move: Move, has_helped: bool) -> None:
        """A way that helped is followed further, and the opposite way is put off."""
        if has_helped:
            self._setbacks[move.way] = -1
            self._setbacks[move.name, move.steps < 0] += 1
        else:
            self._setbacks[move.way] = max(self._setbacks[move.way], 0) + 1

    def _scored(
        self, batch: Sequence[Settings], workers: Workers
    ) -> Iterator[tuple[Settings, Point]]:
        def report(stage: str, fraction: float) -> None:
            spent = (self._clock() - self._started) / self._seconds
            workers.progress(STAGE, min(spent, 1))
            if spent > 1:
                raise _TimeIsUp

        self._tried.update(map(_identity, batch))
        sweep, began = self._sweep(batch), self._clock()
        self._estimated += sweep.seconds_left
        with closing(sweep.run(replace(workers, progress=report))) as points:
            yield from ((point.settings, point) for point in points if point.settings)
        self._taken += self._clock() - began

    def _sweep(self, batch: Sequence[Settings]) -> Sweep:
        points = (Point({}, settings) for settings in batch)
        return Sweep(self._corpus, points, [self._test_set], self._cache)


def _value(score: Score, half: np.ndarray) -> float:
    """A ranking of nothing but ties counts as 0."""
    return float(np.nan_to_num(statistic(score.test_set, score.items, half)))


def _identity(settings: Settings) -> object:
    return tuple(in_effect(settings).items())


def _halves(score: Score) -> tuple[np.ndarray, np.ndarray]:
    """No move changes the vocabulary, so every model covers the items that the defaults do."""
    instead = "" if score.is_twins else " Search against twins, or another test set."
    if score.value is None:
        raise Error(f"{score.title} gives no score here ({score.note}).{instead}")
    halves = folds(score.test_set, ~np.isnan(score.items))
    if (fewest := min(half.sum() for half in halves)) < FEWEST_ITEMS:
        raise Error(
            f"A search chooses on half of the items and judges on the rest, so it needs "
            f"{FEWEST_ITEMS} in each. {score.title} has only {fewest} here."
            + (instead or " Use more text, or lower min_count.")
        )
    return halves


def _judged(found: Found, best: Settings, score: Score, judging: np.ndarray) -> Found:
    gain = paired_difference(found.score, score, judging)
    after = _value(score, judging)
    return replace(found, best=best, after=after, gain=gain and corrected({"": gain})[""])
