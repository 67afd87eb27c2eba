"""What the feeds of one socket share: waiting for news, and for work on the server's queue."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from dashboard.server.jobs import Job, Subscriber, Task
from dashboard.server.lab import lab
from dashboard.server.live.messages import Message
from dashboard.server.live.scene import Channel
from engine.errors import Error
from engine.training.costs import duration

_SECONDS_BETWEEN_REPORTS = 1

_serials = itertools.count()


def check_seconds(work: str, seconds: float, remedy: str = "") -> None:
    if seconds > (limit := lab().allowance.job_seconds):
        raise Error(
            f"{work} would take about {duration(seconds)}, and in this class the limit is "
            f"{duration(limit)}. {remedy}".strip()
        )


def queue_place(job: Job) -> str:
    return f"In the queue, {ahead} ahead of you" if (ahead := lab().queue.ahead_of(job)) else ""


class Wire:
    def __init__(self, channel: Channel, send: Callable[[Message | str], Awaitable]) -> None:
        self.channel, self.send = channel, send
        self.news = asyncio.Event()
        """Each waiter holds the event that was current when it last looked."""
        self._loop = asyncio.get_running_loop()
        channel.on_news = self._wake_from_afar

    async def repeat(self, step: Callable[[], Awaitable[bool]]) -> None:
        """Until it is cancelled. A `step` that finds nothing to do returns false."""
        while True:
            news = self.news
            if not await step():
                await news.wait()

    async def ended(
        self,
        task: Task,
        is_wanted: Callable[[], bool],
        report: Callable[[str], Awaitable] | None = None,
    ) -> Job | None:
        """The task's job once it has ended, or `None` if it is no longer wanted before that.

        If it takes a while, `report` is told how it stands.
        """
        due = self._loop.time() + _SECONDS_BETWEEN_REPORTS
        with self.wanting(task) as job:
            while not job.has_ended:
                if not is_wanted():
                    return None
                await self.pause(due - self._loop.time() if report else None)
                if report and self._loop.time() >= due:
                    due += _SECONDS_BETWEEN_REPORTS
                    await report(queue_place(job) or f"{job.stage}: {job.fraction:.0%}")
        return job

    async def pause(self, seconds: float | None) -> None:
        """Until there is news, or for that long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.news.wait()

    @contextmanager
    def wanting(self, task: Task) -> Iterator[Job]:
        queue, person = lab().queue, self.channel.person
        # Under another name, so that spare work does not use up a person's turns at real work.
        name = f"ahead of {person}" if task.is_spare else person
        me = Subscriber(name, self.channel.tab, f"feed {next(_serials)}")
        job = queue.submit(task, me)
        try:
            if not job.has_ended:
                queue.when_ended(job, self._wake_from_afar)
            yield job
        finally:
            queue.release(job, me)

    def wake(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def _wake_from_afar(self) -> None:
        with suppress(RuntimeError):  # The server is stopping, and its loop has closed.
            self._loop.call_soon_threadsafe(self.wake)
