"""The server's first seconds. It listens at once, and loads the app while the browser loads too."""

import gc
import subprocess
import sys
from threading import Thread

from engine.runtime.folders import cache_folder


class Opening:
    def __init__(self) -> None:
        self._loading = Thread(target=_load, name="opening")
        self._compiler: subprocess.Popen[bytes] | None = None

    def begin(self) -> None:
        if not cache_folder().exists():  # The first start, at which nothing is compiled yet.
            self._compiler = subprocess.Popen(
                [sys.executable, "-P", "-m", "engine.evaluation.warm_up"],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # What it leaves undone is compiled on first use.
            )
        self._loading.start()

    def draw(self) -> None:
        self._loading.join()  # Two threads importing at once can trip over each other.
        from dashboard import app

        app.main()

    def explain_failure(self, error: Exception) -> bool:
        from dashboard import app

        return app.explain_failure(error)

    def close(self) -> None:
        if self._compiler:
            self._compiler.kill()
            self._compiler.wait()
        self._loading.join()
        from dashboard.server.lab import lab

        lab().queue.close()


def _load() -> None:
    from dashboard import app  # noqa: F401
    from dashboard.state.sources import read_ahead

    gc.freeze()  # The modules stay for good, so no collection need look through them.
    read_ahead()
