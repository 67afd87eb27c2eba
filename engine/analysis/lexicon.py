"""A lexicon from a few seeds for each of two poles, by SentProp.

Hamilton, Clark, Leskovec and Jurafsky (2016). Each frequent word is joined to its nearest, and a
random walk that keeps returning to one pole's seeds says how close every word is to that pole:

    E = arccos(-cos)        T = D^-½ E D^-½        r = 0.9 T r + 0.1 s

with D the sums of E's rows, and s uniform on the seeds. A word's polarity is r⁺ / (r⁺ + r⁻).
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from engine.analysis.nearest import nearest_among, seconds_to_search
from engine.analysis.seeds import Seeds, known_seeds, seed_list
from engine.errors import Error
from engine.methods.postprocess import lengths
from engine.model import Model
from engine.runtime.progress import Progress
from engine.runtime.threads import Workers, spans, working

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("word", "polarity", "low", "high")
FREQUENT_WORDS = 5000
RUNS = 50
SEED_SHARE = 0.7

_NEIGHBORS = 25
_ONWARD = 0.9
_STEPS = 130  # 0.9 to this power is a millionth.
_MOST_FOLDS = 50
_WALKS_PER_TASK = 16


class Place(NamedTuple):
    word: str
    polarity: float
    low: float
    high: float


class HeldOut(NamedTuple):
    """A seed, and the polarity that the other seeds give it."""

    word: str
    is_positive: bool
    polarity: float

    @property
    def is_recovered(self) -> bool:
        return self.polarity > 0.5 if self.is_positive else self.polarity < 0.5


@dataclass(frozen=True, eq=False)
class Lexicon:
    seeds: Seeds
    words: list[str]
    """From the positive pole to the negative."""
    values: np.ndarray
    """A row for each word: its polarity, and the two ends of its interval."""
    held_out: tuple[HeldOut, ...]
    """Every seed but a pole's only one."""
    rows: np.ndarray
    """Where `words` stand in the model."""
    passed_on: np.ndarray
    """D^-½ r by word, pole and run. The first run has all the seeds."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def places(self) -> list[Place]:
        rows = self.values.tolist()
        return [Place(word, *row) for word, row in zip(self.words, rows, strict=True)]

    def extremes(self, count: int) -> tuple[list[Place], list[Place]]:
        """The words nearest each pole, the nearest first. Seeds would be no finding."""
        seeds = {*self.seeds.positive, *self.seeds.negative}
        others = [place for place in self.places if place.word not in seeds]
        count = min(count, len(others) // 2)
        return others[:count], others[::-1][:count]

    def share_below(self, polarity: float) -> float:
        return float(np.mean(self.values[:, 0] < polarity))

    @property
    def recovery(self) -> str:
        """How well held-out seeds are recovered, in a sentence or two."""
        if not self.held_out:
            return "With one seed a pole, nothing can be held out, and intervals say nothing."
        missed = [each.word for each in self.held_out if not each.is_recovered]
        total = len(self.held_out)
        named = ", ".join(missed[:8]) + ", …" * (len(missed) > 8)
        return (
            f"Held out in turn, {total - len(missed):,} of {total:,} seeds land on their own side."
            + f" Not: {named}." * bool(missed)
        )


def lexicon(
    model: Model,
    positive: Iterable[str],
    negative: Iterable[str],
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> "pd.DataFrame":
    """Place the model's frequent words between two poles, each given by some seed words.

    The columns are `word`, `polarity` (1 at the positive pole, 0 at the negative), and `low` and
    `high`, its range under resampled seeds. Seeds that the model lacks are named in a warning.
    """
    import pandas as pd

    if not isinstance(model, Model):
        raise Error(f"lexicon needs a model from train or load, not a {type(model).__name__}.")
    seeds = known_seeds(model, seed_list(model, positive), seed_list(model, negative))
    for note in seeds.notes:
        warnings.warn(note, stacklevel=2)
    with working(threads, progress) as workers:
        return pd.DataFrame(induce(model, seeds, workers).places, columns=list(COLUMNS))


def seconds_to_induce(model: Model) -> float:
    return seconds_to_search(model, FREQUENT_WORDS) + 4e-5 * min(len(model.words), FREQUENT_WORDS)


def induce(model: Model, seeds: Seeds, workers: Workers) -> Lexicon:
    seed_rows = np.array([model.row(word) for word in (*seeds.positive, *seeds.negative)])
    rows = np.union1d(_frequent_rows(model), seed_rows)
    nearest, cosines = nearest_among(model.unit_rows(rows), _depth(len(rows)), workers)
    starts = np.arange(0, nearest.size + 1, nearest.shape[1])
    edges = sparse.csr_array((_weights(cosines).ravel(), nearest.ravel(), starts), (len(rows),) * 2)
    edges = edges.maximum(edges.T)
    scale = 1 / np.sqrt(np.maximum(edges.sum(axis=1), 1e-30))
    transitions = (edges * scale * scale[:, None]).tocsr()

    is_positive = np.arange(len(seed_rows)) < len(seeds.positive)
    fold = np.arange(len(seed_rows)) % _MOST_FOLDS
    in_use = np.hstack([_resamples(is_positive), fold[:, None] != np.unique(fold)])
    by_pole = np.stack([in_use & is_positive[:, None], in_use & ~is_positive[:, None]], axis=1)
    shares = (by_pole / np.maximum(by_pole.sum(axis=0), 1)).astype(np.float32)
    seed_at = np.searchsorted(rows, seed_rows)
    reach = _walks(transitions, seed_at, shares.reshape(len(shares), -1), workers)
    runs, folds = np.split(reach.reshape(len(rows), 2, -1), [1 + RUNS], axis=2)

    values, unaided = _summary(runs), _polarity(folds[seed_at])[np.arange(len(fold)), fold]
    order = np.argsort(-values[:, 0], kind="stable")
    return Lexicon(
        seeds=seeds,
        words=[model.words[row] for row in rows[order]],
        values=values[order],
        held_out=tuple(
            HeldOut(model.words[row], side, polarity)
            for row, side, polarity in zip(
                seed_rows, is_positive.tolist(), unaided.tolist(), strict=True
            )
            if len(seeds.positive if side else seeds.negative) > 1
        ),
        rows=rows[order],
        passed_on=(runs * scale[:, None, None])[order],
    )


def place_of(word: str, found: Lexicon, model: Model) -> Place:
    """A word too rare for the lexicon takes one step of the walk from its nearest in it."""
    row = model.row(word)
    if (index := found.index.get(model.words[row])) is not None:
        return found.places[index]
    cosines = model.cosines_to([row])[0, found.rows]
    nearest = np.argsort(-cosines, kind="stable")[: _depth(len(cosines))]
    reach = np.tensordot(_weights(cosines[nearest]), found.passed_on[nearest], 1)
    return Place(model.words[row], *_summary(reach[None])[0].tolist())


def _frequent_rows(model: Model) -> np.ndarray:
    """Imported vectors come without frequencies, and by custom list the frequent first."""
    counts = np.zeros(len(model.words)) if model.frequencies is None else model.frequencies
    rows = np.argsort(-counts, kind="stable")[:FREQUENT_WORDS]
    return rows[lengths(model.unit_rows(rows)) > 0]


def _depth(words: int) -> int:
    """In a tiny vocabulary, 25 neighbours would join every word to both poles."""
    return min(_NEIGHBORS, max(1, words // 4))


def _weights(cosines: np.ndarray) -> np.ndarray:
    """A word at a cosine of exactly 0 is among the nearest only through a tie."""
    return np.arccos(-np.clip(cosines, -1, 1)) * (cosines != 0)


def _resamples(is_positive: np.ndarray) -> np.ndarray:
    """Which seeds each run uses: all of them, and then `RUNS` times a share of each pole's."""
    random = np.random.default_rng(0)
    in_use = np.ones((len(is_positive), 1 + RUNS), bool)
    for pole in (is_positive, ~is_positive):
        count = np.count_nonzero(pole)
        ranks = random.permuted(np.tile(np.arange(count)[:, None], RUNS), axis=0)
        in_use[pole, 1:] = ranks < round(SEED_SHARE * count)
    return in_use


def _walks(
    transitions: sparse.csr_array, seed_at: np.ndarray, shares: np.ndarray, workers: Workers
) -> np.ndarray:
    """r for each column of `shares`, which gives s on the seeds."""
    if len(shares) < shares.shape[1]:  # r is linear in s, so a walk from each seed serves all runs.
        return _walks(transitions, seed_at, np.eye(len(shares), dtype=np.float32), workers) @ shares
    onward = (_ONWARD * transitions).astype(np.float32)

    def walk(columns: tuple[int, int]) -> np.ndarray:
        returning = (1 - _ONWARD) * shares[:, slice(*columns)]
        reach = np.zeros((onward.shape[0], returning.shape[1]), np.float32)
        for _ in range(_STEPS):
            reach = onward @ reach
            reach[seed_at] += returning
        return reach

    return np.hstack(workers.map(walk, spans(shares.shape[1], _WALKS_PER_TASK), "Spreading"))


def _polarity(reach: np.ndarray) -> np.ndarray:
    """From r by word, pole and run. A word that neither pole reaches lies in the middle."""
    total = reach.sum(axis=1, dtype=np.float64)
    return np.divide(reach[:, 0], total, out=np.full(total.shape, 0.5), where=total > 0)


def _summary(reach: np.ndarray) -> np.ndarray:
    polarities = _polarity(reach)
    whole = polarities[:, 0]
    low, high = np.percentile(polarities[:, 1:], [2.5, 97.5], axis=1)
    values = np.column_stack([whole, np.minimum(low, whole), np.maximum(high, whole)])
    values[~reach.any(axis=(1, 2)), 1:] = 0, 1
    return values
