"""How far to trust a neighbour list: retrain on resampled documents, and see what survives."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.errors import Error
from engine.methods.postprocess import Matrix
from engine.model import Model
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.sampling import resampled
from engine.training.costs import seconds_needed
from engine.training.pipeline import Pipeline

MOST_KEPT_BYTES = 120_000_000

_RESAMPLING_SECONDS_PER_TOKEN = 1e-7


@dataclass(frozen=True, eq=False)
class Replica:
    """What is kept of one retraining: its vectors, or else the neighbours of one word."""

    words: list[str] = field(default_factory=list)
    unit: Matrix | None = None
    lists: dict[str, list[str]] = field(default_factory=dict)

    def nearest(self, word: str, count: int) -> list[str]:
        """Empty if the resample left `word` without a vector."""
        if self.unit is None or word not in self.words:
            return self.lists.get(word, [])[:count]
        vectors = self.unit.astype(np.float32, copy=False)
        # The settings only say that the rows are at unit length already.
        return _nearest(Model(words=self.words, vectors=vectors, settings=Settings()), word, count)


@dataclass(frozen=True)
class Survivor:
    word: str
    cosine: float
    """In the original model."""
    times: int
    """In how many retrainings it is among the nearest."""


@dataclass(frozen=True)
class Survival:
    word: str
    runs: int
    runs_without_word: int
    neighbors: tuple[Survivor, ...]
    newcomers: tuple[tuple[str, int], ...]
    """Words outside the list that retrainings put in it, with how often; the most often first."""

    @property
    def mean_survivors(self) -> float:
        return sum(neighbor.times for neighbor in self.neighbors) / self.runs


def serves_any_word(model: Model, runs: int) -> bool:
    """Whether the vectors of that many retrainings are small enough to keep."""
    return runs * model.vectors.size * (8 if model.is_sparse else 2) <= MOST_KEPT_BYTES


def seconds_to_retrain(model: Model, runs: int) -> float:
    assert model.corpus and model.settings
    training = seconds_needed([(model.corpus, dataclasses.replace(model.settings, corpus_share=1))])
    return runs * (training + _RESAMPLING_SECONDS_PER_TOKEN * len(model.corpus.tokens))


def retrain(
    model: Model, runs: int, workers: Workers, only: tuple[str, int] | None = None
) -> Iterator[Replica]:
    """Each run has its own resample and seed, and none is cached.

    Given `only` a word and a count, just that list is kept of each.
    """
    assert model.corpus and model.settings
    for run in range(runs):

        def report(stage: str, fraction: float, run: int = run) -> None:
            workers.progress(f"Retraining {run + 1} of {runs}", run / runs)

        report("", 0)
        seed = model.settings.seed + run + 1
        # The model's corpus is already the share that it was trained on.
        settings = dataclasses.replace(model.settings, corpus_share=1, seed=seed)
        quiet = dataclasses.replace(workers, progress=report)
        yield _replica(Pipeline(resampled(model.corpus, seed), settings, workers=quiet), only)


def survival(model: Model, word: str, count: int, replicas: Sequence[Replica]) -> Survival:
    word = model.words[model.row(word)]
    original = {other: cosine for other, cosine in model.neighbors(word, count) if cosine}
    lists = [replica.nearest(word, count) for replica in replicas]
    times = Counter(other for nearest in lists for other in nearest)
    return Survival(
        word=word,
        runs=len(lists),
        runs_without_word=lists.count([]),
        neighbors=tuple(Survivor(other, cos, times[other]) for other, cos in original.items()),
        newcomers=tuple(entry for entry in times.most_common() if entry[0] not in original),
    )


def _replica(pipeline: Pipeline, only: tuple[str, int] | None) -> Replica:
    try:
        model = pipeline.model()
    except Error:  # A resample of a tiny text may leave nothing to learn.
        return Replica()
    if only:
        word, count = only
        return Replica(lists={word: _nearest(model, word, count)} if word in model.words else {})
    # Half precision moves a cosine by about 0.0001, far less than resampling does.
    return Replica(model.words, model.unit if model.is_sparse else model.unit.astype(np.float16))


def _nearest(model: Model, word: str, count: int) -> list[str]:
    """A word at cosine 0 is in a list only through a tie, which is no evidence."""
    return [other for other, cosine in model.neighbors(word, count) if cosine]
