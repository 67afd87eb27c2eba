"""Keeps one browser supplied with the stops of its tracks.

Two loops work down the same plan. One has stops trained, and the other sends those that are, so
that nothing which is ready waits behind a training.
"""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live import messages, work
from dashboard.server.live.plan import Focus, Stop, plan
from dashboard.server.live.scene import Scene, Subject, before_and_after
from dashboard.server.live.wire import Wire
from engine.analysis.contrast import Portrait

_SECONDS_TO_CALM = 2


class Feed:
    def __init__(self, wire: Wire) -> None:
        self._wire, self._send, self._wake = wire, wire.send, wire.wake
        self._loop = asyncio.get_running_loop()
        self._focus: Focus | None = None
        self._scene: Scene | None = None
        self._calm_at = 0.0
        self._occasion: Hashable = None
        self._stops: list[Stop] = []
        self._sent: set[Hashable] = set()
        self._given_up: set[Hashable] = set()
        self.steps = self._train_next, self._send_next

    def look_at(self, focus: Focus) -> None:
        self._focus = focus
        self._wake()

    def planned(self) -> list[Stop]:
        return self._plan()[1]

    async def _train_next(self) -> bool:
        stop = next((stop for stop in self._owed() if self._trained(stop) is None), None)
        if stop is None:
            return False
        task = await asyncio.to_thread(work.training, stop)
        if task is None:
            self._given_up.add((work.training_key(stop), stop.most_seconds))
        else:
            await self._result(task, stop, lambda: self._is_worth_finishing(stop))
            self._wake()
        return True

    def _is_worth_finishing(self, stop: Stop) -> bool:
        """Not if the panels have moved on, nor if someone is holding a thumb on another stop."""
        scene, stops = self._plan()
        if scene is None:
            return False
        if stop.spot in (each.spot for each in scene.panels) and not stop.is_reseeded:
            return True  # The thumb was let go here, and a real request is waiting for it.
        held = [each for each in stops if each.is_held and self._owes(each)]
        urgent = [each for each in held if self._trained(each) is None]
        return work.training_key(stop) in map(work.training_key, urgent or stops)

    async def _send_next(self) -> bool:
        scene = self._plan()[0]
        ready = ((stop, self._trained(stop)) for stop in self._owed())
        stop, trained = next((pair for pair in ready if pair[1] is not None), (None, None))
        if stop is None or trained is None or scene is None:
            return False
        frame, comparison = self._keys(stop, scene)
        if frame not in self._sent:
            self._sent.add(frame)
            if stop.is_reseeded:
                await self._send(messages.reseeded(stop.spot, *trained))
            elif seen := await self._result(work.glimpsing(stop, scene.framing), stop):
                await self._send(messages.frame(stop.spot, seen, trained.scores, scene))
        if comparison and comparison not in self._sent:
            self._sent.add(comparison)
            compared = _line_up(stop, scene, trained)
            if found := await self._result(work.contrasting(compared, scene.score), stop):
                await self._send(messages.comparison(compared, found, scene.score))
        return True

    async def _result(
        self, task: Task, stop: Stop, is_wanted: Callable[[], bool] = lambda: True
    ) -> Any:
        """`None` if it failed, or is no longer wanted."""
        if (job := await self._wire.ended(task, is_wanted)) is None:
            return None
        if job.result is None:
            self._given_up.add(work.training_key(stop))
            if job.error and not stop.is_reseeded:
                await self._send(messages.failure(stop.spot, job.error))
        return job.result

    def _plan(self) -> tuple[Scene | None, list[Stop]]:
        scene, now = self._wire.channel.scene, self._loop.time()
        if scene is not self._scene:
            self._scene, self._calm_at = scene, now + _SECONDS_TO_CALM
            self._loop.call_at(self._calm_at + 0.1, self._wake)
        occasion = scene, self._focus, now >= self._calm_at
        if occasion != self._occasion:
            self._occasion, self._stops = occasion, plan(scene, *occasion[1:]) if scene else []
        return scene, self._stops

    def _owed(self) -> list[Stop]:
        return [stop for stop in self._plan()[1] if self._owes(stop)]

    def _owes(self, stop: Stop) -> bool:
        scene, key = self._scene, work.training_key(stop)
        if scene is None or key in self._given_up or (key, stop.most_seconds) in self._given_up:
            return False
        return any(key and key not in self._sent for key in self._keys(stop, scene))

    def _keys(self, stop: Stop, scene: Scene) -> tuple[Hashable, Hashable | None]:
        """What `_sent` holds once the browser has the stop's frame, and its comparison."""
        if stop.is_reseeded:
            return work.training_key(stop), None
        comparison = None
        if stop.in_use and all(each.portrait for each in scene.panels):
            panels = ((p.spot, p.portrait and len(p.portrait.scores)) for p in scene.panels)
            comparison = scene.score, stop.spot, stop.subject.label, *panels
        return (scene.edition, stop.spot, stop.with_twins), comparison

    @staticmethod
    def _trained(stop: Stop) -> Any:
        if stop.spot == stop.subject.spot and not stop.is_reseeded:
            return stop.subject.portrait
        return lab().queue.result_of(work.training_key(stop))


def _line_up(stop: Stop, scene: Scene, portrait: Portrait) -> tuple[Subject, ...]:
    """The models to compare, were the thumb let go at `stop`."""
    there = replace(stop.subject, spot=stop.spot, portrait=portrait)
    if len(scene.panels) == 1:
        return before_and_after(stop.subject, there)
    return tuple(there if each is stop.subject else each for each in scene.panels)
