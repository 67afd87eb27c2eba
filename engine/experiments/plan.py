"""A sweep's work, ordered so that models which share a stage follow one another.

batch: one count, or one SGNS or CBOW training
  branch: one PPMI matrix, SVD or training
    job: one model, which only p, w+c and normalisation tell from its neighbours
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.errors import Error
from engine.evaluation.test_sets import AnalogySet, TestSet, TwinSet
from engine.evaluation.twins import texts_trained
from engine.methods.lookup import Workload
from engine.settings import METHODS, Settings
from engine.text.corpus import Corpus
from engine.text.twins import chosen_types
from engine.training.cache import Cache, Key
from engine.training.costs import bytes_needed, corrected, seconds_at_fixed_rates, workload
from engine.training.stages import stage_keys
from engine.training.timings import corrections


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
    seconds: dict[Key, float] = {}
    paid: set[Key] = set()
    texts, factors = texts_trained(corpus, test_sets), corrections()
    scoring_seconds = _scoring_cost(corpus, test_sets, cores)
    for job in (job for batch in plan for job in jobs_in(batch)):
        try:
            size = workload(corpus, job.settings)
        except Error:  # It will fail for the same reason, and at once.
            seconds[job.key] = 0
            continue
        stages = corrected(seconds_at_fixed_rates(size, job.settings), factors)
        seconds[job.key] = scoring_seconds(size, job.settings)
        for text in texts:
            keys = job.stages if text is corpus else stage_keys(text, job.settings)
            for stage, key in reversed(keys.items()):
                if key in paid or key in cached:
                    break
                paid.add(key)
                seconds[job.key] += stages[stage]
    return seconds


def _scoring_cost(
    corpus: Corpus, test_sets: Sequence[TestSet], cores: int
) -> Callable[[Workload, Settings], float]:
    """Intervals cost by the item; analogies and twins multiply words by the vocabulary."""
    items = sum(len(each.items) for each in test_sets)
    asked = sum(len(each.indexed[0]) for each in test_sets if isinstance(each, AnalogySet))
    asked += sum(len(chosen_types(corpus)) for each in test_sets if isinstance(each, TwinSet))

    def seconds(size: Workload, settings: Settings) -> float:
        is_dense = METHODS[settings.method].has_context_vectors
        per_word = 0.03 * size.vocabulary * settings.dim if is_dense else 0.08 * size.cells
        return (1000 * items + asked * per_word / cores**0.8) * 1e-9

    return seconds
