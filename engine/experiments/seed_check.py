"""Training some models again under several seeds, so that a verdict on them includes the seed."""

from collections.abc import Mapping, Sequence

from engine.errors import Error
from engine.evaluation.differences import SEEDS
from engine.evaluation.scores import Score
from engine.evaluation.test_sets import TestSet
from engine.experiments.grid import grid
from engine.experiments.study import Sweeps
from engine.experiments.sweep import Sweep
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.cache import Cache

Runs = list[Mapping[str, Score]]


class SeedCheck(Sweeps):
    """All the models get the same seeds, which count up from the first model's."""

    def __init__(
        self,
        models: Sequence[tuple[Corpus, Settings]],
        test_sets: Sequence[TestSet],
        cache: Cache | None = None,
    ) -> None:
        first = models[0][1].seed
        seeds = {"seed": range(first, first + SEEDS)}
        super().__init__(Sweep(text, grid(own, seeds), test_sets, cache) for text, own in models)

    def run(self, workers: Workers) -> list[Runs]:
        """For each model, its scores under each seed, as `compare_runs` takes them."""
        for _, point in self.points(workers):
            if point.error:
                raise Error(f"With seed {point.choices['seed']}, a model failed. {point.error}")
        return [[point.scores for point in sweep.points] for sweep in self.sweeps]
