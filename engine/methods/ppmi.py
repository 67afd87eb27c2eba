"""Shifted positive pointwise mutual information, with a smoothed context distribution.

    P_α(c)      = #(c)^α / Σ_c' #(c')^α
    PMI_α(w, c) = ln( #(w, c) / (#(w) · P_α(c)) )
    SPPMI(w, c) = max(0, PMI_α(w, c) - ln k)

#(w) and #(c) are sums over the matrix of pairs, not frequencies in the text. A pair that was
never seen stays 0, so most of the matrix is zeros. A word's vector is its row.

This is the plain version; fast/ppmi.py applies the same three functions to a sparse matrix.
"""

import numpy as np

from engine.settings import Settings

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


def train(counts: np.ndarray, settings: Settings) -> np.ndarray:
    word_totals = counts.sum(axis=1)
    context_shares = context_distribution(counts.sum(axis=0), settings.alpha)
    w, c = np.nonzero(counts)
    association = pmi(counts[w, c], word_totals[w], context_shares[c])
    vectors = np.zeros(counts.shape)
    vectors[w, c] = shifted_positive(association, settings.value("shift"))
    return vectors
