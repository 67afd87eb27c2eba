"""Each word's nearest among thousands, exactly, for dense and sparse vectors alike."""

from collections.abc import Callable

import numpy as np

from engine.analysis.neighborhoods import NEAREST
from engine.methods.postprocess import Matrix
from engine.runtime.compiled import kernel
from engine.runtime.threads import Span, Workers, spans

_COSINES_AT_ONCE = 1_000_000
_FOLDS = 16
_MOST_DENSE_CELLS = 25_000_000
_DENSE_FROM = 1 / 7
"""A column that is fuller than this is multiplied faster as a dense one."""

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]


def neighbor_graph(unit: Matrix, workers: Workers) -> np.ndarray:
    """A row for each word: its nearest, in order. Where a cosine is 0, -1 stands for no word."""
    words = unit.shape[0]
    count, cosines_of = min(NEAREST, words - 1), _multiplier(unit)

    def nearest(span: Span) -> np.ndarray:
        cosines = cosines_of(slice(*span))
        cosines[np.arange(len(cosines)), np.arange(*span)] = -np.inf
        columns = _candidates(cosines, count)
        values = np.take_along_axis(cosines, columns, axis=1)
        best = np.argpartition(-values, count - 1)[:, :count]
        columns, values = (np.take_along_axis(each, best, axis=1) for each in (columns, values))
        order = np.lexsort((columns, -values))
        return np.take_along_axis(np.where(values != 0, columns, -1), order, axis=1)

    blocks = spans(words, max(1, _COSINES_AT_ONCE // words))
    return np.vstack(workers.map(nearest, blocks, "Finding neighbours")).astype(np.int32)


def _multiplier(unit: Matrix) -> Callable[[slice], np.ndarray]:
    """From some rows to their cosines with all."""
    if isinstance(unit, np.ndarray):
        return lambda rows: unit[rows] @ unit.T
    words, cells = unit.shape[0], np.bincount(unit.indices, minlength=unit.shape[1])
    fullest = np.argsort(-cells, kind="stable")
    full = min(_MOST_DENSE_CELLS // words, int(np.count_nonzero(cells > _DENSE_FROM * words)))
    dense, thin = unit[:, fullest[:full]].toarray(), unit[:, fullest[full:]]
    by_row, by_column = ((e.indptr, e.indices, e.data) for e in (thin, thin.tocsc()))
    return lambda rows: _add_products(dense[rows] @ dense.T, rows.start, by_row, by_column)


@kernel
def _add_products(cosines: np.ndarray, first: int, by_row: Cells, by_column: Cells) -> np.ndarray:
    """SciPy would build a sparse product, which here is nearly full, at several times the cost."""
    (row_starts, columns, values), (column_starts, others, their_values) = by_row, by_column
    for row in range(len(cosines)):
        for cell in range(row_starts[first + row], row_starts[first + row + 1]):
            column, value = columns[cell], values[cell]
            start, end = np.uint64(column_starts[column]), np.uint64(column_starts[column + 1])
            for their in range(start, end):
                cosines[row, np.uint64(others[their])] += value * their_values[their]
    return cosines


def _candidates(cosines: np.ndarray, count: int) -> np.ndarray:
    """Few columns, with each row's `count` highest among them.

    The columns are dealt into piles. The highest lie in the piles with the highest maxima, and
    maxima are found many times faster than a row is partitioned.
    """
    rows, width = cosines.shape
    piles = width // _FOLDS
    if piles <= count:
        return np.tile(np.arange(width), (rows, 1))
    maxima = cosines[:, : _FOLDS * piles].reshape(rows, _FOLDS, piles).max(axis=1)
    best = np.argpartition(-maxima, count)[:, :count]
    dealt = (best[:, :, None] + piles * np.arange(_FOLDS)).reshape(rows, -1)
    return np.hstack([dealt, np.tile(np.arange(_FOLDS * piles, width), (rows, 1))])
