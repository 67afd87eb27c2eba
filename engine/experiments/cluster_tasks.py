"""What runs on a cluster's workers for a sweep. They need no shared disk."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from engine.errors import Error
from engine.evaluation.test_sets import TestSet
from engine.evaluation.twins import texts_trained
from engine.experiments.execution import Finished, Held, Stages, Stopped, run_jobs
from engine.experiments.plan import Branch, Job
from engine.runtime.threads import Workers, working
from engine.text.corpus import Corpus
from engine.text.twins import twinned
from engine.training.costs import check_memory
from engine.training.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class Shipment:
    """All that every task needs."""

    corpus: Corpus
    test_sets: Sequence[TestSet]
    threads: int

    def delivered(self) -> "Shipment":
        return self


def count(jobs: Sequence[Job], shipment: Shipment) -> Held:
    """The counts that `jobs` share, unless none of the jobs would fit in memory."""
    corpus, stages = shipment.corpus, Stages()
    with wanted_work(shipment.threads) as workers:
        for job in jobs:
            with suppress(Error):  # Each job meets it again in its branch, and reports it.
                check_memory(corpus, job.settings)
                for text in texts_trained(corpus, shipment.test_sets):
                    whole = corpus if text is corpus else twinned(corpus)
                    Pipeline(whole, job.settings, stages, workers).counts()
                break
    return stages.held


def run_branch(branch: Branch, shipment: Shipment, counts: Held | None = None) -> list[Finished]:
    corpus, test_sets, stages = shipment.corpus, shipment.test_sets, Stages(held=counts)
    with wanted_work(shipment.threads) as workers:
        return list(run_jobs(corpus, branch, test_sets, stages, lambda: workers))


def wanted_work(threads: int | None = None) -> AbstractContextManager[Workers]:
    """Dask cannot interrupt a task, so the task looks whether anyone still wants it.

    Without `threads`, it takes all of its worker's.
    """
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check_wanted(stage: str, fraction: float) -> None:
        if task.state == "cancelled":
            raise Stopped

    return working(threads or worker.state.nthreads, check_wanted)
