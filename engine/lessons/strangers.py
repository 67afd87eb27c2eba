"""Lesson 5: what GloVe believes about pairs that never met, without and with unseen pairs."""

from dataclasses import dataclass

import numpy as np

from engine.errors import Error
from engine.evaluation.intervals import ranks
from engine.methods.fit import Fit
from engine.methods.ppmi import context_distribution
from engine.training.pipeline import Pipeline

_PAIRS = 20_000
_BARS = 40


@dataclass(frozen=True, eq=False)
class Beliefs:
    """One model's fitted ln x, as shares of the pairs in each bar."""

    met: np.ndarray
    never_met: np.ndarray
    tells_apart: float
    """How often it expects more of a pair that met than of one that did not. A coin gets half."""


@dataclass(frozen=True, eq=False)
class Strangers:
    empty_share: float
    """Of all the cells of the count matrix."""
    counts: np.ndarray
    """The fitted count at the middle of each bar."""
    plain: Beliefs
    with_unseen: Beliefs


def strangers(plain: Pipeline, with_unseen: Pipeline) -> Strangers:
    """The pairs that never met are drawn as training draws them, but afresh."""
    counts, random = plain.counts(), np.random.default_rng(0)
    cells = random.integers(counts.nnz, size=_PAIRS)
    met = np.searchsorted(counts.indptr, cells, side="right") - 1, counts.indices[cells]
    totals = np.bincount(counts.indices, counts.data, counts.shape[1])
    shares = context_distribution(totals, with_unseen.settings.alpha)
    words, contexts = random.choice(len(shares), (2, _PAIRS), p=shares)
    is_empty = counts[words, contexts] == 0
    if not is_empty.any():
        raise Error("In this text nearly every two words have met, so few pairs are unseen.")
    never_met = words[is_empty], contexts[is_empty]

    fitted = [
        [_fitted(p.fit(), *pairs) for pairs in (met, never_met)] for p in (plain, with_unseen)
    ]
    ends = np.percentile(np.concatenate([part for model in fitted for part in model]), [0.2, 99.8])
    edges = np.linspace(ends[0], ends[1], _BARS + 1)
    return Strangers(
        1 - counts.nnz / counts.shape[0] ** 2,
        np.exp((edges[1:] + edges[:-1]) / 2),
        *(_beliefs(edges, *model) for model in fitted),
    )


def _fitted(fit: Fit, words: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    assert fit.word_biases is not None and fit.context_biases is not None
    products = np.einsum("ij,ij->i", fit.words[words], fit.contexts[contexts], dtype=np.float64)
    return products + fit.word_biases[words] + fit.context_biases[contexts]


def _beliefs(edges: np.ndarray, met: np.ndarray, never_met: np.ndarray) -> Beliefs:
    # Mann and Whitney's count of the couples in which the pair that met is rated higher.
    higher = ranks(np.append(met, never_met))[: len(met)].sum(dtype=float)
    higher -= len(met) * (len(met) + 1) / 2
    shares = [np.histogram(each, edges)[0] / len(each) for each in (met, never_met)]
    return Beliefs(shares[0], shares[1], float(higher / len(met) / len(never_met)))
