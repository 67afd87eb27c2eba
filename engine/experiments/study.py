"""Several conclusions from one pool of models, each drawn as soon as its own are scored."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from engine.evaluation.test_sets import TestSet
from engine.experiments.claim import Identity, identity
from engine.experiments.grid import Point, configured
from engine.experiments.outcomes import Outcomes
from engine.experiments.presets import Choices
from engine.experiments.sweep import Sweep
from engine.runtime.progress import Progress
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.sampling import regrouped
from engine.training.cache import Cache

Result = TypeVar("Result")

DOCUMENT_LENGTH = "document_length"
"""Among a model's choices, this one is no setting: the text is first regrouped to that length."""


@dataclass(frozen=True)
class Setup:
    """What every experiment on a corpus is run with."""

    corpus: Corpus
    base: Settings
    test_sets: Sequence[TestSet]
    cache: Cache | None = None
    seeds: int = 1
    """How many times each model is trained, with seeds counting up from the base's."""


@dataclass(frozen=True)
class Part(Generic[Result]):
    needs: Sequence[Choices]
    """Each on top of the base settings."""
    conclude: Callable[[Outcomes], Result]


class Sweeps:
    """Sweeps on different texts, planned and run as one."""

    def __init__(self, sweeps: Iterable[Sweep]) -> None:
        self.sweeps = list(sweeps)
        self.model_count = sum(sweep.model_count for sweep in self.sweeps)

    @property
    def models_done(self) -> int:
        return sum(sweep.models_done for sweep in self.sweeps)

    @property
    def seconds_left(self) -> float:
        return sum(sweep.seconds_left for sweep in self.sweeps)

    def points(self, workers: Workers) -> Generator[tuple[Sweep, Point]]:
        shares = [sweep.seconds_left + 1e-3 for sweep in self.sweeps]

        def progress(number: int) -> Progress:
            before, own = sum(shares[:number]), shares[number]
            return lambda stage, done: workers.progress(stage, (before + done * own) / sum(shares))

        for number, sweep in enumerate(self.sweeps):
            with closing(sweep.run(replace(workers, progress=progress(number)))) as points:
                yield from ((sweep, point) for point in points)


class Study(Sweeps, Generic[Result]):
    """Making one only plans."""

    def __init__(self, setup: Setup, parts: Iterable[Part[Result]]) -> None:
        self._parts, self._seeds = list(parts), setup.seeds
        first = setup.base.seed
        seeds = [{"seed": first + n} for n in range(setup.seeds)] if setup.seeds > 1 else [{}]
        needed = {identity(choices): choices for part in self._parts for choices in part.needs}
        by_length: dict[int | None, list[Point]] = {}
        for choices in needed.values():
            points = [configured(setup.base, _settings_in(choices) | seed) for seed in seeds]
            by_length.setdefault(choices.get(DOCUMENT_LENGTH), []).extend(points)
        self._lengths = {
            Sweep(
                regrouped(setup.corpus, length) if length else setup.corpus,
                points,
                setup.test_sets,
                setup.cache,
            ): length
            for length, points in by_length.items()
        }
        super().__init__(self._lengths)

    def run(self, workers: Workers) -> Generator[Result]:
        """Progress and cancelling are as for a sweep."""
        with closing(self.points(workers)) as points:
            yield from self._conclusions(points)

    def cached(self) -> Iterator[Result]:
        """Of the parts whose models have all been scored before. It trains nothing."""
        return self._conclusions((s, point) for s in self.sweeps for point in s.cached_points())

    def _conclusions(self, points: Iterable[tuple[Sweep, Point]]) -> Iterator[Result]:
        runs: dict[Identity, list[Point]] = {}
        outcomes = Outcomes(runs)
        waiting = [(part, set(map(identity, part.needs))) for part in self._parts]
        for sweep, point in points:
            choices = {name: value for name, value in point.choices.items() if name != "seed"}
            if length := self._lengths[sweep]:
                choices[DOCUMENT_LENGTH] = length
            own = runs.setdefault(identity(choices), [])
            own.append(point)
            if len(own) < self._seeds:
                continue
            own.sort(key=lambda run: run.choices.get("seed", 0))  # Seeds are paired by position.
            for part, missing in waiting:
                missing.discard(identity(choices))
                if not missing:
                    yield part.conclude(outcomes)
            waiting = [(part, missing) for part, missing in waiting if missing]


def _settings_in(choices: Choices) -> dict[str, object]:
    return {name: value for name, value in choices.items() if name != DOCUMENT_LENGTH}
