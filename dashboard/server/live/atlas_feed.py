"""Keeps one browser supplied with the map of all words: its album's layouts, and colours."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from dashboard.server.jobs import Task
from dashboard.server.live import atlas_messages, messages
from dashboard.server.live.layouts import BRIEF_SECONDS, Layouts
from dashboard.server.live.plan import Stop
from dashboard.server.live.scene import Scene, Spot, Subject
from dashboard.server.live.wire import Wire
from engine.analysis.atlas import Atlas, Layout, seconds_for, sketch
from engine.analysis.colorings import by_cluster, by_frequency
from engine.model import Model


class AtlasFeed:
    def __init__(self, wire: Wire, planned: Callable[[], list[Stop]]) -> None:
        self._wire, self._planned, self._album = wire, planned, wire.channel.album
        self._atlas: Atlas | None = None
        self._sent: set[Hashable] = set()
        self._sketched: set[Spot] = set()
        self._now = wire.channel.with_atlas
        self._pictures: dict[str, Layout] = {}
        """What the browser has for each panel."""
        self._colored: Hashable = None
        self.steps = self._send_next, self._sketch_next, *Layouts(wire, planned).steps

    async def _send_next(self) -> bool:
        scene, atlas = self._now()
        if scene is None or atlas is None:
            self._pictures.clear()
            self._sketched.clear()
            self._colored = None
            return False
        if atlas != self._atlas:
            await self._wire.send(atlas_messages.words(atlas))
            self._atlas, self._sent, self._sketched, self._colored = atlas, set(), set(), None
            self._wire.wake()
            return True
        for key, message in self._owed(scene):
            if key not in self._sent:
                self._sent.add(key)
                await self._wire.send(message())
                return True
        return False

    def _owed(self, scene: Scene) -> Iterator[tuple[Hashable, Callable[[], messages.Message]]]:
        layouts, reseeded = self._album.layouts, self._album.reseeded
        for subject in scene.panels:
            if own := layouts.get(subject.spot):
                self._album.latest[subject.label] = self._pictures[subject.label] = own
        for role, kept in (("own", layouts), ("reseeded", reseeded)):
            for spot, each in reversed(kept.items()):
                yield (role, spot, each.key), partial(atlas_messages.layout, spot, role, each)
        pairs = [(layouts.get(first), layouts.get(second)) for first, second in self._pairs(scene)]
        pairs += [(layouts.get(each.spot), reseeded.get(each.spot)) for each in scene.panels]
        for first, second in pairs:
            if first and second:
                yield (first.key, second.key), partial(atlas_messages.shift, first, second)

    def _pairs(self, scene: Scene) -> Iterator[tuple[Spot, Spot]]:
        """The models that are held against each other, at rest and along the slider in use."""
        first, *others = (each.spot for each in scene.panels)
        yield from ((first, other) for other in others)
        if scene.before:
            yield scene.before.spot, first
        for stop in filter(lambda stop: stop.in_use, self._planned()):
            if others and stop.subject is scene.panels[0]:
                yield from ((stop.spot, other) for other in others)
            else:
                yield first, stop.spot

    async def _sketch_next(self) -> bool:
        """The quick work: something to look at, and colours for it."""
        scene, atlas = self._now()
        if scene is None or atlas is None or atlas != self._atlas:
            return False
        for subject, model in scene.trained:
            shown, is_brief = (
                self._pictures.get(subject.label),
                seconds_for(model, atlas) <= BRIEF_SECONDS,
            )
            will_do = shown and (shown.atlas == atlas or is_brief)
            if not (
                will_do or subject.spot in self._album.layouts or subject.spot in self._sketched
            ):
                self._sketched.add(subject.spot)
                await self._sketch(subject, model, atlas)
                return True
        for subject, model in scene.trained[:1]:
            wanted = scene.coloring, subject.label, model.key, len(scene.panels)
            if scene.coloring != "difference" and wanted != self._colored:
                self._colored = wanted
                await self._color(scene, subject, model, atlas)
                return True
        return False

    async def _sketch(self, subject: Subject, model: Model, atlas: Atlas) -> None:
        like = next((each for each in self._pictures.values() if each.atlas == atlas), None)
        key = "sketch", subject.spot, atlas, like and like.key
        task = Task(key, lambda _: sketch(model, atlas, like), owners=subject.owners)
        rough = await self._result(task, atlas)
        if rough and subject.spot not in self._album.layouts:
            self._pictures[subject.label] = rough
            await self._wire.send(atlas_messages.layout(subject.spot, "sketch", rough))

    async def _color(self, scene: Scene, subject: Subject, model: Model, atlas: Atlas) -> None:
        kind, (source, before) = scene.coloring, self._album.clusters or ("", None)
        if kind == "frequency":
            found = by_frequency(model, atlas)
        elif before and source == model.key:
            found = before
        else:
            key = "clusters", subject.spot, atlas, before and before.classes.tobytes()
            task = Task(key, lambda _: by_cluster(model, atlas, before), owners=subject.owners)
            if not (found := await self._result(task, atlas)):
                return
            self._album.clusters = model.key, found
        whose = subject.label if len(scene.panels) > 1 else ""
        await self._wire.send(atlas_messages.coloring(atlas, kind, found, whose))

    async def _result(self, task: Task, atlas: Atlas) -> Any:
        """`None` if it failed, or the page has gone on to other words."""
        job = await self._wire.ended(task, lambda: self._now()[1] == atlas)
        return job.result if job and self._now()[1] == atlas else None
