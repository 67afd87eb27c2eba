"""Scored models made comparable: on the items that all of them cover, resampled alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.evaluation.differences import resampled_runs, shared_items
from engine.evaluation.intervals import statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score, score_titles
from engine.evaluation.test_sets import AnalogySet, TestSet
from engine.experiments.claim import Identity, Kind, identity
from engine.experiments.grid import Point
from engine.experiments.presets import Choices

TOO_FEW = (
    "No {} set has {} items that all its models can score. Use more text, a lower min_count, or "
    "test sets that suit this corpus."
)


@dataclass(frozen=True, eq=False)
class Shared:
    """One test set's items that some models all cover. Analogies are scored by 3CosMul."""

    test_set: TestSet
    chosen: np.ndarray

    @property
    def score(self) -> str:
        return list(score_titles(self.test_set))[-1]

    @property
    def items(self) -> int:
        return int(self.chosen.sum())

    def is_of(self, kind: Kind) -> bool:
        return kind == "test" or isinstance(self.test_set, AnalogySet) == (kind == "analogy")


class Outcomes:
    """The finished points of an experiment: for each configuration, one for each seed."""

    def __init__(self, runs: Mapping[Identity, Sequence[Point]]) -> None:
        self._runs = runs
        self._resampled: dict[tuple[Identity, str, bytes], np.ndarray] = {}

    @classmethod
    def of(cls, points: Iterable[Point]) -> "Outcomes":
        runs: dict[Identity, list[Point]] = {}
        for point in points:
            choices = {name: value for name, value in point.choices.items() if name != "seed"}
            runs.setdefault(identity(choices), []).append(point)
        return cls(runs)

    def points(self, *configurations: Choices) -> list[Point]:
        return [point for choices in configurations for point in self._runs[identity(choices)]]

    def failure(self, *configurations: Choices) -> str | None:
        failed = (point for point in self.points(*configurations) if point.error)
        return next((f"The model with {each.label} failed. {each.error}" for each in failed), None)

    def notes(self, *configurations: Choices) -> list[str]:
        """What the models have to say about themselves. The first seed speaks for the rest."""
        firsts = [self.points(choices)[0] for choices in configurations]
        return list(
            dict.fromkeys(f"{each.label}: {note}" for each in firsts for note in each.notes)
        )

    def shared(
        self, configurations: Sequence[Choices], kinds: Iterable[Kind] = ("test",)
    ) -> tuple[list[Shared], list[str]]:
        """The test sets on which these can be compared, and the titles of the others."""
        points, wanted = self.points(*configurations), set(kinds)
        usable, left_out = [], []
        for test_set in dict.fromkeys(score.test_set for score in points[0].scores.values()):
            name = list(score_titles(test_set))[-1]
            shared = Shared(test_set, shared_items([point.scores[name] for point in points]))
            if not any(map(shared.is_of, wanted)):
                continue
            values = (statistic(test_set, p.scores[name].items, shared.chosen) for p in points)
            if shared.items >= FEWEST_ITEMS and not any(map(math.isnan, values)):
                usable.append(shared)
            else:
                left_out.append(test_set.title)
        return usable, left_out

    def scores(self, choices: Choices, shared: Shared) -> list[Score]:
        return [point.scores[shared.score] for point in self.points(choices)]

    def rows(self, choices: Choices, shared: Shared) -> np.ndarray:
        """As `resampled_runs`. Claims share models, so each is resampled only once."""
        key = identity(choices), shared.score, np.packbits(shared.chosen).tobytes()
        if key not in self._resampled:
            self._resampled[key] = resampled_runs(self.scores(choices, shared), shared.chosen)
        return self._resampled[key]


def scope_of(sets: Sequence[Shared], kind: Kind) -> str:
    return sets[0].test_set.title if len(sets) == 1 else f"mean of {len(sets)} {kind} sets"
