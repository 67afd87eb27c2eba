"""Running a plan on a Dask cluster. Dask is imported only once a cluster is asked for.

Each batch goes to one worker: a task for its counts, and a task for each branch that reads them.
Only records come back. Dask moves a branch elsewhere if its worker dies or another stands idle.
"""

import dataclasses
import logging
import secrets
import time
import warnings
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any

from engine.errors import Error
from engine.evaluation.test_sets import TestSet
from engine.experiments.cluster_tasks import Shipment, count, run_branch
from engine.experiments.execution import Finished, explained
from engine.experiments.plan import Batch, Branch, jobs_in
from engine.text.corpus import Corpus
from engine.text.fields import Texts

_DISTRIBUTION = "embedding-lab"
_CONNECT_SECONDS = 5.0
_FIRST_WORKER_SECONDS = 5.0
_REPLACEMENT_SECONDS = 120.0
_HEARTBEAT_SECONDS = 0.2
_RESUME = "Finished models are kept, so run the same command again to go on."


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str
    threads: int = 1
    """For each task. A worker runs as many tasks at once as its `--nthreads` says."""

    def run(
        self, corpus: Corpus, plan: Sequence[Batch], test_sets: Sequence[TestSet]
    ) -> Generator[Finished | None]:
        """Each job as it finishes, and `None` while waiting. Closing it stops the work."""
        if not plan:
            return
        # Workers need no fields, and a slice would bring along those of the whole corpus.
        bare = dataclasses.replace(corpus, texts=Texts())
        waiting, shipment = deque(plan), self._ship(Shipment(bare, test_sets, self.threads))
        running: dict[Any, tuple[Branch, str]] = {}
        done: SimpleQueue[Any] = SimpleQueue()
        last_seen_workers = time.monotonic()
        try:
            while waiting or running:
                if free := Counter(self._threads_by_worker()):
                    last_seen_workers = time.monotonic()
                elif time.monotonic() - last_seen_workers > _REPLACEMENT_SECONDS:
                    raise Error(f"The scheduler at {self.address} has no workers left. {_RESUME}")
                free.subtract(worker for _, worker in running.values())
                while waiting and +free:
                    [(worker, _)] = free.most_common(1)
                    for future, branch in self._submit(waiting.popleft(), shipment, worker):
                        running[future] = branch, worker
                        free[worker] -= 1
                        future.add_done_callback(done.put)
                try:
                    future = done.get(timeout=_HEARTBEAT_SECONDS)
                except Empty:
                    yield None
                else:
                    yield from self._outcome(future, running.pop(future)[0])
                    future.release()
        finally:
            for future in (*running, shipment):
                future.release()

    def _ship(self, shipment: Shipment) -> Any:
        """Send the corpus, once.

        Scattered data is lost with its workers. As a task it stays with the scheduler, which
        hands it out again whoever dies.
        """
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(shipment.delivered, key=_task_name("corpus"))

    def _submit(self, batch: Batch, shipment: Any, worker: str) -> list[tuple[Any, Branch]]:
        def submit(name: str, task: partial[Any], *inputs: Any) -> Any:
            return self.client.submit(
                task, *inputs, key=_task_name(name), workers=[worker], allow_other_workers=True
            )

        shared = [shipment]
        if "counts" in batch[0][0].stages:
            shared.append(submit("counts", partial(count, jobs_in(batch)), shipment))
        return [
            (submit(branch[0].settings.method, partial(run_branch, branch), *shared), branch)
            for branch in batch
        ]

    def _outcome(self, future: Any, branch: Branch) -> list[Finished]:
        from distributed import KilledWorker

        try:
            return list(future.result())
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except KilledWorker:
            message = (
                "Several workers died while running this, most likely for lack of memory. Start "
                "them with '--memory-limit 0.9' and a lower --nthreads. Without that flag, Dask "
                "cuts a worker's memory along with its threads."
            )
        except Exception as error:
            message = explained(error)
        return [Finished(job.key, error=message) for job in branch]

    def _threads_by_worker(self) -> dict[str, int]:
        if self.client.status != "running":
            raise self._lost()
        try:
            return dict(self.client.nthreads())
        except Exception as error:  # A connection that is closing fails in many ways.
            raise self._lost() from error

    def _lost(self) -> Error:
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


def _task_name(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(16)}"
