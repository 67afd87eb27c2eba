"""A slot is a place on a page that shows the result of a task.

A page states on every run which task each slot should show. If that is a new one, it replaces
the old, whose result stays available as `last` until the new one is there.
"""

import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from dashboard.server.jobs import LONG_SECONDS, QUICK_SECONDS, Job, Subscriber, Task
from dashboard.server.lab import lab
from dashboard.state.visit import visit
from engine.training.costs import duration

Result = TypeVar("Result")


class Area(Enum):
    """Slots that are dropped together."""

    SOURCES = auto()
    PANELS = auto()
    WORDS = auto()
    RETRAININGS = auto()
    CHANGE = auto()
    SWEEP = auto()
    LESSON = auto()
    DATA = auto()
    REPORT = auto()


@dataclass(frozen=True)
class Place:
    """Which of a tab's slots."""

    area: Area
    name: str
    """Any name that tells it from the others in its area."""
    panel: int | None = None
    """The index of the panel that it serves, and is dropped with."""

    def __str__(self) -> str:
        return f"{self.area.name.lower()} {self.name} {'' if self.panel is None else self.panel}"


@dataclass(eq=False)
class Slot(Generic[Result]):
    place: Place
    subscriber: Subscriber
    task: Task[Result] | None = None
    job: Job[Result] | None = None
    refusal: str | None = None
    is_cancelled: bool = False
    _is_pressed: bool = False
    _previous: Result | None = None
    _finished: Job[Result] | None = None

    @property
    def result(self) -> Result | None:
        """The result of the current task, once it is there."""
        return self._finished.result if self._finished else None

    @property
    def last(self) -> Result | None:
        """The result, or else the one before, which is out of date."""
        return self._previous if self.result is None else self.result

    @property
    def parts(self) -> list[Any]:
        """What a task that yields its results has yielded so far."""
        return list(self.job.parts) if self.job else []

    @property
    def owners(self) -> tuple[str, ...]:
        return self.task.owners if self.task else ()

    @property
    def error(self) -> str | None:
        return self.refusal or (self._finished.error if self._finished else None)

    @property
    def is_working(self) -> bool:
        return self.job is not None and self._finished is None and not self.is_cancelled

    @property
    def awaits_start(self) -> bool:
        return bool(self.task and not self.refusal and (self.job is None or self.is_cancelled))

    @property
    def has_news(self) -> bool:
        """Whether the job has ended since the page was drawn."""
        job = self.job  # Read once, since the queue's threads ask too.
        return self.is_working and job is not None and job.has_ended

    def start(self) -> None:
        if self.task is not None and self.refusal is None:
            self.job, self._finished = lab().queue.submit(self.task, self.subscriber), None
            self.is_cancelled = False

    def press_start(self) -> None:
        """Start for the user. The same click may have entered text that makes it another task."""
        self.start()
        self._is_pressed = True

    def cancel(self) -> None:
        if self.job is not None and self._finished is None:
            lab().queue.release(self.job, self.subscriber)
            self.is_cancelled = True

    def refuse(self, reason: str | None) -> None:
        """Show no new result, for `reason` if there is one."""
        self._replace(None)
        self.refusal = reason

    def catch_up(self) -> None:
        """Take the job's result, if it is in. In between, a page sees one unchanging state."""
        if self.job is not None and self.has_news:
            if self.job.is_done:
                self._finished, self._previous = self.job, None if not self.job.error else self.last
            else:
                self.is_cancelled = True

    def _replace(self, task: Task[Result] | None) -> None:
        self.cancel()
        self._previous = self.last
        self.task, self.job, self._finished = task, None, None
        self.refusal, self.is_cancelled = None, False


@dataclass
class _Slots:
    by_place: dict[Place, Slot[Any]] = field(default_factory=dict)
    scenes: dict[Area, Hashable] = field(default_factory=dict)


def slot_at(place: Place) -> Slot[Any]:
    current = visit()
    slots = current.kept(_Slots).by_place
    if place not in slots:
        slots[place] = Slot(place, Subscriber(current.person, current.tab, str(place)))
    return slots[place]


def request(place: Place, task: Task[Result], on_demand: bool = False) -> Slot[Result]:
    """Have the slot at `place` show `task`, without waiting for it.

    Long work, and work that is `on_demand`, waits for the user to start it, unless it is already
    done or under way.
    """
    slot: Slot[Result] = slot_at(place)
    if slot.task is None or slot.task.key != task.key:
        slot._replace(task)
    slot.task = task
    limit = lab().allowance.job_seconds
    if slot.job is None:
        is_free = lab().queue.has(task.key)
        slot.refusal = None
        if task.seconds > limit and not is_free:
            slot.refusal = (
                f"This would take about {duration(task.seconds)}, and in this class the limit is "
                f"{duration(limit)}. Ask for less, or run it on your own computer."
            )
        elif is_free or slot._is_pressed or not (on_demand or task.seconds > LONG_SECONDS):
            slot.start()
    slot._is_pressed = False
    slot.catch_up()
    return slot


def need(place: Place, task: Task[Result], on_demand: bool = False) -> Slot[Result]:
    """Like `request`, but waits a moment for quick work, which then shows no progress bar."""
    slot = request(place, task, on_demand)
    settle([slot])
    return slot


def settle(slots: Iterable[Slot[Any]]) -> None:
    """Wait, very briefly, for those of `slots` whose work is quick and has just begun."""
    quick = [s for s in slots if s.is_working and s.task and s.task.seconds <= QUICK_SECONDS]
    now = time.monotonic()
    began = min((s.job.started or now for s in quick if s.job), default=now)
    if quick:
        left = began + lab().allowance.patience_seconds - now
        lab().wait(lambda: all(s.has_news for s in quick), left)
    for slot in quick:
        slot.catch_up()


def drop_slots(matches: Callable[[Slot[Any]], bool]) -> None:
    """Cancel and forget the slots that match."""
    slots = visit().kept(_Slots).by_place
    for slot in list(filter(matches, slots.values())):
        slots.pop(slot.place).cancel()


def forget_presses() -> None:
    """Once the page has come to rest, a press that started nothing must not do so later."""
    for slot in visit().kept(_Slots).by_place.values():
        slot._is_pressed = False


def enter(area: Area, scene: Hashable) -> bool:
    """Say what `area` shows now. If that is new, its slots are dropped, and this returns true."""
    scenes = visit().kept(_Slots).scenes
    if is_new := scenes.get(area) != scene:
        scenes[area] = scene
        drop_slots(lambda slot: slot.place.area is area)
    return is_new
