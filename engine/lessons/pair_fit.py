"""How near a trained model comes to its target for each pair, from rare pairs to frequent ones."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.methods.fit import Fit

_EDGES = (0, 2, 10, 100, np.inf)
_MEASURED = 5000
_DRAWN = 120

Target = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From the pairs' counts, word rows and context rows to what the model aims at."""


@dataclass(frozen=True)
class Pair:
    word: str
    context: str
    count: float
    target: float
    product: float
    biases: tuple[float, float]
    fitted: float
    """w·c, plus the biases where the method has them."""

    @property
    def error(self) -> float:
        return self.fitted - self.target


@dataclass(frozen=True)
class Band:
    """The pairs with counts in one range, measured on a random sample of them."""

    title: str
    size: int
    correlation: float | None
    mean_error: float
    typical_error: float
    """The root of the mean square."""
    drawn: list[Pair]


@dataclass(frozen=True, eq=False)
class PairFit:
    bands: list[Band]
    losses: np.ndarray

    @property
    def pairs(self) -> list[Pair]:
        return [pair for band in self.bands for pair in band.drawn]

    @property
    def opening_pair(self) -> int:
        """The most frequent band's pair with the median error: neither a showpiece nor a flop."""
        errors = [abs(pair.error) for pair in self.bands[-1].drawn]
        return len(self.pairs) - len(errors) + int(np.argsort(errors)[len(errors) // 2])


def pair_fit(words: list[str], counts: sparse.csr_array, fit: Fit, target: Target) -> PairFit:
    """Each band is sampled by itself, or rare pairs would be all that there is to see."""
    assert fit.losses is not None
    random, bands = np.random.default_rng(0), []
    for low, high in pairwise(_EDGES):
        members = np.flatnonzero((counts.data >= low) & (counts.data < high))
        if not len(members):
            continue
        cells = random.choice(members, min(_MEASURED, len(members)), replace=False)
        rows = np.searchsorted(counts.indptr, cells, side="right") - 1
        columns, values = counts.indices[cells], counts.data[cells].astype(np.float64)
        aims = target(values, rows, columns)
        products = np.einsum("ij,ij->i", fit.words[rows], fit.contexts[columns], dtype=np.float64)
        biases = np.zeros((len(cells), 2))
        if fit.word_biases is not None and fit.context_biases is not None:
            biases[:, 0], biases[:, 1] = fit.word_biases[rows], fit.context_biases[columns]
        fitted = products + biases.sum(axis=1)
        drawn = [
            Pair(
                words[rows[i]],
                words[columns[i]],
                float(values[i]),
                float(aims[i]),
                float(products[i]),
                (float(biases[i, 0]), float(biases[i, 1])),
                float(fitted[i]),
            )
            for i in range(min(_DRAWN, len(cells)))
        ]
        errors = fitted - aims
        mean, typical = float(errors.mean()), float(np.sqrt(np.square(errors).mean()))
        correlation = _correlation(aims, fitted)
        bands.append(Band(_title(low, high), len(members), correlation, mean, typical, drawn))
    return PairFit(bands, fit.losses)


def _title(low: float, high: float) -> str:
    return (
        f"under {high}" if low == 0 else f"{low} or more" if high == np.inf else f"{low} to {high}"
    )


def _correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    if len(first) < 3 or min(first.std(), second.std()) < 1e-9:
        return None
    return float(np.corrcoef(first, second)[0, 1])
