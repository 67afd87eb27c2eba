"""Shifted positive pointwise mutual information, with a smoothed context distribution.

    P_α(c)      = #(c)^α / Σ_c' #(c')^α
    PMI_α(w, c) = ln( #(w, c) / (#(w) · P_α(c)) )
    SPPMI(w, c) = max(0, PMI_α(w, c) - ln k)

#(w) and #(c) are sums over the matrix of pairs, not frequencies in the text. A pair that was
never seen stays 0, so the matrix stays sparse.
"""

import numpy as np
from scipy import sparse

from engine.runtime.threads import Span, Workers, balanced_spans

_CELLS_PER_TASK = 100_000

# Counts are stored as float32. Where the true value is 0 their rounding leaves less than this,
# which normalisation could otherwise blow up into a whole vector.
_ROUNDING = 5e-7


def context_distribution(context_totals: np.ndarray, alpha: float) -> np.ndarray:
    """P_α(c). A context that never occurs has no share, even at α = 0."""
    smoothed = np.where(context_totals > 0, context_totals**alpha, 0)
    return smoothed / smoothed.sum()


def pmi(pair_count: np.ndarray, word_total: np.ndarray, context_share: np.ndarray) -> np.ndarray:
    """How much more often the pair occurs than it would by chance, as a logarithm."""
    return np.log(pair_count / (word_total * context_share))


def shifted_positive(association: np.ndarray, shift: float) -> np.ndarray:
    """Keep only what exceeds chance by more than a factor of k."""
    shifted = association - np.log(shift)
    return shifted * (shifted > _ROUNDING)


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
