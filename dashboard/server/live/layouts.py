"""Fills a tab's album with layouts of the map of all words.

The panels' own are real work. Those of a slider's stops, and under another seed, are spare work
that follows the training of the tracks.
"""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from functools import partial

from dashboard.server.jobs import LONG_SECONDS, Job, Task
from dashboard.server.lab import lab
from dashboard.server.live import messages, work
from dashboard.server.live.album import Name
from dashboard.server.live.plan import Stop
from dashboard.server.live.scene import Spot
from dashboard.server.live.wire import Wire, check_seconds
from engine.analysis.atlas import Atlas, Layout, lay_out, seconds_for
from engine.errors import Error
from engine.model import Model
from engine.runtime.threads import Workers

LANE = "maps"
"""So that a map does not wait for another panel's training."""
BRIEF_SECONDS = 1.5
"""A layout within this is drawn ahead for a whole track, and needs no sketch in between."""


class Layouts:
    def __init__(self, wire: Wire, planned: Callable[[], list[Stop]]) -> None:
        self._wire, self._planned = wire, planned
        self._channel, self._album = wire.channel, wire.channel.album
        self._given_up: set[Hashable] = set()
        self.steps = self._lay_out_next, self._lay_out_ahead

    async def _lay_out_next(self) -> bool:
        scene, atlas = self._channel.with_atlas()
        if scene is None or atlas is None:
            return False
        owed = (pair for pair in scene.trained if self._is_owed(pair[0].spot, False))
        subject, model = next(owed, (None, None))
        if subject is None or model is None:
            return False
        start, spot = self._album.start_for(subject.label, subject.spot), subject.spot
        key, run = ("layout", spot, atlas, start and start.key), partial(lay_out, model, atlas)
        task = Task(key, partial(run, start=start), seconds_for(model, atlas), subject.owners, LANE)

        def is_wanted() -> bool:
            latest, its_atlas = self._channel.with_atlas()
            is_shown = latest is not None and any(each.spot == spot for each in latest.panels)
            return is_shown and its_atlas == atlas and self._is_owed(spot, False)

        def report(text: str) -> Awaitable:
            return self._wire.send(messages.trouble(spot, "map", text))

        try:
            check_seconds("This map", task.seconds, "Ask for fewer words.")
        except Error as error:
            self._given_up.add((atlas, spot, False))
            await report(str(error))
            return True
        job = await self._wire.ended(task, is_wanted, report)
        if found := self._keep(job, atlas, spot, False):
            self._album.latest[subject.label] = found
        await report(job.error if job and job.error else "")
        return True

    async def _lay_out_ahead(self) -> bool:
        stop, seconds = next(self._stops_owed(), (None, 0))
        if stop is None or (atlas := self._album.atlas) is None:
            return False
        start = self._album.start_for(stop.subject.label, stop.spot)

        def is_wanted() -> bool:
            owed = [each for each, _ in self._stops_owed()]
            urgent = [each for each in owed if each.is_held] or owed
            is_owed = any((e.spot, e.is_reseeded) == (stop.spot, stop.is_reseeded) for e in urgent)
            return is_owed and self._album.atlas == atlas

        def use(model: Model, workers: Workers) -> Layout:
            return lay_out(model, atlas, workers, start)

        key = "stop's layout", stop.spot, stop.is_reseeded, atlas, start and start.key
        # A brief one goes with the glimpses, so that it need not wait for the next stop's training.
        task = work.on_model(key, stop, use, seconds if seconds > BRIEF_SECONDS else 0)
        self._keep(await self._wire.ended(task, is_wanted), atlas, stop.spot, stop.is_reseeded)
        return True

    def _stops_owed(self) -> Iterator[tuple[Stop, float]]:
        """Those that are trained and worth a layout, each with its seconds. Held ones lead."""
        scene, atlas = self._channel.with_atlas()
        if scene is None or atlas is None:
            return
        resting = [each.spot for each in scene.panels]
        laid = ((each, model) for each, model in scene.trained if each.spot in self._album.layouts)
        costs = {each: seconds_for(model, atlas) for each, model in laid}
        for stop in sorted(self._planned(), key=lambda stop: not stop.is_held):
            if (seconds := costs.get(stop.subject)) is None or seconds > LONG_SECONDS:
                continue
            is_near = stop.is_held or (stop.in_use and seconds <= BRIEF_SECONDS)
            if (
                (stop.is_reseeded or (is_near and stop.spot not in resting))
                and self._is_owed(stop.spot, stop.is_reseeded)
                and lab().queue.result_of(work.training_key(stop)) is not None
            ):
                yield stop, seconds

    def _is_owed(self, spot: Spot, is_reseeded: bool) -> bool:
        is_lost = (self._album.atlas, spot, is_reseeded) in self._given_up
        return not is_lost and spot not in self._shelf(is_reseeded)

    def _shelf(self, is_reseeded: bool) -> dict[Name, Layout]:
        return self._album.reseeded if is_reseeded else self._album.layouts

    def _keep(self, job: Job | None, atlas: Atlas, spot: Spot, is_reseeded: bool) -> Layout | None:
        scene, current = self._channel.with_atlas()
        if job is None or scene is None or current != atlas:
            return None
        if job.result is None:
            self._given_up.add((atlas, spot, is_reseeded))
            return None
        kept = self._shelf(is_reseeded).setdefault(spot, job.result)
        on_track = (stop.spot for stop in self._planned() if stop.in_use or stop.is_held)
        self._album.trim({spot, *on_track, *(each.spot for each in scene.panels)})
        self._wire.wake()
        return kept
