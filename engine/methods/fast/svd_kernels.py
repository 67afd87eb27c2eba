"""The hot loops of SVD: a sparse matrix times dense columns, and the matrix's islands."""

import numpy as np

from engine.methods.fast.simd import LANES, parts, prefetch, registers, row, splat
from engine.runtime.compiled import inlined, kernel

_CHAINS = 4
"""Independent sums, so that each multiplication need not wait for the one before."""
_CELLS_AHEAD, _ROWS_AHEAD = 256, 32


@kernel
def multiply_rows(
    row_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    block: np.ndarray,
    product: np.ndarray,
    first: int,
    stop: int,
) -> None:
    """Rows `first` to `stop` of `product` = CSR matrix · `block`. Both are padded matrices."""
    for index in range(first, stop):
        start, end = row_starts[index], row_starts[index + 1]
        whole = end - (end - start) % _CHAINS
        for part in range(parts(block)):
            sums = registers()
            for base in range(start, whole, _CHAINS):
                # Neither the cells nor, in a large vocabulary, their rows of `block` are in cache.
                prefetch(columns, base + _CELLS_AHEAD)
                prefetch(values, base + _CELLS_AHEAD)
                soon = min(base + _ROWS_AHEAD, len(columns) - _CHAINS)
                for chain in range(_CHAINS):
                    wanted = columns[np.uint64(soon + chain)]
                    prefetch(block, wanted * block.shape[1] + part * LANES)
                    cell = np.uint64(base + chain)
                    sums[chain] += splat(values[cell]) * row(block, columns[cell])[part]
            for rest in range(whole, end):
                sums[0] += splat(values[rest]) * row(block, columns[rest])[part]
            row(product, index)[part] = (sums[0] + sums[1]) + (sums[2] + sums[3])


@kernel
def join_islands(
    row_starts: np.ndarray, columns: np.ndarray, first_row: int, leaders: np.ndarray
) -> None:
    """Union-find over a square matrix's rows and then its columns. Rows must come in order."""
    size = len(leaders) // 2
    for index in range(len(row_starts) - 1):
        ours = first_row + index  # No cell has reached this row yet.
        for cell in range(row_starts[index], row_starts[index + 1]):
            if leaders[size + columns[cell]] != ours:
                theirs = _leader(leaders, size + columns[cell])
                leaders[max(ours, theirs)] = min(ours, theirs)
                ours = leaders[size + columns[cell]] = min(ours, theirs)


def settled_islands(leaders: np.ndarray) -> np.ndarray:
    """A label for each row and then each column, equal where cells join them."""
    while not np.array_equal(further := leaders[leaders], leaders):
        leaders = further
    return leaders


@inlined
def _leader(leaders: np.ndarray, node: int) -> int:
    while leaders[node] != node:
        leaders[node] = leaders[leaders[node]]
        node = leaders[node]
    return node
