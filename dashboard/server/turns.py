"""Pages take turns at being drawn.

They share one GIL, so many at once finish no sooner. They would only lose time in handing it
round, and keep it from the quick jobs that they wait for.
"""

import bisect
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_LONGEST_TURN_SECONDS = 0.5
"""A page that takes longer, say to make a download, goes on beside the next."""
_CROWD = 12
_SECONDS_PRESENT = 60


@dataclass(order=True)
class _Page:
    arrived: float
    is_called: threading.Event = field(default_factory=threading.Event, compare=False)


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._line: list[_Page] = []
        self._current: _Page | None = None
        self._due = 0.0
        self._last_seen: dict[str, float] = {}
        self._this_thread = threading.local()

    @property
    def is_crowded(self) -> bool:
        """Whether a class's worth of people have had a page drawn in the last minute."""
        with self._lock:
            since = time.monotonic() - _SECONDS_PRESENT
            self._last_seen = {who: at for who, at in self._last_seen.items() if at > since}
            return len(self._last_seen) >= _CROWD

    @contextmanager
    def taking(self, person: str) -> Iterator[None]:
        page = self._this_thread.page = _Page(time.monotonic())
        with self._lock:
            self._last_seen[person] = page.arrived
        self._wait(page)
        try:
            yield
        finally:
            self._this_thread.page = None
            self._leave(page)

    @contextmanager
    def standing_aside(self) -> Iterator[None]:
        """For a page that waits for a job or the disk. It keeps its place in the line."""
        if page := getattr(self._this_thread, "page", None):
            self._leave(page)
        yield
        if page:
            self._wait(page)

    def _wait(self, page: _Page) -> None:
        with self._lock:
            page.is_called.clear()
            bisect.insort(self._line, page)
            self._call_next()
        while not page.is_called.wait(_LONGEST_TURN_SECONDS / 2):
            with self._lock:
                self._call_next()

    def _leave(self, page: _Page) -> None:
        with self._lock:
            if self._current is page:
                self._current = None
                self._call_next()

    def _call_next(self) -> None:
        now = time.monotonic()
        if self._line and (self._current is None or now > self._due):
            self._current, self._due = self._line.pop(0), now + _LONGEST_TURN_SECONDS
            self._current.is_called.set()
