"""Sparse matrices that are written and read a block of rows at a time, and so need not fit memory.

They are ordinary CSR arrays, whose cells lie on disk when there are many: see `runtime/spool.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.runtime.compiled import kernel
from engine.runtime.spool import Spool, is_on_disk, pieces, release
from engine.runtime.threads import Span, balanced_spans, spans

BLOCK_CELLS = 4_000_000
MOST_PASSES = 64
"""Work that reads all its input for each block has larger blocks beyond so many, to stay linear."""

_CELLS_AT_ONCE = 200_000
_ROWS_AT_ONCE = 32


class Rows(NamedTuple):
    """Successive rows: how many cells each has, and those cells."""

    lengths: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def for_each_cell(self, of_row: np.ndarray) -> np.ndarray:
        return np.repeat(of_row, self.lengths)


def resident_bytes(cells: float) -> float:
    """Roughly what work on a matrix holds at once: a few copies of a small one, or a few blocks."""
    return 28 * min(cells, 2 * BLOCK_CELLS) + 32 * cells / MOST_PASSES


def rows_of(matrix: sparse.csr_array, span: Span | None = None) -> Rows:
    """Views of the matrix's own cells."""
    starts = matrix.indptr[span[0] : span[1] + 1] if span else matrix.indptr
    cells = slice(starts[0], starts[-1])
    return Rows(np.diff(starts), matrix.indices[cells], matrix.data[cells])


def stacked(parts: Iterable[Rows], width: int) -> sparse.csr_array:
    lengths, columns, values = [np.zeros(1, np.int64)], Spool(np.int32), Spool(np.float32)
    for part in parts:
        lengths.append(part.lengths)
        columns.append(part.columns)
        values.append(part.values)
    return from_arrays(values.array(), columns.array(), np.concatenate(lengths).cumsum(), width)


def from_arrays(
    values: np.ndarray, columns: np.ndarray, row_starts: np.ndarray, width: int
) -> sparse.csr_array:
    """Over the arrays as they are. Given wide `row_starts`, SciPy would widen the columns too."""
    matrix = sparse.csr_array((len(row_starts) - 1, width), dtype=values.dtype)
    matrix.data, matrix.indices = values, columns
    matrix.indptr = row_starts.astype(np.int32 if row_starts[-1] < 2**31 else np.int64, copy=False)
    return matrix


def without_zeros(rows: Rows, width: int) -> Rows:
    """In place."""
    matrix = from_arrays(rows.values, rows.columns, np.append(0, rows.lengths.cumsum()), width)
    matrix.eliminate_zeros()
    return rows_of(matrix)


def walk(matrix: sparse.csr_array, cells: int | None = None) -> Iterator[Span]:
    """Ranges of rows with about so many `cells` each. What lies behind is released."""
    released = 0
    for first, stop in balanced_spans(matrix.indptr, cells or _CELLS_AT_ONCE):
        yield first, stop
        if matrix.indptr[stop] - released >= BLOCK_CELLS or stop == matrix.shape[0]:
            release(matrix.data, matrix.indices)
            released = matrix.indptr[stop]


def row_sums(matrix: sparse.csr_array, power: int = 1) -> np.ndarray:
    """Of the cells to that `power`, in float64."""
    sums = np.zeros(matrix.shape[0])
    for span in walk(matrix):
        lengths, _, values = rows_of(matrix, span)
        filled, starts = np.flatnonzero(lengths), np.cumsum(lengths) - lengths
        sums[span[0] + filled] = np.add.reduceat(values.astype(float) ** power, starts[filled])
    return sums


def column_sums(matrix: sparse.csr_array, power: int = 1) -> np.ndarray:
    sums = np.zeros(matrix.shape[1])
    for span in walk(matrix):
        _, columns, values = rows_of(matrix, span)
        np.add.at(sums, columns, values.astype(float) ** power)
    return sums


def copied(matrix: sparse.csr_array) -> sparse.csr_array:
    parts = (Rows(*map(np.copy, rows_of(matrix, span))) for span in walk(matrix))
    return stacked(parts, matrix.shape[1])


def picked(matrix: sparse.csr_array, rows: np.ndarray) -> sparse.csr_array:
    """`matrix[rows]`. Rows far apart on disk would bring all that lies between into memory."""
    if not is_on_disk(matrix.data) or len(rows) <= _ROWS_AT_ONCE:
        chosen = matrix[rows]
        release(matrix.data, matrix.indices)
        return chosen
    parts = [picked(matrix, rows[slice(*span)]) for span in spans(len(rows), _ROWS_AT_ONCE)]
    return sparse.vstack(parts, format="csr")


def transposed(matrix: sparse.csr_array, tick: Callable[[], object]) -> sparse.csr_array:
    """A large matrix, whose rows must list their columns in order, is turned a strip at a time."""
    if matrix.nnz <= BLOCK_CELLS:
        return matrix.T.tocsr()
    height, width = matrix.shape
    lengths = sum(np.bincount(piece, minlength=width) for _, piece in pieces(matrix.indices))
    starts, unread = np.append(0, np.cumsum(lengths)), matrix.indptr[:-1].astype(np.int64)

    def turned(strip: Span) -> Rows:
        own = starts[strip[0] : strip[1] + 1] - starts[strip[0]]
        rows = Rows(np.diff(own), np.empty(own[-1], np.int32), np.empty(own[-1], np.float32))
        for span in walk(matrix, BLOCK_CELLS):
            cells = matrix.indptr, matrix.indices, matrix.data
            _turn(*cells, span, strip, unread, own, rows.columns, rows.values)
            tick()
        return rows

    strips = balanced_spans(starts, max(BLOCK_CELLS, matrix.nnz // MOST_PASSES))
    return stacked(map(turned, strips), height)


@kernel
def _turn(
    row_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: Span,
    strip: Span,
    unread: np.ndarray,
    free: np.ndarray,
    new_columns: np.ndarray,
    new_values: np.ndarray,
) -> None:
    """Move these `rows`' cells in the `strip`: from the first `unread` to the next `free` place."""
    for row in range(*rows):
        cell = unread[row]
        while cell < row_starts[row + 1] and columns[cell] < strip[1]:
            place = free[columns[cell] - strip[0]]
            new_columns[place], new_values[place] = row, values[cell]
            free[columns[cell] - strip[0]] = place + 1
            cell += 1
        unread[row] = cell
