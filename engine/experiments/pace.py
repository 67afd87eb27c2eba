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
        self._total = sum(estimates.values())
        self._clock = clock
        self._started: float | None = None
        self._seconds_at_last_finish = 0.0
        self._fraction = 0.0

    def start(self) -> None:
        self._started = self._clock()

    def finish(self, job: Key) -> None:
        # Replaced and not changed, since another thread may be asking for the time left.
        self._remaining = {key: time for key, time in self._remaining.items() if key != job}
        self._seconds_at_last_finish = self._elapsed

    @property
    def seconds_left(self) -> float:
        remaining = list(self._remaining.values())
        if not any(remaining):
            return 0.0
        prior = _TRUST_IN_ESTIMATE * self._total
        slowness = (self._seconds_at_last_finish + prior) / (self._total - sum(remaining) + prior)
        # Waiting counts down, but never by more than one job could account for.
        waited = min(self._elapsed - self._seconds_at_last_finish, 0.9 * slowness * max(remaining))
        return slowness * sum(remaining) - waited

    @property
    def fraction(self) -> float:
        """Never falls, and is 1 only when every job has finished."""
        if not self._remaining:
            return 1.0
        if elapsed := self._elapsed:
            self._fraction = max(self._fraction, min(elapsed / (elapsed + self.seconds_left), 0.99))
        return self._fraction

    @property
    def _elapsed(self) -> float:
        return 0.0 if self._started is None else self._clock() - self._started
