"""Putting an experiment in the queue: first its plan and estimate, then the work."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.slots import Area, Place, Slot, need, request, slot_at
from dashboard.state.sources import owners_of
from engine.experiments.sweep import Sweep
from engine.runtime.threads import Workers
from engine.training.costs import check_memory


def experiment(
    name: str,
    key: Hashable,
    source: str,
    plan: Callable[[], Sweep],
    run: Callable[[Workers], Iterator[Any]],
    start_below: float,
) -> Slot[Any]:
    """The slot to show. Work expected to take `start_below` seconds or more waits for a click."""

    def estimate(_: Workers) -> float:
        sweep = plan()
        if lab().is_classroom:  # Alone, the configurations that do not fit fail one by one.
            for point in sweep.configurations:
                if point.settings:
                    check_memory(sweep.corpus, point.settings, lab().job_bytes)
        return sweep.seconds_left

    owners, place = owners_of(source), Place(Area.SWEEP, name)
    # The estimate falls as the cache fills, so it is this visitor's own and not kept for others.
    own_key = ("estimate", key, slot_at(place).subscriber)
    planning = need(Place(Area.SWEEP, f"{name} plan"), Task(own_key, estimate, owners=owners))
    if (seconds := planning.result) is None:
        slot_at(place).refuse(None)
        return planning
    task = Task(key, run, max(seconds, 1), owners)
    return request(place, task, on_demand=seconds >= start_below)
