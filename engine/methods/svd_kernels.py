"""The hot loop of SVD: a sparse matrix times a block of dense columns."""

import numpy as np

from engine.methods.compiled import kernel
from engine.methods.simd import parts, registers, row, splat

_CHAINS = 4
"""Independent sums, so that each multiplication need not wait for the one before."""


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
                for chain in range(_CHAINS):
                    cell = np.uint64(base + chain)
                    sums[chain] += splat(values[cell]) * row(block, columns[cell])[part]
            for rest in range(whole, end):
                sums[0] += splat(values[rest]) * row(block, columns[rest])[part]
            row(product, index)[part] = (sums[0] + sums[1]) + (sums[2] + sums[3])
