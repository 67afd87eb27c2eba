"""One queue for the whole server.

Equal requests share one job. Jobs run in lanes by their expected length, so quick work never
waits behind long work, and within a lane people take turns. A job stops when nobody wants it.

Spare work, which nobody has asked for yet, has lanes and memory of its own. It stands still at its
next report of progress for as long as a page is being drawn or any other job runs. In a full
class that is always, so the few milliseconds that a slider in use needs are brisk, and go on.
"""

import itertools
import logging
import operator
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from dashboard.server.footprint import footprint
from dashboard.server.jobs import (
    BRISK_LANE,
    SPARE,
    TWINS_LANE,
    Job,
    Result,
    Subscriber,
    Task,
    lane_of,
)
from engine.errors import Error
from engine.runtime.threads import working
from engine.training.cache import Recent

_RESULTS_BYTES = 500_000_000
_SPARE_RESULTS_BYTES = 150_000_000
_SMALL_RESULTS_BYTES = 100_000_000
_SMALL_BYTES = 1_000_000
"""Results up to this size are kept apart, or a dozen models would push out thousands of them."""
_GLANCE_SECONDS = 0.05
_THREADS_IN_LANE = {"quick": 3}
_TRAINING_NICENESS = 6
"""Drawing a page and quick work get the processor before training does."""
_GRACE_SECONDS = 10
"""How long a job outlives a closed tab, so that a refresh finds it still running."""
_CLOSING_SECONDS = 1

_log = logging.getLogger(__name__)


class _Stopped(BaseException):
    """Not an `Exception`, so that no handler for a failed step can swallow it."""


class JobQueue:
    def __init__(
        self,
        is_open: Callable[[str], bool] = lambda tab: True,
        is_awaited: Callable[[], bool] = lambda: False,
    ) -> None:
        """While `is_awaited`, real work may be waiting for a stage that spare work has in hand."""
        self._is_open, self._is_awaited = is_open, is_awaited
        self._lock = threading.RLock()
        # A thread wakes only for what concerns it. In a class, dozens wait at any time.
        self._watchers: dict[threading.Event, Callable[[], bool]] = {}
        self._lanes: dict[str, threading.Condition] = {}
        self._waiting: dict[Job, Task] = {}
        self._running: set[Job] = set()
        # Any job that a tab still shows can be shared; the most recent are also kept for later.
        self._jobs: weakref.WeakValueDictionary[Hashable, Job] = weakref.WeakValueDictionary()
        self._recent: Recent[Job] = Recent(_RESULTS_BYTES)
        self._recent_small: Recent[Job] = Recent(_SMALL_RESULTS_BYTES)
        self._recent_spare: Recent[Job] = Recent(_SPARE_RESULTS_BYTES)
        self._pages_being_drawn = 0
        self._last_turn: dict[str, int] = {}
        self._turns = itertools.count(1)
        self._is_closed = False
        threading.Thread(target=self._drop_abandoned, name="janitor", daemon=True).start()

    def has(self, key: Hashable) -> bool:
        """Whether that work is done or under way, so that asking for it costs nothing more."""
        with self._lock:
            return key in self._jobs

    def result_of(self, key: Hashable) -> Any:
        """What that work gave, if it is done and still kept."""
        with self._lock:
            job = self._jobs.get(key)
            return job.result if job and job.is_done else None

    def submit(self, task: Task[Result], subscriber: Subscriber) -> Job[Result]:
        with self._lock:
            kept = filter(None, (store.get(task.key) for store in self._stores))
            job = next(kept, None) or self._jobs.get(task.key)
            if job is None:
                job = self._jobs[task.key] = Job(task.key, lane_of(task), task.owners)
                self._waiting[job] = task
                self._call_lane(job.lane)
            elif task.is_brisk and job.is_spare and not job.is_done:
                job.lane = BRISK_LANE
                self._call_lane(job.lane)
            if not job.is_done:
                job.subscribers[subscriber] = time.monotonic()
            return job

    def release(self, job: Job, subscriber: Subscriber) -> None:
        """Stop waiting for `job`. It goes on for as long as anyone else waits."""
        with self._lock:
            job.subscribers.pop(subscriber, None)
            if not job.subscribers and not job.is_done:
                self._stop(job)

    def when_ended(self, job: Job, listener: Callable[[], object]) -> None:
        """Call `listener`, from any thread, once `job` is done or stopped. It must not block."""
        with self._lock:
            job.listeners.append(listener)
            self._announce(job)

    @contextmanager
    def drawing_page(self) -> Iterator[None]:
        """Spare work stands still meanwhile."""
        with self._lock:
            self._pages_being_drawn += 1
        try:
            yield
        finally:
            with self._lock:
                self._pages_being_drawn -= 1

    def ahead_of(self, job: Job) -> int:
        """How many jobs must finish or start before this one starts; 0 once it runs."""
        with self._lock:
            if job not in self._waiting:
                return 0
            running = sum(other.lane == job.lane for other in self._running)
            busy = running >= _THREADS_IN_LANE.get(job.lane, 1)
            return operator.indexOf(self._in_turn(job.lane), job) + busy

    def wait(self, until: Callable[[], bool], seconds: float) -> bool:
        """`until` is asked whenever a job ends, from any thread. It must not block."""
        has_come = threading.Event()
        with self._lock:
            if until():
                return True
            self._watchers[has_come] = until
        has_come.wait(seconds)
        with self._lock:
            del self._watchers[has_come]
            return until()

    def forget(self, owner: str) -> None:
        """Stop and drop everything that derives from `owner`. Returns once nothing of it runs."""
        with self._lock:
            for job in [job for job in self._jobs.values() if owner in job.owners]:
                self._stop(job)
            for kept in self._stores:
                kept.discard(lambda _, job: owner in job.owners)
        self.wait(lambda: all(owner not in j.owners for j in self._running), 10)

    def close(self) -> None:
        """Stop all work. Running jobs get a moment to reach a report of progress, and clear up."""
        with self._lock:
            self._is_closed = True
            for job in (*self._waiting, *self._running):
                self._stop(job)
            for has_work in self._lanes.values():
                has_work.notify_all()
        self.wait(lambda: not self._running, _CLOSING_SECONDS)

    def _stop(self, job: Job) -> None:
        job.is_stopped = True
        self._waiting.pop(job, None)
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
        self._announce(job)

    def _announce(self, job: Job) -> None:
        while job.has_ended and job.listeners:
            job.listeners.pop()()
        for has_come, until in self._watchers.items():
            if until():
                has_come.set()

    @property
    def _stores(self) -> tuple[Recent[Job], ...]:
        return self._recent_small, self._recent, self._recent_spare

    def _store_for(self, job: Job, size: int) -> Recent[Job]:
        if job.is_spare:
            return self._recent_spare
        return self._recent_small if size <= _SMALL_BYTES else self._recent

    def _give_way(self, spare: Job) -> None:
        def may_go_on() -> bool:
            if spare.is_stopped or spare.lane == BRISK_LANE or self._is_awaited():
                return True
            return not self._pages_being_drawn and all(job.is_spare for job in self._running)

        while not self.wait(may_go_on, _GLANCE_SECONDS):
            pass

    def _in_turn(self, lane: str) -> Iterator[Job]:
        """The lane's waiting jobs in the order in which they will start."""
        last_turn = dict(self._last_turn)
        waiting = [job for job in self._waiting if job.lane == lane]
        for turn in itertools.count(max(last_turn.values(), default=0) + 1):
            if not waiting:
                return
            job = min(waiting, key=lambda job: _longest_unserved(job, last_turn)[0])
            last_turn[_longest_unserved(job, last_turn)[1]] = turn
            waiting.remove(job)
            yield job

    def _call_lane(self, lane: str) -> None:
        if lane not in self._lanes:
            self._lanes[lane] = threading.Condition(self._lock)
            for _ in range(_THREADS_IN_LANE.get(lane, 1)):
                threading.Thread(target=self._serve, args=(lane,), name=lane, daemon=True).start()
        self._lanes[lane].notify()

    def _serve(self, lane: str) -> None:
        # On Linux, and only there, a priority belongs to a thread and those that it starts.
        is_patient = lane.startswith(SPARE) and lane != BRISK_LANE
        if (is_patient or lane in ("normal", "long", TWINS_LANE)) and sys.platform == "linux":
            with suppress(OSError):
                os.nice(_TRAINING_NICENESS)
        while taken := self._take(lane):
            self._run(*taken)
            del taken  # Or an idle thread would keep the last result alive.

    def _take(self, lane: str) -> tuple[Job, Task] | None:
        with self._lock:
            while not self._is_closed:
                if job := next(self._in_turn(lane), None):
                    self._last_turn[_longest_unserved(job, self._last_turn)[1]] = next(self._turns)
                    self._running.add(job)
                    job.started = time.monotonic()
                    return job, self._waiting.pop(job)
                self._lanes[lane].wait()
            return None

    def _run(self, job: Job, task: Task) -> None:
        def report(stage: str, fraction: float) -> None:
            if job.is_spare:
                self._give_way(job)
            if job.is_stopped:
                raise _Stopped
            if stage != job.stage:
                job.stage_started = time.monotonic()
            job.stage, job.fraction = stage, fraction

        try:
            report(job.stage, 0)
            with working(progress=report) as workers:
                result = task.run(workers)
                if isinstance(result, Iterator):
                    for part in result:
                        job.parts.append(part)
                        report(job.stage, job.fraction)
                    result = job.parts
            job.result = result
        except _Stopped:
            pass
        except Error as error:
            job.error = str(error)
        except MemoryError:
            job.error = "The machine ran out of memory. Lower the dimensions or the vocabulary."
        except Exception:
            _log.exception("A job failed")
            job.error = "Something went wrong here. The server's log has the details."

        size = footprint(job.result)
        with self._lock:
            self._running.discard(job)
            job.is_done = not job.is_stopped
            job.subscribers.clear()
            if job.error is None and job.is_done:
                self._store_for(job, size).put(job.key, job, size)
            elif self._jobs.get(job.key) is job:
                del self._jobs[job.key]  # The cause may pass, so a failure is never served again.
            self._announce(job)

    def _drop_abandoned(self) -> None:
        while not self._is_closed:
            time.sleep(_GRACE_SECONDS / 10)
            now = time.monotonic()
            with self._lock:
                wanted = [(j, s) for j in (*self._waiting, *self._running) for s in j.subscribers]
                for job, subscriber in wanted:
                    if self._is_open(subscriber.tab):
                        job.subscribers[subscriber] = now
                    elif now - job.subscribers[subscriber] > _GRACE_SECONDS:
                        self.release(job, subscriber)


def _longest_unserved(job: Job, last_turn: dict[str, int]) -> tuple[int, str]:
    """Of the people who wait for `job`, the one whose last turn lies furthest back."""
    return min((last_turn.get(waiter.person, 0), waiter.person) for waiter in job.subscribers)
