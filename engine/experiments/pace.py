"""How far a sweep has come and how long it has left: an estimate, corrected by the clock."""

import time
from collections.abc import Callable, Mapping

from engine.training.cache import Key

_TRUST_IN_ESTIMATE = 0.05
"""The estimate counts as much as having timed this share of the work."""


class Pace:
    def __init__(
        self, estimates: Mapping[Key, float], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._remaining = dict(estimates)
        self._shortest_first = sorted(estimates, key=estimates.__getitem__)
        self._total = sum(estimates.values())
        self._left = self._total, self._longest()
        """The unfinished jobs' seconds and the longest's, in one value for other threads."""
        self._clock = clock
        self._started: float | None = None
        self._seconds_at_last_finish = 0.0
        self._fraction = 0.0

    def start(self) -> None:
        self._started = self._clock()

    def finish(self, job: Key) -> None:
        seconds, longest = self._left[0] - self._remaining.pop(job, 0), self._longest()
        self._left = max(seconds, longest), longest  # Rounding must not take the sum below it.
        self._seconds_at_last_finish = self._elapsed

    @property
    def seconds_left(self) -> float:
        remaining, longest = self._left
        if not longest:
            return 0.0
        prior = _TRUST_IN_ESTIMATE * self._total
        slowness = (self._seconds_at_last_finish + prior) / (self._total - remaining + prior)
        # Waiting counts down, but never by more than one job could account for.
        waited = min(self._elapsed - self._seconds_at_last_finish, 0.9 * slowness * longest)
        return slowness * remaining - waited

    @property
    def fraction(self) -> float:
        """Never falls, and is 1 only when every job has finished."""
        if not self._remaining:
            return 1.0
        if elapsed := self._elapsed:
            self._fraction = max(self._fraction, min(elapsed / (elapsed + self.seconds_left), 0.99))
        return self._fraction

    def _longest(self) -> float:
        while self._shortest_first and self._shortest_first[-1] not in self._remaining:
            self._shortest_first.pop()
        return self._remaining[self._shortest_first[-1]] if self._shortest_first else 0

    @property
    def _elapsed(self) -> float:
        return 0.0 if self._started is None else self._clock() - self._started
