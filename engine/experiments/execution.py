"""Running jobs one after another, the same here as on a cluster's worker."""

import threading
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from engine.errors import Error
from engine.evaluation.test_sets import TestSet, TwinSet
from engine.evaluation.twins import texts_trained
from engine.experiments.plan import Job
from engine.experiments.records import record, twins_record
from engine.runtime.progress import Progress, silent
from engine.runtime.threads import Workers
from engine.text.corpus import Corpus
from engine.training.cache import Arrays, Cache, Key
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

Held = dict[Key, Arrays | Error]
"""Stages by key. One that failed is held too, so that it fails only once."""


class Stopped(Exception):
    """Raised inside a job whose sweep was cancelled."""


@dataclass(frozen=True)
class Finished:
    """A job's record for each test set, or why it failed."""

    key: Key
    records: Sequence[Arrays] = ()
    error: str | None = None


class _NoRoom(Exception):
    """Carries a result out of `Cache.get`, so that the cache does not keep it."""


@dataclass
class Allowance:
    """A sweep's use of the cache, of which its matrices may fill only half.

    The cache drops its oldest entries first, so a large grid would otherwise push out its own
    records, and everything else that the user has there.
    """

    cache: Cache
    _spent: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def get(self, key: Key, compute: Callable[[], Arrays], progress: Progress) -> Arrays:
        def compute_within_allowance() -> Arrays:
            arrays = compute()
            size = sum(array.nbytes for array in arrays.values())
            with self._lock:
                if self._spent + size > self.cache.disk_limit // 2:
                    self.cache.computed[key.stage] += 1
                    raise _NoRoom(arrays)
                self._spent += size
            return arrays

        try:
            return self.cache.get(key, compute_within_allowance, progress)
        except _NoRoom as refused:
            return refused.args[0]


class Stages(Cache):
    """Holds on to the stages of the job in hand, however small the cache behind it is."""

    def __init__(self, allowance: Allowance | None = None, held: Held | None = None) -> None:
        self._allowance = allowance or Allowance(Cache(memory_limit=0))
        super().__init__(self._allowance.cache.folder, memory_limit=0)
        self.is_timed = self._allowance.cache.is_timed
        self.held = dict(held or {})

    def __contains__(self, key: Key) -> bool:
        return key in self.held or key in self._allowance.cache

    def get(self, key: Key, compute: Callable[[], Arrays], progress: Progress = silent) -> Arrays:
        if key not in self.held:
            try:
                self.held[key] = self._allowance.get(key, compute, progress)
            except Error as error:
                self.held[key] = Error(str(error))  # Its traceback would keep matrices alive.
        if isinstance(result := self.held[key], Error):
            raise Error(str(result))
        return result

    def release_all_but(self, needed: Container[Key]) -> None:
        self.held = {key: result for key, result in self.held.items() if key in needed}


def run_jobs(
    corpus: Corpus,
    jobs: Iterable[Job],
    test_sets: Sequence[TestSet],
    stages: Stages,
    workers: Callable[[], Workers],
) -> Iterator[Finished]:
    """Train and score each job. `workers` is asked anew for each, as cores may have come free."""
    texts = texts_trained(corpus, test_sets)
    for job in jobs:
        stages.release_all_but(
            [k for text in texts for k in stage_keys(text, job.settings).values()]
        )
        yield _run(corpus, job, test_sets, stages, workers())


def _run(
    corpus: Corpus, job: Job, test_sets: Sequence[TestSet], stages: Stages, workers: Workers
) -> Finished:
    model = cache(Pipeline(corpus, job.settings, stages, workers).model)

    def scored(test_set: TestSet) -> Arrays:
        if isinstance(test_set, TwinSet):
            return twins_record(corpus, job.settings, workers, stages)
        return record(model(), test_set, workers)

    try:
        return Finished(job.key, list(map(scored, test_sets)))
    except Stopped:
        raise
    except Exception as error:  # Whatever went wrong with one model, hours of others may follow.
        return Finished(job.key, error=explained(error))


def explained(error: BaseException) -> str:
    if isinstance(error, Error):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Lower dim, window or max_vocab."
    return f"Unexpected {type(error).__name__}: {error}"
