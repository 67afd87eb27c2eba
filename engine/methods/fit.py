"""What a dense method learns, before any post-processing."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fit:
    """Word vectors W and context vectors C, a float32 row a word. For SVD they are U and V."""

    words: np.ndarray
    contexts: np.ndarray
    singular_values: np.ndarray | None = None
    word_biases: np.ndarray | None = None
    context_biases: np.ndarray | None = None
    losses: np.ndarray | None = None
    """The mean loss of each epoch."""
