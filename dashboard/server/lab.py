"""The server's one shared state: its mode, limits, cache, queue and workspaces."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any

from streamlit import runtime

from dashboard.server.job_queue import JobQueue
from dashboard.server.mode import MODE
from dashboard.server.turns import Turns
from engine.runtime.folders import cache_folder, data_folder
from engine.training.cache import Cache, Recent
from engine.training.costs import memory_limit
from engine.workspace import Workspace


class Lab:
    def __init__(self) -> None:
        self.is_classroom, self.allowance = MODE.is_classroom, MODE.allowance
        self.cache = Cache(cache_folder(), memory_limit=400_000_000)
        # Times taken under a class's load would get ordinary requests refused.
        self.cache.is_timed = not self.is_classroom
        self.spare_cache = self.cache.for_spare_work()
        self.queue = JobQueue(_is_open, is_awaited=lambda: self.cache.is_awaited)
        self.turns = Turns()
        self.figures: Recent[tuple[Any, frozenset[str]]] = Recent(50_000_000)
        """Each with the uploads that it may derive from."""

    def forget(self, owner: str) -> None:
        """Stop and drop all that is in memory for an upload."""
        self.queue.forget(owner)
        self.figures.discard(lambda _, kept: owner in kept[1])

    @property
    def is_crowded(self) -> bool:
        return self.is_classroom and self.turns.is_crowded

    def wait(self, until: Callable[[], bool], seconds: float) -> None:
        """For a page that waits for jobs. Others are drawn meanwhile."""
        if seconds > 0 and not until():
            with self.turns.standing_aside():
                self.queue.wait(until, seconds)

    @property
    def job_bytes(self) -> float:
        return min(self.allowance.job_bytes, memory_limit())

    def workspace(self, browser: str) -> Workspace:
        """One for each browser in a classroom; otherwise the user's own, in any browser."""
        if not self.is_classroom:
            return Workspace(data_folder() / "workspace")
        # Hashed, so that a list of the folders gives nobody a cookie to borrow.
        folder = hashlib.sha256(browser.encode()).hexdigest()[:32]
        return Workspace(data_folder() / "classroom" / folder, self.allowance.saved_bytes)


@cache
def lab() -> Lab:
    return Lab()


def _is_open(tab: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(tab)
