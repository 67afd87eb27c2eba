"""The cosines of a few thousand PPMI vectors with all the others.

Nearly all the work lies in the contexts that many of those asked about have. Their weights are
kept dense, where one instruction does the work of many cells.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.methods.fast.blocks import picked
from engine.methods.fast.simd import padded_zeros, parts, row, splat
from engine.runtime.compiled import kernel
from engine.runtime.spool import release

_COMMON_SHARE = 1 / 10
_MOST_DENSE_BYTES = 24_000_000

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]


class Asked(NamedTuple):
    words: int
    cells: Cells
    """CSR, with a row for each context."""
    dense: np.ndarray
    places: np.ndarray
    """Each context's row of `dense`, or -1."""


def by_context(asked: sparse.csr_array) -> Asked:
    words, turned = asked.shape[0], asked.T.tocsr()
    lengths = np.diff(turned.indptr)
    common = np.argsort(-lengths, kind="stable")[: _MOST_DENSE_BYTES // (4 * words + 1)]
    common = np.sort(common[lengths[common] > _COMMON_SHARE * words])
    dense, places = padded_zeros(len(common), words), np.full(len(lengths), -1, np.int32)
    dense[:, :words], places[common] = turned[common].toarray(), np.arange(len(common))
    return Asked(words, (turned.indptr, turned.indices, turned.data), dense, places)


def sparse_cosines(
    unit: sparse.csr_array, asked: Asked, candidates: np.ndarray | slice
) -> np.ndarray:
    """An array of those asked about by the candidates."""
    if isinstance(candidates, slice):  # Frequent words' rows are too long to copy.
        block, starts = unit, unit.indptr[candidates.start : candidates.stop + 1]
    else:
        starts = (block := picked(unit, candidates)).indptr
    products = padded_zeros(len(starts) - 1, asked.words)
    _add_products((starts, block.indices, block.data), asked, products)
    release(unit.indices, unit.data)
    return np.ascontiguousarray(products[:, : asked.words].T)


@kernel
def _add_products(candidates: Cells, asked: Asked, products: np.ndarray) -> None:
    row_starts, contexts, values = candidates
    context_starts, words, weights = asked.cells
    dense, places = asked.dense, asked.places
    for candidate in range(len(products)):
        sums = row(products, candidate)
        for cell in range(row_starts[candidate], row_starts[candidate + 1]):
            context, value = contexts[cell], values[cell]
            if places[context] >= 0:
                all_weights = row(dense, places[context])
                for part in range(parts(dense)):
                    sums[part] += splat(value) * all_weights[part]
                continue
            first, stop = np.uint64(context_starts[context]), np.uint64(context_starts[context + 1])
            for other in range(first, stop):
                products[candidate, np.uint32(words[other])] += value * weights[other]
