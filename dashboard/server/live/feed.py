"""Keeps one browser supplied with the stops of its tracks.

Four loops work down the same plan. One has stops trained, and one sends those that are, so that
nothing which is ready waits behind a training. The other two do the same for the slider in use,
with only the brisk work that goes on however busy the server is.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live import messages, work
from dashboard.server.live.plan import Focus, Stop, plan, untouched
from dashboard.server.live.scene import Scene, Subject, before_and_after
from dashboard.server.live.wire import Wire
from engine.analysis.contrast import Portrait

_SECONDS_TO_CALM = 2
"""Untouched sliders wait for this long, as the next change would outdate them."""


class _Debt(NamedTuple):
    """A stop with its keys, which would take too long to make on each look at the plan."""

    stop: Stop
    training: Hashable
    frame: Hashable
    comparison: Hashable | None


class Feed:
    def __init__(self, wire: Wire) -> None:
        self._wire, self._send, self._wake = wire, wire.send, wire.wake
        self._loop = asyncio.get_running_loop()
        self._focus: Focus | None = None
        self._scene: Scene | None = None
        self._calm_at = 0.0
        self._near: list[_Debt] | None = None
        self._far: list[_Debt] | None = None
        self._owing: list[_Debt] | None = None
        self._sent: set[Hashable] = set()
        self._given_up: set[Hashable] = set()
        self._recalled: set[Hashable] = set()
        sending = (partial(self._send_next, in_use) for in_use in (True, False))
        self.steps: list[Callable[[], Awaitable[bool]]] = [
            self._recall_next,
            self._train_next,
            *sending,
        ]

    def look_at(self, focus: Focus) -> None:
        self._focus, self._near = focus, None
        self._wake()

    def planned(self) -> list[Stop]:
        return [debt.stop for debt in self._plan()]

    async def _recall_next(self) -> bool:
        fresh = (d for d in self._owed() if d.stop.in_use and d.training not in self._recalled)
        debt = next((debt for debt in fresh if _trained(debt) is None), None)
        if debt is None:
            return False
        self._recalled.add(debt.training)
        if task := work.recalling(debt.stop):
            await self._result(task, debt)
            self._wake()
        return True

    async def _train_next(self) -> bool:
        debt = next((debt for debt in self._owed() if _trained(debt) is None), None)
        if debt is None:
            return False
        task = await asyncio.to_thread(work.training, debt.stop)
        if task is None:
            self._give_up((debt.training, debt.stop.most_seconds))
        else:
            await self._result(task, debt, partial(self._is_worth_finishing, debt))
            self._wake()
        return True

    def _is_worth_finishing(self, debt: _Debt) -> bool:
        """Not if the panels have moved on, nor if someone is holding a thumb on another stop."""
        owed, scene = self._owed(), self._scene
        if scene is None:
            return False
        if debt.stop.spot in (each.spot for each in scene.panels) and not debt.stop.is_reseeded:
            return True  # The thumb was let go here, and a real request is waiting for it.
        urgent = [each for each in owed if each.stop.is_held and _trained(each) is None]
        return any(each.training == debt.training for each in urgent or self._plan())

    async def _send_next(self, in_use: bool) -> bool:
        ready = ((debt, _trained(debt)) for debt in self._owed() if debt.stop.in_use == in_use)
        debt, trained = next((pair for pair in ready if pair[1] is not None), (None, None))
        if debt is None or trained is None or (scene := self._scene) is None:
            return False
        stop = debt.stop
        if stop.is_reseeded:
            self._pay(debt.frame)
            await self._send(messages.reseeded(stop.spot, *trained))
        elif debt.frame not in self._sent:
            frame = await self._result(work.drawing(stop, trained, scene), debt)
            if self._pay(debt.frame) and frame:
                await self._send(messages.with_edition(frame, scene.edition))
        elif debt.comparison:
            task = work.comparing(_line_up(stop, scene, trained), scene.score)
            comparison = await self._result(task, debt)
            if self._pay(debt.comparison) and comparison:
                await self._send(comparison)
        return True

    async def _result(
        self, task: Task, debt: _Debt, is_wanted: Callable[[], bool] = lambda: True
    ) -> Any:
        """`None` if it failed, or is no longer wanted."""
        if (job := await self._wire.ended(task, is_wanted)) is None:
            return None
        if job.result is None:
            self._give_up(debt.training)
            if job.error and not debt.stop.is_reseeded:
                await self._send(messages.failure(debt.stop.spot, job.error))
        return job.result

    def _plan(self) -> list[_Debt]:
        self._catch_up()
        return [*(self._near or ()), *(self._far or ())]

    def _catch_up(self) -> None:
        scene, now = self._wire.channel.scene, self._loop.time()
        if scene is not self._scene:
            self._scene, self._calm_at = scene, now + _SECONDS_TO_CALM
            self._near = self._far = self._owing = None
            self._loop.call_at(self._calm_at + 0.1, self._wake)
        if scene and self._near is None:
            self._near, self._owing = _debts(plan(scene, self._focus), scene), None
        if scene and self._far is None and now >= self._calm_at:
            self._far, self._owing = _debts(untouched(scene), scene), None

    def _owed(self) -> list[_Debt]:
        self._catch_up()
        if self._owing is None:
            self._owing = list(filter(self._owes, self._plan()))
        return self._owing

    def _owes(self, debt: _Debt) -> bool:
        if self._given_up & {debt.training, (debt.training, debt.stop.most_seconds)}:
            return False
        return debt.frame not in self._sent or not (
            debt.comparison is None or debt.comparison in self._sent
        )

    def _pay(self, key: Hashable) -> bool:
        """False if another loop has been quicker."""
        is_new = key not in self._sent
        self._sent.add(key)
        self._owing = self._owing and [
            debt
            for debt in self._owing
            if key not in (debt.frame, debt.comparison) or self._owes(debt)
        ]
        return is_new

    def _give_up(self, key: Hashable) -> None:
        self._given_up.add(key)
        self._owing = None


def _debts(stops: list[Stop], scene: Scene) -> list[_Debt]:
    is_comparable = all(each.portrait for each in scene.panels)
    panels = tuple((p.spot, p.portrait and len(p.portrait.scores)) for p in scene.panels)

    def debt(stop: Stop) -> _Debt:
        training = work.training_key(stop)
        if stop.is_reseeded:
            return _Debt(stop, training, training, None)
        comparison = stop.spot, scene.score, stop.subject.label, panels
        frame = stop.spot, scene.edition, stop.with_twins
        return _Debt(stop, training, frame, comparison if stop.in_use and is_comparable else None)

    return list(map(debt, stops))


def _trained(debt: _Debt) -> Any:
    stop = debt.stop
    if stop.spot == stop.subject.spot and not stop.is_reseeded:
        return stop.subject.portrait
    return lab().queue.result_of(debt.training)


def _line_up(stop: Stop, scene: Scene, portrait: Portrait) -> tuple[Subject, ...]:
    """The models to compare, were the thumb let go at `stop`."""
    there = replace(stop.subject, spot=stop.spot, portrait=portrait)
    if len(scene.panels) == 1:
        return before_and_after(stop.subject, there)
    return tuple(there if each is stop.subject else each for each in scene.panels)
