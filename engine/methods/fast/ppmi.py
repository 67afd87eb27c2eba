"""PPMI over the cells of a sparse matrix, a range of rows to each thread."""

import numpy as np
from scipy import sparse

from engine.errors import Error
from engine.methods.lookup import Cost, Workload
from engine.methods.ppmi import context_distribution, pmi, shifted_positive
from engine.runtime.threads import Span, Workers, balanced_spans
from engine.settings import Settings

_CELLS_PER_TASK = 100_000


def train(counts: sparse.csr_array, settings: Settings, workers: Workers) -> sparse.csr_array:
    shift = settings.value("shift")
    matrix = ppmi_matrix(counts, settings.alpha, shift, workers)
    if matrix.nnz:
        return matrix
    excess = "more often than" if shift == 1 else f"more than k = {shift:g} times as often as"
    raise Error(
        f"No pair of words occurs {excess} by chance, so the PPMI matrix is empty. Lower the "
        f"{'window' if shift == 1 else 'shift k'}, or add text."
    )


def cost(size: Workload, settings: Settings) -> Cost:
    return Cost(15 * size.cells / size.speedup, 32 * size.cells)


def pair_totals(counts: sparse.csr_array) -> np.ndarray:
    """#(w) for every word. Windows are symmetric, so these are the totals #(c) as well."""
    totals = np.zeros(counts.shape[0])
    for first, stop in balanced_spans(counts.indptr, _CELLS_PER_TASK):
        starts = counts.indptr[first : stop + 1]
        filled = np.flatnonzero(np.diff(starts))
        cells = counts.data[starts[0] : starts[-1]].astype(np.float64)
        totals[first + filled] = np.add.reduceat(cells, starts[filled] - starts[0])
    return totals


def ppmi_matrix(
    counts: sparse.csr_array, alpha: float, shift: float, workers: Workers
) -> sparse.csr_array:
    totals = pair_totals(counts)
    context_shares = context_distribution(totals, alpha)
    matrix = counts.copy()

    def weigh(words: Span) -> None:
        first, stop = words
        cells = slice(counts.indptr[first], counts.indptr[stop])
        word_total = np.repeat(totals[first:stop], np.diff(counts.indptr[first : stop + 1]))
        association = pmi(counts.data[cells], word_total, context_shares[counts.indices[cells]])
        matrix.data[cells] = shifted_positive(association, shift)

    workers.map(weigh, balanced_spans(counts.indptr, _CELLS_PER_TASK), "Weighing pairs")
    matrix.eliminate_zeros()
    return matrix
