"""UMAP, run in a process of its own.

Its first use compiles for about a minute while holding the GIL, which would freeze every page.
And it uses numba's parallel kernels, two of which at once abort the process under the `workqueue`
threading layer. One worker that takes one request at a time avoids both.
"""

import atexit
import io
import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import Future, wait
from typing import IO

import numpy as np

from engine.errors import Error
from engine.runtime.progress import Progress

_one_at_a_time = threading.Lock()
_worker: subprocess.Popen[bytes] | None = None
_is_warm = False


def layout(distances: np.ndarray, start: np.ndarray, progress: Progress) -> np.ndarray:
    request: Future[np.ndarray] = Future()

    def ask() -> None:
        with _one_at_a_time:
            if request.set_running_or_notify_cancel():
                try:
                    request.set_result(_ask_worker(distances, start))
                except Exception as error:
                    request.set_exception(error)

    # Not a pool's thread, for which Python would wait at exit until UMAP had compiled.
    threading.Thread(target=ask, name="umap", daemon=True).start()
    try:
        while not wait([request], timeout=0.1).done:
            progress("Drawing the map" if _is_warm else "Starting UMAP: a minute at first use", 0)
    finally:
        request.cancel()
    return request.result()


@atexit.register
def stop() -> None:
    if _worker is not None:
        _worker.kill()
        _worker.wait()


def _ask_worker(distances: np.ndarray, start: np.ndarray) -> np.ndarray:
    global _worker, _is_warm
    if _worker is None or _worker.poll() is not None:
        _is_warm = False
        _worker = subprocess.Popen(
            # -P keeps a user's own umap.py, in the current folder, from being imported.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the server, which then stops the worker. POSIX, then Windows:
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    assert _worker.stdin is not None and _worker.stdout is not None
    try:
        _send(_worker.stdin, np.column_stack([start, distances]))
        points = _receive(_worker.stdout)
    except (OSError, EOFError, ValueError):
        stop()  # After half an answer, the pipe is of no more use.
        raise Error("UMAP stopped unexpectedly. Try again, or choose PCA or t-SNE.") from None
    _is_warm = True
    if not np.isfinite(points).all():
        raise Error("UMAP could not lay out these words. Choose more words, or PCA or t-SNE.")
    return points


def _send(pipe: IO[bytes], array: np.ndarray) -> None:
    np.save(message := io.BytesIO(), array)
    pipe.write(message.tell().to_bytes(8) + message.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> np.ndarray:
    return np.load(io.BytesIO(pipe.read(int.from_bytes(pipe.read(8)))))


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may land among the answers.
    warnings.simplefilter("ignore")
    from umap import UMAP

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = _receive(sys.stdin.buffer)
        start, distances = (np.ascontiguousarray(part) for part in np.hsplit(request, [2]))
        reducer = UMAP(
            metric="precomputed",
            init=start.astype(np.float32),
            n_neighbors=min(10, len(start) - 1),
            min_dist=0.6,  # Leaves room for labels.
            random_state=0,
        )
        _send(answers, reducer.fit_transform(distances))


if __name__ == "__main__":
    _serve()
