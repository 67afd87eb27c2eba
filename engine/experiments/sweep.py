"""A sweep: many configurations on one corpus, with each distinct stage computed once."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.errors import Error
from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import TestSet
from engine.experiments.cluster import Cluster
from engine.experiments.cluster_sweep import run_on_cluster
from engine.experiments.execution import Finished
from engine.experiments.grid import Point
from engine.experiments.local import run_locally
from engine.experiments.pace import Pace
from engine.experiments.plan import Batch, Job, batches, job_seconds
from engine.experiments.records import Records, scores_in
from engine.runtime.threads import Workers, usable_cores
from engine.text.corpus import Corpus
from engine.training.cache import Cache, Key
from engine.training.stages import stage_keys

STAGE = "Sweeping"


class Sweep:
    """Making one only plans. Its counts and `seconds_left` may be read from any thread."""

    def __init__(
        self,
        corpus: Corpus,
        configurations: Iterable[Point],
        test_sets: Sequence[TestSet],
        cache: Cache | None = None,
    ) -> None:
        self.corpus, self.test_sets = corpus, list(test_sets)
        self.configurations = list(configurations)
        if not self.test_sets:
            raise Error("There is nothing to score the models on. Choose at least one test set.")
        self.titles = score_titles(*self.test_sets)
        """The title of each score, by name."""
        self._cache = cache or Cache(memory_limit=0)
        self._records = Records(self._cache, self.test_sets)
        self._jobs: dict[Key, Job] = {}
        self._waiting_for: dict[Key, list[Point]] = {}
        self._results: dict[Point, Point] = {}
        for point in self.configurations:
            if point.settings is not None:
                job = Job(point.settings, stage_keys(corpus, point.settings))
                self._jobs.setdefault(job.key, job)
                self._waiting_for.setdefault(job.key, []).append(point)
        self.model_count = len(self._jobs)
        self._plan([job for job in self._jobs.values() if job.key not in self._records])

    @property
    def seconds_left(self) -> float:
        """Before the run, an estimate for this machine; during it, corrected by the clock."""
        return self._pace.seconds_left

    @property
    def points(self) -> list[Point]:
        """Those finished so far, in the order of the configurations."""
        return [self._results[each] for each in self.configurations if each in self._results]

    def cached_points(self) -> list[Point]:
        """Those that need no work, as an earlier run left them in the cache. It trains nothing."""
        for job in self._jobs.values():
            if records := self._records.find(job.key):
                list(self._points(Finished(job.key, records)))
        return self.points

    def run(self, workers: Workers, cluster: Cluster | None = None) -> Generator[Point]:
        """Each configuration as it finishes, beginning with those that the cache has.

        `workers.progress` hears the fraction of the whole sweep, on the caller's thread and
        several times a second. It cancels by raising, as does closing this generator.
        """
        for point in self.configurations:
            if point.settings is None:
                self._results[point] = point
                yield point
        unfinished = []
        for job in self._jobs.values():
            workers.progress(STAGE, 0.0)
            if records := self._records.find(job.key):
                yield from self._points(Finished(job.key, records))
            else:
                unfinished.append(job)

        plan = self._plan(unfinished, workers.count)
        self._pace.start()
        if cluster:
            events = run_on_cluster(cluster, self.corpus, plan, self.test_sets)
        else:
            events = run_locally(self.corpus, plan, self.test_sets, self._cache, workers)
        with closing(events):
            for finished in events:
                if finished:
                    if finished.records:
                        self._records.keep(finished.key, finished.records)
                    self._pace.finish(finished.key)
                    self.models_done += 1
                    yield from self._points(finished)
                workers.progress(STAGE, self._pace.fraction)
        workers.progress(STAGE, 1.0)

    def _plan(self, jobs: Sequence[Job], cores: int | None = None) -> list[Batch]:
        plan, cores = batches(jobs), cores or usable_cores()
        self._pace = Pace(job_seconds(self.corpus, plan, self.test_sets, self._cache, cores))
        self.models_done = self.model_count - len(jobs)
        return plan

    def _points(self, finished: Finished) -> Iterator[Point]:
        scores = scores_in(finished.records, self.test_sets) if finished.records else {}
        notes = tuple(finished.records[0]["notes"].tolist()) if finished.records else ()
        for point in self._waiting_for[finished.key]:
            self._results[point] = replace(point, scores=scores, error=finished.error, notes=notes)
            yield self._results[point]
