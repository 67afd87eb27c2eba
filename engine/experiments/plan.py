"""A sweep's work, ordered so that models which share a stage follow one another.

batch: one count, or one SGNS or CBOW training
  branch: one PPMI matrix, SVD or training
    job: one model, which only p, w+c and normalisation tell from its neighbours
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import Error
from engine.evaluation.test_sets import AnalogySet, TestSet, TwinSet
from engine.evaluation.twins import texts_trained
from engine.settings import METHODS, Settings, in_effect
from engine.text.corpus import Corpus
from engine.text.twins import chosen_types
from engine.training.cache import Cache, Key
from engine.training.costs import bytes_needed, stage_seconds, workload
from engine.training.stages import stage_keys


@dataclass(frozen=True, eq=False)
class Job:
    """One distinct model to train and score."""

    settings: Settings
    stages: dict[str, Key]

    @property
    def key(self) -> Key:
        return self.stages["model"]


Branch = list[Job]
Batch = list[Branch]


def batches(jobs: Iterable[Job]) -> list[Batch]:
    """`jobs` by shared stage, and otherwise in the order given."""
    tree: dict[Key, dict[Key, Branch]] = {}
    for job in jobs:
        first, *_ = job.stages.values()
        tree.setdefault(first, {}).setdefault(job.stages[job.settings.method], []).append(job)
    return [list(branches.values()) for branches in tree.values()]


def jobs_in(batch: Batch) -> list[Job]:
    return [job for branch in batch for job in branch]


def peak_bytes(corpus: Corpus, batch: Batch) -> float:
    peak = 0.0
    for first, *_ in batch:
        try:
            peak = max(peak, bytes_needed(corpus, first.settings))
        except Error:  # It will fail for the same reason before it takes any memory.
            continue
    return peak


def job_seconds(
    corpus: Corpus,
    plan: Sequence[Batch],
    test_sets: Sequence[TestSet],
    cached: Cache,
    cores: int,
) -> dict[Key, float]:
    """Roughly what each job adds to the whole run. A shared stage goes to its first user."""
    on_one_thread = sum(is_serial(batch[0][0].settings) for batch in plan)
    side_by_side = max(1, min(cores, on_one_thread))
    seconds: dict[Key, float] = {}
    paid: set[Key] = set()
    texts = texts_trained(corpus, test_sets)
    for job in (job for batch in plan for job in jobs_in(batch)):
        try:
            stages = stage_seconds(corpus, job.settings)
            seconds[job.key] = _scoring_seconds(corpus, job.settings, test_sets, cores)
        except Error:  # It will fail for the same reason, and at once.
            seconds[job.key] = 0
            continue
        if is_serial(job.settings):
            stages[job.settings.method] /= side_by_side
        for text in texts:
            keys = job.stages if text is corpus else stage_keys(text, job.settings)
            for stage, key in reversed(keys.items()):
                if key in paid or key in cached:
                    break
                paid.add(key)
                seconds[job.key] += stages[stage]
    return seconds


def is_serial(settings: Settings) -> bool:
    """Whether it trains on one thread, so that only models side by side can fill the cores."""
    return in_effect(settings).get("hogwild") is False


def _scoring_seconds(
    corpus: Corpus, settings: Settings, test_sets: Sequence[TestSet], cores: int
) -> float:
    """Intervals cost by the item; analogies and twins multiply words by the vocabulary."""
    size = workload(corpus, settings)
    asked = sum(len(each.indexed[0]) for each in test_sets if isinstance(each, AnalogySet))
    asked += sum(len(chosen_types(corpus)) for each in test_sets if isinstance(each, TwinSet))
    is_dense = METHODS[settings.method].has_context_vectors
    per_word = 0.03 * size.vocabulary * settings.dim if is_dense else 0.08 * size.cells
    nanoseconds = 1000 * sum(len(each.items) for each in test_sets) + asked * per_word / cores**0.8
    return nanoseconds * 1e-9
