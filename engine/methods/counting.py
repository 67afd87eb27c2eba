"""The pairs that every method learns from: each word, with each context in its window.

    #(w, c) = Σ weight(d), over each time that c stands d ≤ L places from w in one document

    weight(d) = 1 (flat),  (L - d + 1) / L (linear, as in word2vec)  or  1 / d (harmonic, GloVe's)

A document here is a list of word numbers, from which rare and subsampled words have been dropped.
This is the plain version; fast/counting.py gives the same matrix, sparse.
"""

from collections.abc import Sequence

import numpy as np

Documents = Sequence[Sequence[int]]

HOLE = -1
"""A dropped word that still takes up its place in a window."""


def window_weights(window: int, weighting: str) -> np.ndarray:
    """The weight of a context at distance 1, 2, ... `window`."""
    distance = np.arange(1, window + 1)
    if weighting == "linear":
        return (window - distance + 1) / window
    if weighting == "harmonic":
        return 1 / distance
    return np.ones(window)


def count_pairs(documents: Documents, vocabulary: int, weights: np.ndarray) -> np.ndarray:
    counts = np.zeros((vocabulary, vocabulary))
    for document in documents:
        for distance, weight in enumerate(weights, 1):
            for left, right in zip(document, document[distance:], strict=False):
                if left != HOLE and right != HOLE:
                    counts[left, right] += weight
                    counts[right, left] += weight
    return counts
