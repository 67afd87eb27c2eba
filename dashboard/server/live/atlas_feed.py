"""Keeps one browser supplied with the map of all words: its layouts, and their colours.

The panels' own layouts are real work. Those of a slider's stops, and under another seed, are spare
work that follows the training of the tracks.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live import atlas_messages, messages, work
from dashboard.server.live.plan import Stop
from dashboard.server.live.scene import Scene, Spot, Subject
from dashboard.server.live.wire import Wire
from engine.analysis.atlas import Atlas, Layout, lay_out, seconds_for, sketch
from engine.analysis.colorings import by_cluster, by_frequency
from engine.model import Model
from engine.runtime.threads import Workers

LANE = "maps"
"""So that a map does not wait for another panel's training."""

_BRIEF_SECONDS = 1.5
"""A layout within this is drawn ahead for a whole track, and needs no sketch in between."""


class AtlasFeed:
    def __init__(self, wire: Wire, planned: Callable[[], list[Stop]]) -> None:
        self._wire, self._planned, self._album = wire, planned, wire.channel.album
        self._atlas: Atlas | None = None
        self._sent: set[Hashable] = set()
        self._given_up: set[Hashable] = set()
        self._pictures: dict[str, Layout] = {}
        """What the browser has for each panel."""
        self._colored: Hashable = None
        self.steps = self._send_next, self._sketch_next, self._lay_out_next, self._lay_out_ahead

    async def _send_next(self) -> bool:
        scene, atlas = self._now()
        if scene is None or atlas is None:
            return False
        if atlas != self._atlas:
            await self._wire.send(atlas_messages.words(atlas))
            self._atlas, self._sent, self._colored = atlas, set(), None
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
        for subject, model in self._ready(scene):
            shown = self._pictures.get(subject.label)
            will_do = shown and (shown.atlas == atlas or seconds_for(atlas) <= _BRIEF_SECONDS)
            if not will_do and subject.spot not in self._album.layouts:
                await self._sketch(subject, model, atlas)
                return True
        for subject, model in self._ready(scene)[:1]:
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
        rough = await self._result(task, subject.spot, lambda: self._now()[1] == atlas)
        if rough and subject.spot not in self._album.layouts:
            self._pictures[subject.label] = rough
            await self._wire.send(atlas_messages.layout(subject.spot, "sketch", rough))

    async def _color(self, scene: Scene, subject: Subject, model: Model, atlas: Atlas) -> None:
        def is_wanted() -> bool:
            return self._now()[1] == atlas

        kind, (source, before) = scene.coloring, self._album.clusters or ("", None)
        if kind == "frequency":
            found = by_frequency(model, atlas)
        elif before and source == model.key:
            found = before
        else:
            key = "clusters", subject.spot, atlas, before and before.classes.tobytes()
            task = Task(key, lambda _: by_cluster(model, atlas, before), owners=subject.owners)
            if not (found := await self._result(task, subject.spot, is_wanted)):
                return
            self._album.clusters = model.key, found
        whose = subject.label if len(scene.panels) > 1 else ""
        await self._wire.send(atlas_messages.coloring(atlas, kind, found, whose))

    async def _lay_out_next(self) -> bool:
        scene, atlas = self._now()
        if scene is None or atlas is None:
            return False
        owed = (pair for pair in self._ready(scene) if pair[0].spot not in self._album.layouts)
        subject, model = next(owed, (None, None))
        if subject is None or model is None:
            return False
        start, spot = self._album.start_for(subject.label, subject.spot), subject.spot

        def is_wanted() -> bool:
            latest, its_atlas = self._now()
            is_shown = latest and any(each.spot == spot for each in latest.panels)
            return bool(is_shown) and its_atlas == atlas and spot not in self._album.layouts

        key = "layout", spot, atlas, start and start.key
        run = partial(lay_out, model, atlas, start=start)
        task = Task(key, run, seconds_for(atlas), subject.owners, LANE)
        if found := await self._result(task, spot, is_wanted):
            self._album.latest[subject.label] = found
            self._keep(self._album.layouts, spot, found)
        return True

    async def _lay_out_ahead(self) -> bool:
        stop, atlas = next(self._stops_owed(), None), self._now()[1]
        if stop is None or atlas is None:
            return False
        start = self._album.start_for(stop.subject.label, stop.spot)

        def is_wanted() -> bool:
            owed = list(self._stops_owed())
            urgent = [each for each in owed if each.is_held] or owed
            is_owed = any((e.spot, e.is_reseeded) == (stop.spot, stop.is_reseeded) for e in urgent)
            return is_owed and self._now()[1] == atlas

        def use(model: Model, workers: Workers) -> Layout:
            return lay_out(model, atlas, workers, start)

        key = "stop's layout", stop.spot, stop.is_reseeded, atlas, start and start.key
        # A brief one goes with the glimpses, so that it need not wait for the next stop's training.
        seconds = seconds_for(atlas) * (seconds_for(atlas) > _BRIEF_SECONDS)
        task = work.on_model(key, stop, use, seconds)
        if found := await self._result(task, (stop.spot, stop.is_reseeded), is_wanted):
            self._keep(self._shelf(stop), stop.spot, found)
        return True

    def _stops_owed(self) -> Iterator[Stop]:
        scene, atlas = self._now()
        if scene is None or atlas is None:
            return
        resting = [each.spot for each in scene.panels]
        is_brief = seconds_for(atlas) <= _BRIEF_SECONDS
        for stop in self._planned():
            on_track = stop.spot not in resting and (stop.is_held or (stop.in_use and is_brief))
            if (
                (stop.is_reseeded or on_track)
                and stop.subject.spot in self._album.layouts
                and stop.spot not in self._shelf(stop)
                and (stop.spot, stop.is_reseeded) not in self._given_up
                and lab().queue.result_of(work.training_key(stop)) is not None
            ):
                yield stop

    def _shelf(self, stop: Stop) -> dict[Any, Layout]:
        return self._album.reseeded if stop.is_reseeded else self._album.layouts

    def _keep(self, shelf: dict[Any, Layout], spot: Spot, found: Layout) -> None:
        scene, atlas = self._now()
        if scene and found.atlas == atlas:
            shelf.setdefault(spot, found)
            on_track = (stop.spot for stop in self._planned() if stop.in_use or stop.is_held)
            self._album.trim({spot, *on_track, *(each.spot for each in scene.panels)})
            self._wire.wake()

    async def _result(self, task: Task, name: Hashable, is_wanted: Callable[[], bool]) -> Any:
        job = await self._wire.ended(task, is_wanted)
        if job and job.result is None:
            self._given_up.add(name)
            if job.error and isinstance(name, Spot):
                await self._wire.send(messages.trouble(name, "map", job.error))
        return job.result if job and is_wanted() else None

    def _ready(self, scene: Scene) -> list[tuple[Subject, Model]]:
        pairs = zip(scene.panels, scene.models, strict=True)
        return [(each, model) for each, model in pairs if model and each.spot not in self._given_up]

    def _now(self) -> tuple[Scene | None, Atlas | None]:
        scene = self._wire.channel.scene
        if atlas := scene and scene.framing.atlas:
            self._album.open(atlas)
        return scene, atlas or None
