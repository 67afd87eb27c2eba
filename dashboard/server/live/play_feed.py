"""Play: keeps one panel in a browser supplied with the stops of its training time."""

import asyncio
from collections.abc import Hashable
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

from dashboard.server.jobs import Job, Task
from dashboard.server.lab import lab
from dashboard.server.live import atlas_messages, messages, play_work
from dashboard.server.live.scene import Scene, Spot, Subject
from dashboard.server.live.wire import Wire, check_seconds, queue_place
from engine.analysis.atlas import Layout, seconds_for
from engine.errors import Error
from engine.model import Model
from engine.training.snapshots import Snapshot, course_of, model_at

_POLL_SECONDS = 0.03
"""A job announces its end, but not its parts."""


class _Outdated(Exception):
    pass


class PlayFeed:
    def __init__(self, wire: Wire, index: int) -> None:
        self._wire, self._index = wire, index
        self._served: Hashable = None
        self._holding = ExitStack()
        self._held: tuple[Spot, Job[list[Snapshot]]] | None = None
        """It outlasts a change of word or score, which so needs no new training."""

    async def run(self) -> None:
        with self._holding:
            await self._wire.repeat(self._play)

    async def _play(self) -> bool:
        scene, order = self._wire.channel.scene, self._order()
        if self._held and (order is None or order[0] != self._held[0]):
            self._let_go()
        if order == self._served:
            return False
        self._served = order
        if scene and order and (model := scene.models[self._index]):
            subject = scene.panels[self._index]
            try:
                await self._send_stops(scene, subject, model)
            except _Outdated:
                self._served = None
                return True
            except Error as error:
                await self._wire.send(messages.trouble(subject.spot, "play", str(error)))
                self._let_go()
            if lab().is_classroom:  # The queue's memory is bounded, and that of thirty tabs is not.
                self._let_go()
        return True

    async def _send_stops(self, scene: Scene, subject: Subject, finished: Model) -> None:
        course, spot, atlas = course_of(finished), subject.spot, scene.framing.atlas
        if atlas:
            seconds = len(course.stops) * seconds_for(finished, atlas)
            check_seconds("Play on this map", seconds, "Ask for fewer words.")
        if self._held is None:
            task = await asyncio.to_thread(play_work.snapshotting, subject, course)
            self._held = spot, self._holding.enter_context(self._wire.wanting(task))
        await self._wire.send(messages.course(spot, course, len(finished.words)))
        before: Layout | None = None
        for place in range(len(course.stops)):
            snapshot = await self._snapshot(place)
            at = play_work.Moment(subject, place, cache(partial(model_at, snapshot, finished)))
            seen = await self._result(play_work.glimpsing(at, scene.framing, finished))
            score = await self._result(play_work.scoring(at, scene.score, finished))
            await self._wire.send(messages.still(spot, place, snapshot.loss, seen, score, scene))
            if atlas:
                laid = await self._result(play_work.laying_out(at, atlas, before, finished))
                await self._wire.send(atlas_messages.layout(spot, place, laid))
                if before and before.nearest is not None:
                    await self._wire.send(atlas_messages.shift(before, laid))
                before = laid

    async def _snapshot(self, place: int) -> Snapshot:
        assert self._held
        (spot, job), told = self._held, ""
        while len(job.parts) <= place:
            self._check(job if job.has_ended and len(job.parts) <= place else None)
            if told != (told := queue_place(job)):
                await self._wire.send(messages.trouble(spot, "play", told))
            await self._wire.pause(_POLL_SECONDS)
        if told:
            await self._wire.send(messages.trouble(spot, "play", ""))
        return job.parts[place]

    async def _result(self, task: Task) -> Any:
        job = await self._wire.ended(task, lambda: self._order() == self._served)
        self._check(job if job and job.result is None else None)
        assert job
        return job.result

    def _check(self, failed: Job | None) -> None:
        if self._order() != self._served:
            raise _Outdated
        if failed:
            raise Error(failed.error or "This was stopped.")

    def _order(self) -> tuple[Spot, int, str] | None:
        """All that the browser's stops depend on, if the panel is playing."""
        scene = self._wire.channel.scene
        if scene is None or self._index not in scene.playing or not scene.models[self._index]:
            return None
        return scene.panels[self._index].spot, scene.edition, scene.score

    def _let_go(self) -> None:
        self._holding.close()
        self._held = None
