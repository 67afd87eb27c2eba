"""How far each word moves between two models, once one is rotated onto the other.

Hamilton, Leskovec and Jurafsky (2016). With A and B the words' unit vectors, and U S V' the SVD of
B'A, the rotation U V' brings B nearest to A (orthogonal Procrustes). A word's movement is then its
cosine distance. PPMI needs no rotation, since its columns are words.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.methods.postprocess import Matrix, lengths
from engine.model import Model


@dataclass(frozen=True, eq=False)
class Sample:
    """What is needed of one slice's model. Words go by their numbers in the whole corpus."""

    ids: np.ndarray
    counts: np.ndarray
    """0 for a word with a zero vector."""
    unit: Matrix

    def of(self, ids: np.ndarray) -> "Sample":
        """Those words, in that order. One that the slice lacks has a count of 0."""
        order = np.argsort(self.ids)
        rows = order[np.minimum(np.searchsorted(self.ids, ids, sorter=order), len(order) - 1)]
        counts = self.counts[rows] * (self.ids[rows] == ids)
        return Sample(ids, counts, self.unit[rows].astype(np.float32))


@dataclass(frozen=True, eq=False)
class Movement:
    distance: np.ndarray
    """NaN for a word that either slice lacks."""
    counts: np.ndarray
    """A row for each of the two slices."""


def sample_of(model: Model, ids: Mapping[str, int], width: int) -> Sample:
    assert model.frequencies is not None
    own = np.array([ids[word] for word in model.words])
    unit = in_common_columns(model.unit, own, width)
    return Sample(own, model.frequencies * (lengths(unit) > 0), unit)


def in_common_columns(vectors: Matrix, ids: np.ndarray, width: int) -> Matrix:
    """Dense vectors are padded, as a small slice may lack the rank. Contexts are renumbered."""
    if isinstance(vectors, np.ndarray):
        return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))
    parts = vectors.data, ids[vectors.indices].astype(vectors.indices.dtype), vectors.indptr
    return sparse.csr_array(parts, shape=(vectors.shape[0], width)).sorted_indices()


def movement(before: Sample, after: Sample, ids: np.ndarray) -> tuple[Movement, np.ndarray | None]:
    """Of those words. Also gives the rotation that `after` needs, if any."""
    before, after = before.of(ids), after.of(ids)
    counts = np.array([before.counts, after.counts])
    in_both = counts.all(axis=0)
    first, second, rotation = before.unit, after.unit, None
    if isinstance(first, np.ndarray) and in_both.any():
        rotation = procrustes(first[in_both], second[in_both])
        second = second @ rotation
    return Movement(np.where(in_both, _distances(first, second), np.nan), counts), rotation


def procrustes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    u, _, v = np.linalg.svd((second.T @ first).astype(np.float64))
    return (u @ v).astype(np.float32)


def _distances(first: Matrix, second: Matrix) -> np.ndarray:
    """1 - cos of unit vectors, in a form that keeps its precision near 0."""
    return lengths(first - second) ** 2 / 2
