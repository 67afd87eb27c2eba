"""The connection to a Dask cluster. Dask is imported only once a cluster is asked for."""

import logging
import secrets
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from threading import Event
from typing import Any

from engine.errors import Error
from engine.runtime.progress import Progress

HEARTBEAT_SECONDS = 0.2
OUT_OF_MEMORY = (
    "Several workers died while running this, most likely for lack of memory. Start them with "
    "'--memory-limit 0.9' and a lower --nthreads. Without that flag, Dask cuts a worker's memory "
    "along with its threads."
)

_DISTRIBUTION = "embedding-lab"
_CONNECT_SECONDS = 5.0
_FIRST_WORKER_SECONDS = 5.0
_REPLACEMENT_SECONDS = 120.0
_RESUME = "Finished models are kept, so run the same command again to go on."


class Lost(Exception):
    """The worker that alone could do this has died."""


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str
    threads: int = 1
    """For each task of a sweep. A worker runs as many at once as its `--nthreads` says."""

    def submit(
        self,
        kind: str,
        task: Callable[..., Any],
        *inputs: Any,
        worker: str | None = None,
        may_move: bool = False,
    ) -> Any:
        """The future of `task(*inputs)`. Unless it is bound to a worker, it outlives any."""
        place = {"workers": [worker], "allow_other_workers": may_move} if worker else {}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(task, *inputs, key=f"{kind}-{secrets.token_hex(16)}", **place)

    def send(self, data: Any, worker: str) -> Any:
        """The future of `data`, of which only that worker keeps a copy."""
        try:
            return self.client.scatter([data], [worker], hash=False, timeout=_CONNECT_SECONDS)[0]
        except (OSError, KeyError, ValueError) as error:  # By how far the worker's death is known.
            raise Lost from error

    def wait(self, future: Any, progress: Progress, worker: str | None = None) -> None:
        """Until `future` has ended in any way, or the `worker` to which it is bound has."""
        ended = Event()
        future.add_done_callback(lambda _: ended.set())
        while not ended.wait(HEARTBEAT_SECONDS):
            living = self.workers(progress)
            if worker and worker not in living:
                raise Lost

    def result(self, future: Any, progress: Progress, worker: str | None = None) -> Any:
        from distributed import KilledWorker

        while True:
            self.wait(future, progress, worker)
            try:
                return future.result(timeout=_REPLACEMENT_SECONDS)
            except TimeoutError:  # Its worker died with the result.
                continue
            except KilledWorker as error:
                raise (Lost() if worker else Error(OUT_OF_MEMORY)) from error
            except (CancelledError, OSError) as error:
                raise (Lost() if worker else self.disconnected()) from error

    def workers(self, progress: Progress) -> dict[str, int]:
        """The threads of each worker. If none is left, it waits a while for another."""
        since = time.monotonic()
        while not (threads := self.threads_by_worker()):
            self.check_patience(since)
            progress("Waiting for a worker", 0)
            time.sleep(HEARTBEAT_SECONDS)
        return threads

    def threads_by_worker(self) -> dict[str, int]:
        if self.client.status != "running":
            raise self.disconnected()
        try:
            return dict(self.client.nthreads())
        except Exception as error:  # A connection that is closing fails in many ways.
            raise self.disconnected() from error

    def check_patience(self, since: float) -> None:
        """Give up if there has been no worker for too long."""
        if time.monotonic() - since > _REPLACEMENT_SECONDS:
            raise Error(f"The scheduler at {self.address} has no workers left. {_RESUME}")

    def disconnected(self) -> Error:
        return Error(f"The connection to the scheduler at {self.address} was lost. {_RESUME}")


@contextmanager
def connected(address: str, threads: int = 1) -> Iterator[Cluster]:
    """The cluster whose scheduler is at `address`, once it is known to be able to work."""
    try:
        from distributed import Client
    except ImportError as error:
        raise Error(
            'A cluster needs the dask extra. In the folder of the project: pip install ".[dask]"'
        ) from error
    if not address.strip():  # Dask would take this for a wish to start a cluster of its own.
        raise Error("The scheduler's address is empty. Give one such as tcp://127.0.0.1:8786.")
    # Dask logs a traceback for each trouble that is reported here in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError, OverflowError) as error:
        raise Error(
            f"“{address}” is not a scheduler's address. Give one such as tcp://127.0.0.1:8786."
        ) from error
    except Exception as error:
        raise Error(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', or check "
            "the address."
        ) from error
    try:
        _check_workers(client, address)
        yield Cluster(client, address, threads)
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
    except TimeoutError as error:
        raise Error(
            f"The scheduler at {address} has no workers. Start one on each machine with "
            f"'dask worker {address} --memory-limit 0.9'."
        ) from error
    ours = _installed_version()
    for worker, theirs in client.run(_installed_version, on_error="return").items():
        if theirs != ours:
            raise Error(
                f"The worker at {worker} does not have {_DISTRIBUTION} {ours}. Install the same "
                "version on every machine."
            )


# Made only of the standard library, so that it also runs on a worker that lacks this package.
_installed_version = partial(version, _DISTRIBUTION)
