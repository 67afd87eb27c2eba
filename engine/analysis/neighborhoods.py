"""The nearest neighbours of a sample of words: how much of a model a setting really changes.

Test scores can stay level while most neighbours are replaced, so Compare reports both.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.model import Model

NEAREST = 10

_SAMPLED = 300
_AMONG_MOST_FREQUENT = 3000
_COSINES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Neighborhoods:
    """Words are held as checksums, so that models with other vocabularies can be compared."""

    words: np.ndarray
    nearest: np.ndarray
    """A row for each of `words`, with -1 where it has too few neighbours."""
    typical_count: int | None
    """The median frequency of all these neighbours, if frequencies are known."""


def sample_neighborhoods(model: Model) -> Neighborhoods:
    """The sample goes by spelling, so any two models of a language have much the same one."""
    checksums = _checksums(model.words[:_AMONG_MOST_FREQUENT])
    rows = np.argsort(checksums, kind="stable")[:_SAMPLED]
    nearest, _ = nearest_rows(model, rows)
    found = nearest[nearest >= 0]
    spelled = np.full(nearest.shape, -1)
    spelled[nearest >= 0] = _checksums(model.words[row] for row in found.tolist())
    return Neighborhoods(checksums[rows], spelled, median_count(model, found))


def share_kept(first: Neighborhoods, second: Neighborhoods) -> float | None:
    """Of the first's neighbours, the share that the second has too. `None` if none compare."""
    _, ours, theirs = np.intersect1d(first.words, second.words, return_indices=True)
    before = first.nearest[ours]
    if not (before >= 0).any():
        return None
    return float(is_kept(before, second.nearest[theirs]).sum() / (before >= 0).sum())


def is_kept(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Marks the neighbours in `before` that stand in the same row of `after`."""
    return (before[:, :, None] == after[:, None, :]).any(axis=2) & (before >= 0)


def nearest_rows(model: Model, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and cosines of each word's nearest, in no order.

    A word at a cosine of exactly 0 would be there only through a tie, so it is left out as -1.
    """
    count = min(NEAREST, len(model.words) - 1)
    nearest, cosines = [], []
    for part in np.array_split(rows, len(rows) * len(model.words) // _COSINES_AT_ONCE + 1):
        products = -model.unit_rows(part) @ model.unit.T
        distances = products if isinstance(products, np.ndarray) else products.toarray()
        distances[np.arange(len(part)), part] = np.inf
        nearest.append(np.argpartition(distances, count)[:, :count].copy())
        cosines.append(-np.take_along_axis(distances, nearest[-1], axis=1))
    return np.where(np.vstack(cosines) != 0, np.vstack(nearest), -1), np.vstack(cosines)


def median_count(model: Model, rows: np.ndarray) -> int | None:
    if model.frequencies is None or not len(rows):
        return None
    return round(float(np.median(model.frequencies[rows])))


def _checksums(words: Iterable[str]) -> np.ndarray:
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.int64)
