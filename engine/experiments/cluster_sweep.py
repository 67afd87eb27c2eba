"""Running a sweep's plan on a cluster.

Each batch goes to one worker: a task for its counts, and a task for each branch that reads them.
Only records come back. Dask moves a branch elsewhere if its worker dies or another stands idle.
"""

import dataclasses
import time
from collections import Counter, deque
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from engine.evaluation.test_sets import TestSet
from engine.experiments.cluster import HEARTBEAT_SECONDS, OUT_OF_MEMORY, Cluster
from engine.experiments.cluster_tasks import Shipment, count, run_branch
from engine.experiments.execution import Finished, explained
from engine.experiments.plan import Batch, Branch, jobs_in
from engine.text.corpus import Corpus
from engine.text.fields import Texts


def run_on_cluster(
    cluster: Cluster, corpus: Corpus, plan: Sequence[Batch], test_sets: Sequence[TestSet]
) -> Generator[Finished | None]:
    """Each job as it finishes, and `None` while waiting. Closing it stops the work."""
    if not plan:
        return
    # Workers need no fields, and a slice would bring along those of the whole corpus.
    bare = dataclasses.replace(corpus, texts=Texts())
    waiting, shipment = deque(plan), _ship(cluster, Shipment(bare, test_sets, cluster.threads))
    running: dict[Any, tuple[Branch, str]] = {}
    done: SimpleQueue[Any] = SimpleQueue()
    last_seen_workers = time.monotonic()
    try:
        while waiting or running:
            if free := Counter(cluster.threads_by_worker()):
                last_seen_workers = time.monotonic()
            else:
                cluster.check_patience(since=last_seen_workers)
            free.subtract(worker for _, worker in running.values())
            while waiting and +free:
                [(worker, _)] = free.most_common(1)
                for future, branch in _submit(cluster, waiting.popleft(), shipment, worker):
                    running[future] = branch, worker
                    free[worker] -= 1
                    future.add_done_callback(done.put)
            try:
                future = done.get(timeout=HEARTBEAT_SECONDS)
            except Empty:
                yield None
            else:
                yield from _outcome(cluster, future, running.pop(future)[0])
                future.release()
    finally:
        for future in (*running, shipment):
            future.release()


def _ship(cluster: Cluster, shipment: Shipment) -> Any:
    """Send the corpus, once.

    Scattered data is lost with its workers. As a task it stays with the scheduler, which hands it
    out again whoever dies.
    """
    return cluster.submit("corpus", shipment.delivered)


def _submit(cluster: Cluster, batch: Batch, shipment: Any, worker: str) -> list[tuple[Any, Branch]]:
    submit = partial(cluster.submit, worker=worker, may_move=True)
    shared = [shipment]
    if "counts" in batch[0][0].stages:
        shared.append(submit("counts", partial(count, jobs_in(batch)), shipment))
    return [
        (submit(branch[0].settings.method, partial(run_branch, branch), *shared), branch)
        for branch in batch
    ]


def _outcome(cluster: Cluster, future: Any, branch: Branch) -> list[Finished]:
    from distributed import KilledWorker

    try:
        return list(future.result())
    except (CancelledError, OSError) as error:
        raise cluster.disconnected() from error
    except KilledWorker:
        message = OUT_OF_MEMORY
    except Exception as error:
        message = explained(error)
    return [Finished(job.key, error=message) for job in branch]
