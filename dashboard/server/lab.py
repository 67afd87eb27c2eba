"""The server's one shared state: its mode, limits, cache, queue and workspaces."""

import hashlib
from dataclasses import dataclass
from functools import cache
from weakref import WeakValueDictionary

from streamlit import runtime

from dashboard.server.jobs import JobQueue
from dashboard.server.live.scene import Channel
from engine.runtime.folders import cache_folder, data_folder
from engine.runtime.limits import MEGABYTE, UPLOAD_BYTES, UPLOAD_LIMITS, Limits
from engine.training.cache import Cache
from engine.training.costs import memory_limit
from engine.workspace import Workspace


@dataclass(frozen=True)
class Allowance:
    """What one visitor may ask of the server."""

    upload_megabytes: int
    reading: Limits
    saved_bytes: int | None = None
    job_seconds: float = float("inf")
    job_bytes: float = float("inf")
    patience_seconds: float = 0.7
    """How long a page waits for quick work before it is drawn with a progress bar instead."""


ALONE = Allowance(upload_megabytes=UPLOAD_BYTES // MEGABYTE, reading=UPLOAD_LIMITS)
IN_CLASS = Allowance(
    upload_megabytes=50,
    reading=Limits(unpacked_bytes=200 * MEGABYTE, archive_files=20_000),
    saved_bytes=200 * MEGABYTE,
    job_seconds=300,
    job_bytes=1000 * MEGABYTE,
    # When a class makes quick work slow, drawing each page twice would only make it slower.
    patience_seconds=4,
)


class Lab:
    def __init__(self) -> None:
        self.access_code: str | None = None
        """Set in classroom mode only."""
        self.cache = Cache(cache_folder(), memory_limit=400_000_000)
        self.spare_cache = self.cache.for_spare_work()
        self.channels: WeakValueDictionary[str, Channel] = WeakValueDictionary()
        """By their tokens, for as long as their tabs are kept."""
        self.queue = JobQueue(is_open=_is_open)

    @property
    def is_classroom(self) -> bool:
        return self.access_code is not None

    @property
    def allowance(self) -> Allowance:
        return IN_CLASS if self.is_classroom else ALONE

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
