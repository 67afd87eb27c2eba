"""The leading factors of a large sparse matrix: M ≈ U S V'.

With α below 1, M is not symmetric, so U comes from the eigenvectors of M M', and then M' U = V S.
"""

from functools import cached_property, partial
from typing import Protocol

import numpy as np
from scipy import sparse

from engine.methods import svd
from engine.methods.fast.blocks import resident_bytes, transposed, walk
from engine.methods.fast.lanczos import NOISE, TOLERANCE, basis_size, leading_eigenvectors
from engine.methods.fast.simd import padded_zeros
from engine.methods.fast.svd_kernels import join_islands, multiply_rows, settled_islands
from engine.methods.fit import Fit
from engine.methods.lookup import Cost, Workload
from engine.methods.postprocess import lengths
from engine.runtime.spool import release
from engine.runtime.threads import Workers, balanced_spans
from engine.settings import Settings

_RESIDENT_CELLS = 8_000_000
"""A product releases the matrix after so many. A smaller one stays in memory between products."""

_CELLS_PER_TASK = 200_000
_LANCZOS_RANK_TOLERANCE = NOISE**0.5  # It works on the squares of the singular values.
_SHORTEST_ROW = 1e-6
_LEAST_ISLAND_SHARE = 1e-3

Factors = tuple[np.ndarray, np.ndarray, np.ndarray, int]
"""U, S and V, and how many of their dimensions Lanczos left short of its tolerance."""


class Products(Protocol):
    """A square matrix M, wherever it lies, as far as factorising needs it."""

    size: int

    def times(self, block: np.ndarray, is_transposed: bool = False) -> np.ndarray:
        """M · `block`, or M' · `block`. It and the result are as `padded_zeros` makes them."""

    def join_islands(self, leaders: np.ndarray) -> None:
        """As `join_rows` does, for all the rows in order."""


class _Here:
    def __init__(self, matrix: sparse.csr_array, workers: Workers) -> None:
        self.size, self._matrix, self._workers = matrix.shape[0], matrix, workers

    @cached_property
    def _transposed(self) -> sparse.csr_array:
        return transposed(self._matrix, partial(self._workers.progress, "Factorising", 0))

    def times(self, block: np.ndarray, is_transposed: bool = False) -> np.ndarray:
        return product(self._transposed if is_transposed else self._matrix, block, self._workers)

    def join_islands(self, leaders: np.ndarray) -> None:
        vars(self).pop("_transposed", None)  # The products are done, and memory is at its peak.
        join_rows(self._matrix, 0, leaders)


def train(matrix: sparse.csr_array, settings: Settings, workers: Workers) -> Fit:
    """The `dim` leading factors, or as many as the matrix's rank allows."""
    if not is_small(matrix.shape[0], settings.dim):
        return factorise(_Here(matrix, workers), settings, workers)
    plain = svd.train(matrix.toarray().astype(np.float64), settings)
    assert plain.singular_values is not None
    factors = plain.words, plain.singular_values, plain.contexts, 0
    return _finished(factors, _Here(matrix, workers), settings.dim)


def factorise(matrix: Products, settings: Settings, workers: Workers) -> Fit:
    """Like `train`, for a matrix that is not small."""
    return _finished(_sparse_factors(matrix, settings.dim, workers), matrix, settings.dim)


def _finished(factors: Factors, matrix: Products, dim: int) -> Fit:
    (u, s, v, rough), notes = factors, []
    if rough:
        notes.append(
            f"The SVD stopped short of convergence: {rough} of its {len(s)} dimensions are not yet "
            f"within {TOLERANCE:.1%}, so neighbours and scores may be off. Try another dim."
        )
    if len(s) < dim:
        notes.append(
            f"The PPMI matrix has rank {len(s)}, so there are {len(s)} dimensions, not {dim}."
        )
    # Each pair of singular vectors is fixed only up to sign: make U's largest entry positive.
    signs = np.where(u.max(axis=0) >= -u.min(axis=0), 1, -1).astype(np.float32)
    leaders = np.arange(2 * matrix.size, dtype=np.int32)
    matrix.join_islands(leaders)
    row_islands, column_islands = np.split(settled_islands(leaders), 2)
    return Fit(
        words=_without_noise(u * signs, row_islands),
        contexts=_without_noise(v * signs, column_islands),
        singular_values=s,
        notes=tuple(notes),
    )


def cost(size: Workload, settings: Settings) -> Cost:
    words, dim = size.vocabulary, min(settings.dim, size.vocabulary)
    basis = min(basis_size(dim), words)
    work = 0.5 * basis * size.cells + 0.3 * words * basis**2
    columns = 16 * words if is_small(words, dim) else basis + 5 * dim
    nanoseconds = 12 * size.cells + work / size.speedup + 3 * basis**3
    return Cost(nanoseconds, resident_bytes(size.cells) + 4 * words * columns)


def is_small(words: int, dim: int) -> bool:
    return words <= 2 * basis_size(dim)


def _sparse_factors(matrix: Products, dim: int, workers: Workers) -> Factors:
    def apply(block: np.ndarray) -> np.ndarray:
        return matrix.times(matrix.times(block, is_transposed=True))

    u = padded_zeros(matrix.size, dim)
    u[:, :dim], is_rough = leading_eigenvectors(apply, matrix.size, dim, workers)
    v = matrix.times(u, is_transposed=True)[:, :dim]
    s = lengths(v, axis=0)
    v /= np.maximum(s, 1e-30).astype(np.float32)
    kept = np.argsort(-s, kind="stable")[: np.count_nonzero(s > _LANCZOS_RANK_TOLERANCE * s.max())]
    return u[:, kept], s[kept], v[:, kept], int(is_rough[kept].sum())


def product(matrix: sparse.csr_array, block: np.ndarray, workers: Workers) -> np.ndarray:
    result = padded_zeros(matrix.shape[0], block.shape[1])
    arrays = matrix.indptr, matrix.indices, matrix.data
    tasks = balanced_spans(matrix.indptr, _CELLS_PER_TASK)
    at_once = _RESIDENT_CELLS // _CELLS_PER_TASK
    for start in range(0, len(tasks), at_once):
        some = tasks[start : start + at_once]
        workers.share(lambda rows: multiply_rows(*arrays, block, result, *rows), some)
        if len(tasks) > at_once:
            release(*arrays)
    return result


def join_rows(rows: sparse.csr_array, first_row: int, leaders: np.ndarray) -> None:
    """Join, among the `leaders` of a square matrix's rows and then its columns, what cells join."""
    for first, stop in walk(rows):
        join_islands(rows.indptr[first : stop + 1], rows.indices, first_row + first, leaders)


def _without_noise(factor: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Zero the rows that should be zero, lest normalisation turn rounding error into a direction.

    They belong to words with no cells, or to an island of words that share no context with the
    rest and have no part in any dimension that is kept.
    """
    island = np.unique(labels, return_inverse=True)[1]
    members = sparse.csr_array((np.ones(len(island), np.float32), (island, np.arange(len(island)))))
    shares = members @ np.square(factor)
    has_part = (shares > _LEAST_ISLAND_SHARE * shares.max(axis=0)).any(axis=1)
    is_real = has_part[island] & (lengths(factor) > _SHORTEST_ROW)
    return np.ascontiguousarray(factor * is_real[:, None], np.float32)
