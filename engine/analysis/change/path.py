"""One word through the slices: its frequency and neighbours in each, and a map of its path."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.analysis.change.study import Change, Step
from engine.methods.postprocess import lengths

_LISTED = 10
_ON_THE_MAP = 28
_CLOSEST = 0.02
_MOVE_WEIGHT, _STOP_WEIGHT = 30, 4
_STEPS = 200


@dataclass(frozen=True)
class Stop:
    label: str
    count: int
    per_million: float
    neighbors: tuple[str, ...]
    """Empty if the word has no vector here."""
    is_rare: bool
    """Whether it is too rare to be compared, so that its place is mostly noise."""


@dataclass(frozen=True)
class Move:
    start: int
    end: int
    """Numbers of slices. Any between them have no vector for the word."""
    distance: float
    expected: float | None
    """`None` if the move was not tested."""
    p: float = 1
    is_change: bool = False


@dataclass(frozen=True, eq=False)
class WordPath:
    word: str
    stops: list[Stop]
    moves: list[Move]
    places: dict[int, np.ndarray]
    """The word's point on the map, by the number of the slice."""
    neighbors: dict[str, tuple[int, ...]]
    """Those on the map, with the slices in which they are near the word."""
    points: np.ndarray
    """Theirs."""

    @property
    def largest_move(self) -> Move | None:
        """Beyond chance if any is, and tested if any is."""

        def weight(move: Move) -> tuple[bool, bool, float]:
            return move.is_change, move.expected is not None, move.distance - (move.expected or 0)

        return max(self.moves, key=weight, default=None)


def neighbors_in(found: Change, number: int, word: str, count: int) -> list[str]:
    """Among the words that are frequent enough to compare: rarer ones are near mostly by chance."""
    model = found.models[number]
    assert model.frequencies is not None
    if (row := model.find(word)) < 0:
        return []
    cosines = model.cosines_to([row])[
        0, : np.count_nonzero(model.frequencies >= found.floor_in(number))
    ]
    nearest = model.best(cosines, count, excluding=[row] * (row < len(cosines)))
    return [other for other, cosine in nearest if cosine]


def telling_neighbors(
    found: Change, first: int, last: int, word: str, count: int
) -> list[list[str]]:
    """For each of two slices, the word's nearest there that are not near it in the other."""
    both = [neighbors_in(found, number, word, 5 * count) for number in (first, last)]
    return [
        [other for other in own if other not in theirs][:count]
        for own, theirs in (both, both[::-1])
    ]


def word_path(found: Change, word: str) -> WordPath:
    word, stops = found.spelled(word), []
    for number, (one, model) in enumerate(zip(found.slicing.slices, found.models, strict=True)):
        assert model.corpus
        count = model.times_seen(word)
        nearest = tuple(neighbors_in(found, number, word, _LISTED))
        share = 1e6 * count / len(model.corpus.tokens)
        stops.append(Stop(one.label, count, share, nearest, count < found.floor_in(number)))
    present = [number for number, stop in enumerate(stops) if stop.neighbors]
    if not present:
        return WordPath(word, stops, [], {}, {}, np.zeros((0, 2)))

    each = min(max(_ON_THE_MAP // len(present), 3), _LISTED)
    near_in: dict[str, tuple[int, ...]] = {}
    for rank in range(each):
        for number in present:
            for other in stops[number].neighbors[rank : rank + 1]:
                near_in[other] = tuple(sorted({*near_in.get(other, ()), number}))
    own = np.array([_vector(found, word, (number,)) for number in present])
    theirs = np.array([_vector(found, other, numbers) for other, numbers in near_in.items()])
    is_near = np.array([[number in each for each in near_in.values()] for number in present])
    places, points = np.split(_flattened(own, theirs, is_near), [len(own)])
    moves = [
        _move(found.steps[start], word, start, end, float(1 - before @ after))
        for (start, before), (end, after) in pairwise(zip(present, own, strict=True))
    ]
    return WordPath(word, stops, moves, dict(zip(present, places, strict=True)), near_in, points)


def _move(step: Step, word: str, start: int, end: int, distance: float) -> Move:
    if (index := step.index.get(word)) is None:
        return Move(start, end, distance, None)
    arrays = step.distance, step.expected, step.p, step.changed
    return Move(start, end, *(array[index].item() for array in arrays))


def _vector(found: Change, word: str, numbers: tuple[int, ...]) -> np.ndarray:
    """The word's mean direction in those slices."""
    rows = (model.unit_rows([model.row(word)]) for model in (found.models[n] for n in numbers))
    total = np.sum([row if isinstance(row, np.ndarray) else row.toarray() for row in rows], axis=0)
    return total[0] / max(lengths(total)[0], 1e-30)


def _flattened(own: np.ndarray, theirs: np.ndarray, is_near: np.ndarray) -> np.ndarray:
    """Points whose distances are as near the cosine distances as a plane allows, the path running
    rightwards. Its own moves count most, and then the distances to each stop's neighbours.

    This is multidimensional scaling by majorisation (SMACOF), from the principal components.
    """
    vectors, stops = np.vstack([own, theirs]).astype(np.float64), len(own)
    cosines = vectors @ vectors.T
    wanted = np.maximum(1 - cosines, _CLOSEST)
    weights = 1 / wanted
    weights[:stops, stops:] *= np.where(is_near, _STOP_WEIGHT, 1)
    weights[stops:, :stops] = weights[:stops, stops:].T
    weights[range(stops - 1), range(1, stops)] *= _MOVE_WEIGHT
    weights[range(1, stops), range(stops - 1)] *= _MOVE_WEIGHT
    np.fill_diagonal(weights, 0)

    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    values, axes = np.linalg.eigh(centred)
    points = axes[:, -2:] * np.sqrt(np.abs(values[-2:]))
    # Points that start as one would never part.
    points += np.random.default_rng(0).normal(0, 1e-3, points.shape)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_STEPS):
        pull = weights * wanted / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points

    across, up = points[stops - 1] - points[0]
    cos, sin = np.cos(angle := np.arctan2(up, across)), np.sin(angle)
    points = points @ np.array([[cos, -sin], [sin, cos]])
    points[:, 1] *= 1 if points[:stops, 1].mean() >= points[0, 1] else -1
    return points
