"""The thread pool that drives the kernels.

Kernels release the GIL and run from an ordinary pool. numba's own `parallel=True` is avoided:
under its fallback threading layer, two parallel kernels at once abort the process.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.errors import Error
from engine.runtime.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")
Span = tuple[int, int]


@dataclass(frozen=True)
class Workers:
    """Threads to work with, and the callback to tell. The default is the calling thread alone."""

    count: int = 1
    progress: Progress = silent
    pool: ThreadPoolExecutor | None = None

    def stream(self, task: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in the order of `items`. Threads work only a little ahead of the reader."""
        if self.pool is None:
            yield from map(task, items)
            return
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(self.pool.submit(task, item))
            if len(running) > 4 * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def reporting(
        self, task: Callable[[Item], Result], items: Sequence[Item], stage: str
    ) -> Iterator[Result]:
        """Like `stream`, with progress reported as the results arrive."""
        for done, result in enumerate(self.stream(task, items), 1):
            self.progress(stage, done / len(items))
            yield result

    def map(
        self, task: Callable[[Item], Result], items: Sequence[Item], stage: str
    ) -> list[Result]:
        return list(self.reporting(task, items, stage))

    def share(self, task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Like `map` for milliseconds of work: the caller joins in, and nothing is reported."""
        results: dict[int, Result] = {}
        remaining = iter(range(len(items)))

        def work() -> None:
            for index in remaining:
                results[index] = task(items[index])

        others = min(self.count, len(items)) - 1
        helping = [self.pool.submit(work) for _ in range(others)] if self.pool else []
        work()
        for helper in helping:
            helper.result()
        return [results[index] for index in range(len(items))]


@cache
def usable_cores() -> int:
    """The cores that this process may use, allowing for affinity and container quotas."""
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def working(threads: int | None = None, progress: Progress | None = None) -> Iterator[Workers]:
    if threads is not None and (not isinstance(threads, int | np.integer) or threads < 1):
        raise Error(f"threads must be a whole number, 1 or more, not {threads!r}.")
    if progress is not None and not callable(progress):
        raise Error(f"progress must be a function of (stage, fraction), not {progress!r}.")
    count = int(threads or usable_cores())
    with ExitStack() as stack:
        stack.enter_context(_single_threaded_blas())
        pool = ThreadPoolExecutor(count, "kernel") if count > 1 else None
        if pool:
            stack.callback(pool.shutdown, cancel_futures=True)
        yield Workers(count, progress or silent, pool)


def spans(length: int, size: int) -> list[Span]:
    """Consecutive ranges of `size` that cover `length`."""
    return [(start, min(start + size, length)) for start in range(0, length, size)]


def balanced_spans(offsets: np.ndarray, size: int) -> list[Span]:
    """Ranges of rows with about `size` work each; row `i` has `offsets[i + 1] - offsets[i]`."""
    cuts = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1})))


_blas_lock = threading.Lock()
_blas_users = 0
_blas_limit = ExitStack()


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """BLAS's own threads would spin against ours, and make sums depend on the core count.

    The limit is process-wide, so it is lifted only when the last concurrent job ends.
    """
    global _blas_users
    with _blas_lock:
        if _blas_users == 0:
            _blas_limit.enter_context(_blas().limit(limits=1))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if _blas_users == 0:
                _blas_limit.close()


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, found only once loaded.

    return ThreadpoolController().select(user_api="blas")
