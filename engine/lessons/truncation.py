"""Lesson 3: what a few dimensions keep of the PPMI matrix, and how p weighs them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.lessons.examples import Example, example, example_rows, lexicon
from engine.lessons.questions import Question, figure, numeric_question
from engine.methods.fit import Fit
from engine.methods.postprocess import combine
from engine.model import Model
from engine.training.pipeline import Pipeline

_WORDS = 12
_NEIGHBORS = 8


@dataclass(frozen=True, eq=False)
class Factors:
    """A corner of the PPMI matrix, and the rows of U and V that rebuild it."""

    words: list[str]
    contexts: list[str]
    corner: np.ndarray
    fit: Fit
    singular_values: np.ndarray
    vocabulary: int
    sum_of_squares: float
    """Of the whole matrix, which is also that of all its singular values."""

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    def rebuilt(self, kept: int) -> np.ndarray:
        """The corner of U S V', from the first `kept` dimensions."""
        fit = truncated(self.fit, kept)
        return combine(fit, 1, add_context=False) @ fit.contexts.T

    def kept_squares(self, kept: int) -> float:
        return float(np.square(self.singular_values[:kept], dtype=np.float64).sum())

    def kept_share(self, kept: int) -> float:
        return min(1, self.kept_squares(kept) / self.sum_of_squares)

    def weights(self, eig: float) -> np.ndarray:
        """What each dimension is multiplied by."""
        ones = np.ones((1, self.rank), np.float32)
        return combine(replace(self.fit, words=ones), eig, add_context=False)[0]

    def relative_weights(self, eig: float) -> np.ndarray:
        weights = self.weights(eig)
        return weights / weights[0]

    def stretch(self, eig: float) -> float:
        """How many times the first dimension outweighs the last."""
        return float(1 / self.relative_weights(eig)[-1])


def truncated(fit: Fit, kept: int) -> Fit:
    assert fit.singular_values is not None
    return Fit(
        words=fit.words[:, :kept],
        contexts=fit.contexts[:, :kept],
        singular_values=fit.singular_values[:kept],
    )


def factors(pipeline: Pipeline) -> Factors:
    fit, matrix = pipeline.fit(), pipeline.ppmi()
    assert fit.singular_values is not None
    known = lexicon(pipeline.corpus, pipeline.vocabulary)
    rows = example_rows(known, _WORDS)
    columns = _telling_contexts(matrix[rows], pipeline.counts()[rows], rows)
    return Factors(
        words=[known.words[row] for row in rows],
        contexts=[known.words[column] for column in columns],
        corner=matrix[rows][:, columns].toarray(),
        fit=replace(fit, words=fit.words[rows], contexts=fit.contexts[columns]),
        singular_values=fit.singular_values,
        vocabulary=pipeline.vocabulary,
        sum_of_squares=float(np.einsum("i,i->", matrix.data, matrix.data, dtype=np.float64)),
    )


def _telling_contexts(
    ppmi: sparse.csr_array, counts: sparse.csr_array, rows: list[int]
) -> list[int]:
    """For each word a context of its own. PPMI alone would pick flukes, and counts alone "the"."""
    columns: list[int] = []
    for row, scores in zip(rows, ppmi.toarray() ** 2 * np.log1p(counts.toarray()), strict=True):
        scores[row] = 0  # A word beside itself would only puzzle.
        scores[columns] = -1
        columns.append(int(scores.argmax()))
    return columns


@dataclass(frozen=True)
class NeighborsByWeight:
    example: Example
    neighbors: dict[float, list[str]]


def neighbors_by_weight(pipeline: Pipeline, asked: str) -> NeighborsByWeight:
    """A word's nearest neighbours at p = 0, at p = 1, and between: at the pipeline's p, or 0.5."""
    fit, chosen = pipeline.fit(), example(pipeline, asked)
    words = pipeline.corpus.types[: pipeline.vocabulary]
    neighbors = {}
    for eig in (0.0, pipeline.settings.eig if 0 < pipeline.settings.eig < 1 else 0.5, 1.0):
        model = Model(words=words, vectors=combine(fit, eig, add_context=False))
        neighbors[eig] = [word for word, _ in model.neighbors(chosen.word, _NEIGHBORS)]
    return NeighborsByWeight(chosen, neighbors)


def question(shown: Factors, eig: float) -> Question:
    """About another p than `eig`, whose answer is already on the page."""
    asked = 0.25 if eig == 0.5 else 0.5
    first, last = shown.singular_values[[0, -1]]
    right = shown.stretch(asked)
    return numeric_question(
        f"The first singular value is {figure(first)} and the last is {figure(last)}. At "
        f"p = {asked:g}, how many times as much does the first dimension weigh as the last?",
        right,
        [shown.stretch(1), shown.stretch(0), asked * shown.stretch(1)],
        f"Each weight is a singular value to the power p, so the ratio is "
        f"{figure(shown.stretch(1))} to the power {asked:g}, which is {figure(right)}.",
    )
