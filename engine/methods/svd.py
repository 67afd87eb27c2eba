"""Truncated singular value decomposition of the PPMI matrix: M ≈ U S V'.

M is neither centred nor row-normalised. With α below 1 it is not symmetric either, so U comes
from the eigenvectors of M M', and then M' U = V S. The three factors are kept apart, which is why
the eigenvalue weight p retrains nothing.
"""

import numpy as np
from scipy import sparse

from engine.methods.fit import Fit
from engine.methods.lanczos import basis_size, leading_eigenvectors
from engine.methods.postprocess import lengths
from engine.methods.simd import padded_zeros
from engine.methods.svd_kernels import multiply_rows
from engine.threads import Workers, balanced_spans

_CELLS_PER_TASK = 200_000

# Singular values below this share of the largest are rounding error. They are dropped, since
# p = 0 would promote their directions to full weight.
_RANK_TOLERANCE = 1e-5


def factorize(matrix: sparse.csr_array, dim: int, workers: Workers) -> Fit:
    """The `dim` leading factors, or as many as the matrix's rank allows."""
    transposed = matrix.T.tocsr()
    filled_rows = np.diff(matrix.indptr) > 0
    filled_columns = np.diff(transposed.indptr) > 0
    if matrix.shape[0] <= 2 * basis_size(dim):
        u, s, v_transposed = np.linalg.svd(matrix.toarray().astype(np.float64))
        u, s, v = u[:, :dim], s[:dim], v_transposed[:dim].T
    else:
        u, s, v = _sparse_factors(matrix, transposed, dim, workers)

    order = np.argsort(-s, kind="stable")[: np.count_nonzero(s > _RANK_TOLERANCE * s.max())]
    u, s, v = u[:, order], s[order], v[:, order]
    # Each pair of singular vectors is fixed only up to sign: make U's largest entry positive.
    signs = np.where(u.max(axis=0) >= -u.min(axis=0), 1, -1).astype(np.float32)
    return Fit(
        words=_without_noise(u * signs, filled_rows),
        contexts=_without_noise(v * signs, filled_columns),
        singular_values=s,
    )


def _sparse_factors(
    matrix: sparse.csr_array, transposed: sparse.csr_array, dim: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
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


def _without_noise(factor: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """Zero the rows that should be zero, lest normalisation turn rounding error into a direction.

    They belong to words with no cells, or with cells only outside the dimensions that are kept.
    """
    is_real = filled & (lengths(factor) > _RANK_TOLERANCE / 10)
    return np.ascontiguousarray(factor * is_real[:, None], np.float32)
