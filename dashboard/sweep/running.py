"""Putting an experiment in the queue: what the cache has of it, its estimate, then the work."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.slots import Area, Place, Slot, need, request, slot_at
from dashboard.state.sources import owners_of
from dashboard.ui.status import watch
from engine.experiments.study import Sweeps
from engine.experiments.sweep import Sweep
from engine.runtime.threads import Workers
from engine.training.costs import check_memory

Result = TypeVar("Result")

NOTHING_LEFT = 0.01
"""As `start_below`: start unasked only if the cache has it all."""


def look_in_cache(
    name: str, key: Hashable, source: str, look: Callable[[], Result], seconds: float = 0
) -> Slot[Result]:
    """The cache fills all the time, so whenever `key` is new, it is asked again.

    An answer from the last time that this or another tab had the same key would be out of date.
    """

    def run(workers: Workers) -> Result:
        workers.progress("Looking for earlier results", 0)
        return look()

    place = Place(Area.SWEEP, name)
    task = slot_at(place).task
    if not (task and isinstance(task.key, tuple) and task.key[0] == key):
        task = Task((key, object()), run, seconds, owners_of(source))
    return need(place, task)


def experiment(
    name: str,
    key: Hashable,
    source: str,
    plan: Callable[[], Sweep | Sweeps],
    run: Callable[[Workers], Iterator[Any]],
    start_below: float,
) -> Slot[Any]:
    """The slot to show. Work expected to take `start_below` seconds or more waits for a click."""

    def estimate() -> float:
        planned = plan()
        if lab().is_classroom:  # Alone, the configurations that do not fit fail one by one.
            for sweep in planned.sweeps if isinstance(planned, Sweeps) else [planned]:
                for settings in filter(None, (point.settings for point in sweep.configurations)):
                    check_memory(sweep.corpus, settings, lab().job_bytes)
        return planned.seconds_left

    place = Place(Area.SWEEP, name)
    planning = look_in_cache(f"{name} plan", key, source, estimate)
    if (seconds := planning.result) is None:
        slot_at(place).refuse(None)
        return planning
    task = Task(key, run, max(seconds, 1), owners_of(source))
    slot = request(place, task, on_demand=seconds >= start_below)
    if slot.is_cancelled:  # What it finished is in the cache now, so less is left.
        rest = look_in_cache(f"{name} rest", (key, slot.job), source, estimate)
        watch(rest)
        slot.task = replace(task, seconds=max(seconds if rest.result is None else rest.result, 1))
    return slot
