"""Training in a process of its own, for a server whose pages keep the GIL busy.

A training needs the GIL thousands of times, and pages would wait while it holds it at a low
priority. The process only fills the cache on disk. The server then goes on as it would without,
so whatever fails here is simply done there, and explained there.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from engine.analysis.measurements import neighborhoods_of, scores_of
from engine.errors import Error
from engine.evaluation.test_sets import TestSet
from engine.runtime.progress import Progress
from engine.runtime.threads import working
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline

_SECONDS_BETWEEN_REPORTS = 0.3

_this_lane = threading.local()
_cache_log = logging.getLogger(Cache.__module__)


def train_ahead(
    corpus: Corpus,
    settings: Settings,
    test_sets: Sequence[TestSet],
    folder: Path,
    progress: Progress,
) -> None:
    """If `progress` cancels by raising, the process has stopped writing by the time this ends."""
    try:
        worker = _worker()
        assert worker.stdin and worker.stdout
        _send(worker.stdin, (corpus, settings, test_sets, folder, _cache_log.level))
        while report := pickle.load(worker.stdout):
            try:
                progress(*report)
            except BaseException:
                with suppress(OSError, EOFError):
                    _send(worker.stdin, False)
                    pickle.load(worker.stdout)
                raise
            _send(worker.stdin, True)
    except (OSError, EOFError, pickle.PickleError):
        stop()


def stop() -> None:
    """End the calling thread's process. Any other ends by itself, once the server has."""
    if worker := vars(_this_lane).pop("worker", None):
        worker.kill()
        with suppress(OSError):
            worker.communicate()


def _worker() -> subprocess.Popen[bytes]:
    """It inherits the priority of the lane that starts it."""
    if not hasattr(_this_lane, "worker"):
        _this_lane.worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the server. In a new session, Linux would not heed the low priority.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    return _this_lane.worker


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


class _Cancelled(BaseException):
    pass


def _train(requests: IO[bytes], answers: IO[bytes]) -> None:
    corpus, settings, test_sets, folder, log_level = pickle.load(requests)
    _cache_log.setLevel(log_level)
    due = 0.0

    def report(stage: str, fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            _send(answers, (stage, fraction))
            if not pickle.load(requests):
                raise _Cancelled
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    cache = Cache(folder, memory_limit=0)
    cache.is_timed = False
    with suppress(_Cancelled, Error, MemoryError), working(progress=report) as workers:
        model = Pipeline(corpus, settings, cache, workers).model()
        scores_of(model, test_sets, workers, cache)
        neighborhoods_of(model, workers, cache)
    _send(answers, None)


def _serve() -> None:
    logging.basicConfig(format="%(message)s")
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # Nothing that a library prints may land among the answers.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The server has gone.
        while True:
            _train(sys.stdin.buffer, answers)


if __name__ == "__main__":
    _serve()
