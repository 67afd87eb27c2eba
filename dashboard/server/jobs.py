"""Work as pages ask for it, and as the queue holds it."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.runtime.threads import Workers

QUICK_SECONDS = 0.2
"""Enough to score a cached model or draw a map, and too little to train any but a tiny one."""
LONG_SECONDS = 15
"""Work that is expected to take longer than this waits for the user to start it."""
TWINS_LANE = "twins"
SPARE = "spare "
BRISK_LANE = SPARE + "brisk"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Task(Generic[Result]):
    key: Hashable
    """Everything that the result depends on. Tasks with equal keys are computed once."""
    run: Callable[[Workers], Result]
    """If it returns an iterator, the items appear in `Job.parts`; the result is their list."""
    seconds: float = 0
    """Roughly how long it takes."""
    owners: tuple[str, ...] = ()
    """The uploads and corpus fingerprints that it derives from; deleting one forgets it."""
    lane: str | None = None
    """A lane of its own, for work that waits on something other than the processor."""
    is_spare: bool = False
    is_brisk: bool = False
    """Spare work that is too brief to be worth holding back."""


@dataclass(frozen=True)
class Subscriber:
    person: str
    tab: str
    slot: str


@dataclass(eq=False)
class Job(Generic[Result]):
    key: Hashable
    lane: str
    owners: tuple[str, ...]
    stage: str = "Starting"
    fraction: float = 0
    parts: list[Any] = field(default_factory=list)
    result: Result | None = None
    error: str | None = None
    started: float | None = None
    stage_started: float = field(default_factory=time.monotonic)
    is_done: bool = False
    is_stopped: bool = False
    subscribers: dict[Subscriber, float] = field(default_factory=dict)
    """Each with the time at which its tab was last known to be open."""
    listeners: list[Callable[[], object]] = field(default_factory=list)

    @property
    def is_spare(self) -> bool:
        return self.lane.startswith(SPARE)

    @property
    def has_ended(self) -> bool:
        return self.is_done or self.is_stopped


def lane_of(task: Task) -> str:
    if task.is_brisk:
        return BRISK_LANE
    if task.is_spare:
        return SPARE + ("quick" if task.seconds <= QUICK_SECONDS else "training")
    if task.lane:
        return task.lane
    if task.seconds <= QUICK_SECONDS:
        return "quick"
    return "normal" if task.seconds <= LONG_SECONDS else "long"
