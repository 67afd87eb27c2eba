"""Lesson 5: GloVe's weights, its fit to the log counts, and what context vectors add."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.evaluation.differences import Difference, compare_scores
from engine.evaluation.scores import Score, score_all
from engine.evaluation.test_sets import SimilaritySet
from engine.lessons.examples import Example, example
from engine.lessons.pair_fit import Pair, PairFit, pair_fit
from engine.lessons.questions import Question, figure, numeric_question
from engine.methods import glove
from engine.runtime.threads import Workers
from engine.training.pipeline import Pipeline

_NEIGHBORS = 8


@dataclass(frozen=True, eq=False)
class Weighting:
    x_max: float
    counts: np.ndarray
    weights: np.ndarray
    """f at each of `counts`."""
    octaves: np.ndarray
    pair_shares: np.ndarray
    """The share of the pairs with a count from each of `octaves` up to its double."""
    full_weight_share: float


def weighting(pipeline: Pipeline, x_max: float) -> Weighting:
    values = pipeline.counts().data
    low, high = np.floor(np.log2([values.min(), values.max()]))
    edges = 2 ** np.arange(low, high + 2)
    curve = np.geomspace(min(edges[0], x_max / 4), max(edges[-1], 4 * x_max), 80)
    curve = np.sort(np.append(curve, x_max))
    return Weighting(
        x_max,
        curve,
        glove.weight(curve, x_max),
        edges[:-1],
        np.histogram(values, edges)[0] / len(values),
        np.count_nonzero(values >= x_max) / len(values),
    )


@dataclass(frozen=True, eq=False)
class LogFit:
    x_max: float
    fit: PairFit

    def weight(self, pair: Pair) -> float:
        return float(glove.weight(np.array(pair.count), self.x_max))

    def loss(self, pair: Pair) -> float:
        """Halved, as in the loss that training reports."""
        return self.weight(pair) * pair.error**2 / 2


def log_fit(pipeline: Pipeline) -> LogFit:
    fit, counts = pipeline.fit(), pipeline.counts()
    fitted = pair_fit(pipeline.corpus.types, counts, fit, lambda values, *_: np.log(values))
    return LogFit(pipeline.settings.x_max, fitted)


def question(shown: LogFit) -> Question:
    """About a pair on the slope of the weighting function, where there is something to work out."""
    pair = min(shown.fit.pairs, key=lambda pair: abs(np.log(3 * pair.count / shown.x_max)))
    share, right = pair.count / shown.x_max, shown.weight(pair)
    reason = (
        f"Its count is {figure(share)} of x_max, and that to the power {glove.WEIGHT_POWER} is "
        f"{figure(right)}: an error on this pair costs that share of one on a frequent pair."
    )
    return numeric_question(
        f"The pair “{pair.word}” and “{pair.context}” has a count of {figure(pair.count)}. With "
        f"x_max at {figure(shown.x_max)}, what weight does it get in the loss?",
        right,
        [share, 1, 0, glove.WEIGHT_POWER, pair.count],
        reason if share < 1 else "Its count reaches x_max, and no weight is more than 1.",
    )


@dataclass(frozen=True)
class WithContexts:
    example: Example
    neighbors: tuple[list[tuple[str, float]], list[tuple[str, float]]]
    """By w alone, and by w + c."""
    terms: tuple[float, float, float, float]
    """w₁·w₂, c₁·c₂, w₁·c₂ and c₁·w₂, for the word and its nearest neighbour by w + c."""

    @property
    def product(self) -> float:
        return sum(self.terms)


def with_contexts(alone: Pipeline, added: Pipeline, asked: str) -> WithContexts:
    chosen, fit, model = example(alone, asked), alone.fit(), added.model()
    neighbors = model.neighbors(chosen.word, _NEIGHBORS)
    rows = [chosen.row, model.row(neighbors[0][0])]
    (w1, w2), (c1, c2) = fit.words[rows], fit.contexts[rows]
    return WithContexts(
        chosen,
        (alone.model().neighbors(chosen.word, _NEIGHBORS), neighbors),
        (float(w1 @ w2), float(c1 @ c2), float(w1 @ c2), float(c1 @ w2)),
    )


def score_changes(
    alone: Pipeline, added: Pipeline, test_sets: Sequence[SimilaritySet]
) -> list[tuple[Score, Score, Difference]]:
    """The scores by w and by w + c, on each of the test sets that applies."""
    before, after = (score_all(one.model(), test_sets, Workers()) for one in (alone, added))
    changes = compare_scores(before, after).items()
    return [(before[name], after[name], change) for name, change in changes]
