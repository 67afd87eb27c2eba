"""PPMI over the cells of a sparse matrix, a range of rows to each thread."""

import numpy as np
from scipy import sparse

from engine.errors import Error
from engine.methods.fast.blocks import (
    Rows,
    resident_bytes,
    row_sums,
    rows_of,
    stacked,
    walk,
    without_zeros,
)
from engine.methods.lookup import Cost, Workload
from engine.methods.ppmi import context_distribution, pmi, shifted_positive
from engine.runtime.threads import Span, Workers
from engine.settings import Settings

_CELLS_PER_TASK = 100_000


def train(counts: sparse.csr_array, settings: Settings, workers: Workers) -> sparse.csr_array:
    matrix = ppmi_matrix(counts, settings.alpha, settings.value("shift"), workers)
    if not matrix.nnz:
        raise nothing_positive(settings)
    return matrix


def nothing_positive(settings: Settings) -> Error:
    shift = settings.value("shift")
    excess = "more often than" if shift == 1 else f"more than k = {shift:g} times as often as"
    return Error(
        f"No pair of words occurs {excess} by chance, so the PPMI matrix is empty. Lower the "
        f"{'window' if shift == 1 else 'shift k'}, or add text."
    )


def cost(size: Workload, settings: Settings) -> Cost:
    return Cost(15 * size.cells / size.speedup, resident_bytes(size.cells))


def pair_totals(counts: sparse.csr_array) -> np.ndarray:
    """#(w) for every word. Windows are symmetric, so these are the totals #(c) as well."""
    return row_sums(counts)


def ppmi_matrix(
    counts: sparse.csr_array, alpha: float, shift: float, workers: Workers
) -> sparse.csr_array:
    totals = pair_totals(counts)
    return weighed(counts, totals, context_distribution(totals, alpha), shift, workers)


def weighed(
    counts: sparse.csr_array,
    of_rows: np.ndarray,
    of_columns: np.ndarray,
    shift: float,
    workers: Workers,
) -> sparse.csr_array:
    """PPMI of any rows of the counts, given their totals #(w) and the columns' shares P_α(c).

    With the shares for the rows and the totals for the columns, it gives rows of the transpose.
    """

    width = counts.shape[1]

    def weigh(span: Span) -> Rows:
        rows = rows_of(counts, span)
        margins = rows.for_each_cell(of_rows[slice(*span)]), of_columns.take(rows.columns)
        values = shifted_positive(pmi(rows.values, *margins), shift).astype(np.float32)
        return without_zeros(rows._replace(columns=rows.columns.copy(), values=values), width)

    def reported(span: Span) -> Span:
        workers.progress("Weighing pairs", counts.indptr[span[1]] / max(counts.nnz, 1))
        return span

    parts = workers.stream(weigh, map(reported, walk(counts, _CELLS_PER_TASK)))
    return stacked(parts, width)
