"""Running a plan on this machine: as many batches at once as cores and memory allow.

Whole models side by side use the cores better than one model does: they never wait for each other.
"""

import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue

from engine.evaluation.test_sets import TestSet
from engine.evaluation.twins import texts_trained
from engine.experiments.execution import Allowance, Finished, Stages, Stopped, run_jobs
from engine.experiments.plan import Batch, jobs_in, peak_bytes
from engine.runtime.threads import Workers
from engine.text.corpus import Corpus
from engine.training.cache import Cache
from engine.training.costs import memory_limit

_HEARTBEAT_SECONDS = 0.1
# The estimates are rough, and the machine has other work.
_SHARE_OF_MEMORY = 0.6


def run_locally(
    corpus: Corpus,
    plan: Sequence[Batch],
    test_sets: Sequence[TestSet],
    cache: Cache,
    workers: Workers,
) -> Generator[Finished | None]:
    """Each job as it finishes, and `None` while waiting. Closing it stops the work."""
    trainings = len(texts_trained(corpus, test_sets))
    waiting = deque((batch, trainings * peak_bytes(corpus, batch)) for batch in plan)
    running: dict[Future[None], float] = {}
    events: SimpleQueue[Finished | Future[None]] = SimpleQueue()
    allowance, stop = Allowance(cache), threading.Event()

    def check_stop(stage: str, fraction: float) -> None:
        if stop.is_set():
            raise Stopped

    def free_workers() -> Workers:
        check_stop("", 0)
        if len(running) >= workers.count:
            return Workers(progress=check_stop)
        return Workers(workers.count, check_stop, workers.pool)

    def run(batch: Batch) -> None:
        for done in run_jobs(corpus, jobs_in(batch), test_sets, Stages(allowance), free_workers):
            events.put(done)

    def has_room(size: float) -> bool:
        fits = sum(running.values()) + size <= _SHARE_OF_MEMORY * memory_limit()
        return not running or (fits and len(running) < workers.count)

    with ThreadPoolExecutor(workers.count, "sweep") as lanes:
        try:
            while waiting or running:
                while waiting and has_room(waiting[0][1]):
                    batch, size = waiting.popleft()
                    lane = lanes.submit(run, batch)
                    running[lane] = size
                    lane.add_done_callback(events.put)
                try:
                    event = events.get(timeout=_HEARTBEAT_SECONDS)
                except Empty:
                    event = None
                if isinstance(event, Future):
                    del running[event]
                    event.result()
                else:
                    yield event
        finally:
            stop.set()
