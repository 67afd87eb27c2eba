"""Truncated singular value decomposition of the PPMI matrix: M ≈ U S V'.

M is neither centred nor row-normalised. With α below 1 it is not symmetric either, so U comes
from the eigenvectors of M M', and then M' U = V S. The three factors are kept apart, which is why
the eigenvalue weight p retrains nothing.
"""

import numpy as np
from scipy import sparse

from engine.methods.fit import Fit
from engine.methods.lanczos import NOISE, basis_size, leading_eigenvectors
from engine.methods.postprocess import lengths
from engine.methods.simd import padded_zeros
from engine.methods.svd_kernels import islands, multiply_rows
from engine.runtime.threads import Workers, balanced_spans

_CELLS_PER_TASK = 200_000

# Singular values below this share of the largest are rounding error. They are dropped, since
# p = 0 would promote their directions to full weight.
_RANK_TOLERANCE = 1e-5
_LANCZOS_RANK_TOLERANCE = NOISE**0.5  # It works on the squares of the singular values.

_SHORTEST_ROW = 1e-6
_LEAST_ISLAND_SHARE = 1e-3


def factorize(matrix: sparse.csr_array, dim: int, workers: Workers) -> Fit:
    """The `dim` leading factors, or as many as the matrix's rank allows."""
    if matrix.shape[0] <= 2 * basis_size(dim):
        u, s, v_transposed = np.linalg.svd(matrix.toarray().astype(np.float64))
        u, s, v = u[:, :dim], s[:dim], v_transposed[:dim].T
        tolerance = _RANK_TOLERANCE
    else:
        u, s, v = _sparse_factors(matrix, dim, workers)
        tolerance = _LANCZOS_RANK_TOLERANCE

    order = np.argsort(-s, kind="stable")[: np.count_nonzero(s > tolerance * s.max())]
    u, s, v = u[:, order], s[order], v[:, order]
    # Each pair of singular vectors is fixed only up to sign: make U's largest entry positive.
    signs = np.where(u.max(axis=0) >= -u.min(axis=0), 1, -1).astype(np.float32)
    row_islands, column_islands = np.split(islands(matrix.indptr, matrix.indices), 2)
    return Fit(
        words=_without_noise(u * signs, row_islands),
        contexts=_without_noise(v * signs, column_islands),
        singular_values=s,
    )


def _sparse_factors(
    matrix: sparse.csr_array, dim: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    transposed = matrix.T.tocsr()

    def apply(block: np.ndarray) -> np.ndarray:
        return _product(matrix, _product(transposed, block, workers), workers)

    u = padded_zeros(matrix.shape[0], dim)
    u[:, :dim] = leading_eigenvectors(apply, matrix.shape[0], dim, workers)
    scaled_v = _product(transposed, u, workers)[:, :dim]
    s = lengths(scaled_v, axis=0)
    return u[:, :dim], s, scaled_v / np.maximum(s, 1e-30).astype(np.float32)


def _product(matrix: sparse.csr_array, block: np.ndarray, workers: Workers) -> np.ndarray:
    product = padded_zeros(*block.shape)
    arrays = matrix.indptr, matrix.indices, matrix.data
    tasks = balanced_spans(matrix.indptr, _CELLS_PER_TASK)
    workers.share(lambda rows: multiply_rows(*arrays, block, product, *rows), tasks)
    return product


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
