"""Which words keep their neighbours from one model to another, and which do not.

Two models' coordinates cannot be compared, but their neighbour lists can, with no alignment and
whatever the methods.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.analysis.nearest import nearest_among, seconds_to_search
from engine.errors import Error
from engine.methods.postprocess import lengths
from engine.model import Model
from engine.runtime.threads import Workers

USUAL_WORDS = 1000

_MOST_NEIGHBORS = 50
_FEWEST_WORDS = 4


@dataclass(frozen=True, eq=False)
class Kept:
    words: list[str]
    """Those that were compared, the most changed first. Among equals, the frequent lead."""
    kept: np.ndarray
    """The share of each word's nearest `depth` that is the same in both models."""
    depth: int
    floor: int | None
    """`None` if neither model knows any frequencies."""
    frequencies: tuple[np.ndarray | None, np.ndarray | None]
    nearest: tuple[np.ndarray, np.ndarray]
    """In each model, each word's neighbours as indices into `words`, nearest first."""

    @property
    def mean_kept(self) -> float:
        return float(self.kept.mean())

    @property
    def rarer_frequency(self) -> np.ndarray | None:
        return _smaller(self.frequencies)

    def steadiest(self, count: int) -> list[int]:
        return np.argsort(-self.kept, kind="stable")[:count].tolist()

    def rank(self, index: int) -> int:
        """1 for the word that moved most. Equals share a rank."""
        return 1 + int(np.count_nonzero(self.kept < self.kept[index]))

    def neighbors(self, index: int, side: int, count: int, exclusive: bool = False) -> list[str]:
        """The nearest in the first (0) or second (1) model; if `exclusive`, in that one alone."""
        barred = set(self.nearest[1 - side][index].tolist()) if exclusive else set()
        nearest = self.nearest[side][index].tolist()
        return [self.words[other] for other in nearest if other not in barred][:count]


def seconds_to_compare(first: Model, second: Model, floor: int | None) -> float:
    models = first, second
    words = min(USUAL_WORDS, *(len(model.words) for model in models))
    known = [model.frequencies for model in models if model.frequencies is not None]
    if floor is not None and known:
        words = min(int(np.count_nonzero(frequencies >= floor)) for frequencies in known)
        words = min(words, *(len(model.words) for model in models))
    return sum(seconds_to_search(model, words) for model in models)


def compare_neighbors(first: Model, second: Model, floor: int | None, workers: Workers) -> Kept:
    """Over the words seen `floor` times in both; by default, over about `USUAL_WORDS` of them."""
    models = first, second
    rows = _common_rows(first, second)
    rarer = _smaller(_frequencies(models, rows))
    if rarer is None or not len(rarer):
        rows, floor = rows[:, :USUAL_WORDS], None
    else:
        order = np.argsort(-rarer, kind="stable")
        floor = int(rarer[order[:USUAL_WORDS][-1]]) if floor is None else floor
        rows = rows[:, order[rarer[order] >= floor]]
    count = rows.shape[1]
    if count < _FEWEST_WORDS:
        if rarer is not None and len(rarer) >= _FEWEST_WORDS:
            raise Error(f"Too few words are seen {floor:,} times in both panels. Lower the floor.")
        raise Error("These two panels have too few words in common to be compared.")

    depth = min(_MOST_NEIGHBORS, max(2, count // 15))
    before, after = (
        nearest_among(model.unit_rows(own), depth, workers)[0]
        for model, own in zip(models, rows, strict=True)
    )
    both = np.sort(np.hstack([before, after]), axis=1)
    kept = np.count_nonzero(both[:, 1:] == both[:, :-1], axis=1) / depth
    order = np.argsort(kept, kind="stable")
    place = np.argsort(order).astype(np.int32)
    return Kept(
        words=[first.words[row] for row in rows[0, order]],
        kept=kept[order],
        depth=depth,
        floor=floor,
        frequencies=_frequencies(models, rows[:, order]),
        nearest=(place[before[order]], place[after[order]]),
    )


def place_of(word: str, found: Kept, models: Mapping[str, Model]) -> int:
    """The index of `word` among those compared, or an error that says why it is not."""
    counts = []
    for label, model in models.items():
        if (row := model.find(word)) < 0:
            raise Error(f"In {label}, “{word}” is {model.why_unknown(word)}.")
        if model.frequencies is not None:
            counts.append(int(model.frequencies[row]))
    if found.floor and min(counts) < found.floor:
        raise Error(f"“{word}” is too rare to take part. Lower the floor to {min(counts):,}.")
    first = next(iter(models.values()))
    if (spelled := first.words[first.row(word)]) not in found.words:
        raise Error(f"“{word}” is not among the {len(found.words):,} words that are compared.")
    return found.words.index(spelled)


def _common_rows(first: Model, second: Model) -> np.ndarray:
    """Two rows of row numbers. A zero vector has no neighbours, so it is left out."""
    theirs = np.array([second.find(word) for word in first.words])
    ours = np.flatnonzero((theirs >= 0) & (lengths(first.unit) > 0))
    ours = ours[lengths(second.unit)[theirs[ours]] > 0]
    # Where "Apple" and "apple" both find "apple", the more frequent stands for both.
    ours = ours[np.sort(np.unique(theirs[ours], return_index=True)[1])]
    return np.array([ours, theirs[ours]])


def _frequencies(
    models: tuple[Model, Model], rows: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray | None]:
    first, second = (
        None if model.frequencies is None else model.frequencies[own]
        for model, own in zip(models, rows, strict=True)
    )
    return first, second


def _smaller(frequencies: tuple[np.ndarray | None, ...]) -> np.ndarray | None:
    known = [each for each in frequencies if each is not None]
    return np.min(known, axis=0) if known else None
