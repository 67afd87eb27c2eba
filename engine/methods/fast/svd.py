"""The leading factors of a large sparse matrix: M ≈ U S V'.

With α below 1, M is not symmetric, so U comes from the eigenvectors of M M', and then M' U = V S.
"""

import numpy as np
from scipy import sparse

from engine.methods import svd
from engine.methods.fast.lanczos import NOISE, TOLERANCE, basis_size, leading_eigenvectors
from engine.methods.fast.simd import padded_zeros
from engine.methods.fast.svd_kernels import islands, multiply_rows
from engine.methods.fit import Fit
from engine.methods.lookup import Cost, Workload
from engine.methods.postprocess import lengths
from engine.runtime.threads import Workers, balanced_spans
from engine.settings import Settings

_CELLS_PER_TASK = 200_000
_LANCZOS_RANK_TOLERANCE = NOISE**0.5  # It works on the squares of the singular values.
_SHORTEST_ROW = 1e-6
_LEAST_ISLAND_SHARE = 1e-3


def train(matrix: sparse.csr_array, settings: Settings, workers: Workers) -> Fit:
    """The `dim` leading factors, or as many as the matrix's rank allows."""
    dim, notes = settings.dim, []
    if _is_small(matrix.shape[0], dim):
        plain = svd.train(matrix.toarray().astype(np.float64), settings)
        u, s, v, rough = plain.words, plain.singular_values, plain.contexts, 0
        assert s is not None
    else:
        u, s, v, rough = _sparse_factors(matrix, dim, workers)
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
    row_islands, column_islands = np.split(islands(matrix.indptr, matrix.indices), 2)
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
    columns = 16 * words if _is_small(words, dim) else basis + 5 * dim
    nanoseconds = 12 * size.cells + work / size.speedup + 3 * basis**3
    return Cost(nanoseconds, 24 * size.cells + 4 * words * columns)


def _is_small(words: int, dim: int) -> bool:
    return words <= 2 * basis_size(dim)


def _sparse_factors(
    matrix: sparse.csr_array, dim: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """U, S and V, and how many of their dimensions Lanczos left short of its tolerance."""
    transposed = matrix.T.tocsr()

    def apply(block: np.ndarray) -> np.ndarray:
        return _product(matrix, _product(transposed, block, workers), workers)

    u = padded_zeros(matrix.shape[0], dim)
    u[:, :dim], is_rough = leading_eigenvectors(apply, matrix.shape[0], dim, workers)
    scaled_v = _product(transposed, u, workers)[:, :dim]
    s = lengths(scaled_v, axis=0)
    v = scaled_v / np.maximum(s, 1e-30).astype(np.float32)
    kept = np.argsort(-s, kind="stable")[: np.count_nonzero(s > _LANCZOS_RANK_TOLERANCE * s.max())]
    return u[:, kept], s[kept], v[:, kept], int(is_rough[kept].sum())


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
