"""Lesson 2: from counts to PPMI, one cell at a time and over a whole corpus."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from engine.errors import Error
from engine.lessons.counting import Tally
from engine.lessons.examples import Example, example
from engine.lessons.questions import Question, figure, numeric_question
from engine.methods.fast.ppmi import pair_totals, ppmi_matrix
from engine.methods.ppmi import context_distribution, pmi, shifted_positive
from engine.runtime.threads import Workers, spans
from engine.training.pipeline import Pipeline

SHIFTS = tuple(range(1, 21))

_CELLS_AT_ONCE = 500_000
_STRONGEST = 8
_LANDMARKS = 5


@dataclass(frozen=True)
class Cell:
    """Every number on the way from one count to its PPMI."""

    word: str
    context: str
    count: float
    word_total: float
    context_total: float
    smoothed_total: float
    """Σ #(c')^α."""
    context_share: float
    expected: float
    pmi: float | None
    """`None` for a pair that was never seen."""
    log_shift: float
    value: float

    @property
    def ratio(self) -> float:
        return self.count / self.expected if self.count else 0


@dataclass(frozen=True, eq=False)
class Weighed:
    words: list[str]
    counts: np.ndarray
    totals: np.ndarray
    ppmi: np.ndarray
    alpha: float
    shift: float

    @property
    def seen(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def surviving(self) -> int:
        return int(np.count_nonzero(self.ppmi))

    def opening_cell(self) -> tuple[int, int]:
        """The pair that is most clearly above chance. It does not move with α or k."""
        expected = np.outer(self.totals, context_distribution(self.totals, 1))
        excess = (self.counts - expected) / np.sqrt(expected + 1e-12)
        word, context = np.unravel_index(np.argmax(excess), excess.shape)
        return int(word), int(context)

    def cell(self, word: int, context: int) -> Cell:
        count, totals = self.counts[word, context], self.totals
        share = context_distribution(totals, self.alpha)[context]
        return Cell(
            word=self.words[word],
            context=self.words[context],
            count=float(count),
            word_total=float(totals[word]),
            context_total=float(totals[context]),
            smoothed_total=float((totals[totals > 0] ** self.alpha).sum()),
            context_share=float(share),
            expected=float(totals[word] * share),
            pmi=float(pmi(count, totals[word], share)) if count else None,
            log_shift=math.log(self.shift),
            value=float(self.ppmi[word, context]),
        )


def weigh(counted: Tally, alpha: float, shift: float) -> Weighed:
    counts = counted.counts
    if counts.nnz == 0:
        raise Error(
            "No two words share a window, so there is nothing to weigh. Put several words on a "
            "line, or drop fewer of them in lesson 1."
        )
    matrix = ppmi_matrix(counts, alpha, shift, Workers()).toarray()
    return Weighed(counted.words, counts.toarray(), pair_totals(counts), matrix, alpha, shift)


def question(cell: Cell) -> Question:
    """One that the slider for k can check."""
    association = np.array(cell.pmi or 0.0)
    shift = max(1, math.floor(cell.ratio))
    while shifted_positive(association, shift) > 0:
        shift += 1
    if shift > SHIFTS[-1]:
        return _question_about_value(cell, float(association))
    if cell.pmi is None:
        reason = "The pair was never seen, so its cell is 0 whatever k is."
    else:
        reason = (
            f"The pair occurs {figure(cell.ratio)} times as often as chance predicts, and a cell "
            f"survives only while that is more than k. So it is 0 from k = {shift} on."
        )
    return numeric_question(
        f"In your text, what is the smallest whole k at which the cell in row “{cell.word}” and "
        f"column “{cell.context}” is 0?",
        shift,
        [max(1, shift - 1), max(1, math.ceil(association)), shift + 1],
        reason,
        decimals=0,
    )


def _question_about_value(cell: Cell, association: float) -> Question:
    """For a cell that outlasts the slider, about a k other than the one on show."""
    shift = 5 if math.isclose(cell.log_shift, math.log(10)) else 10
    right = association - math.log(shift)
    return numeric_question(
        f"In your text, the cell in row “{cell.word}” and column “{cell.context}” has a PMI of "
        f"{figure(association)}. What will it hold at k = {shift}?",
        right,
        [0, association, association / shift, association + math.log(shift)],
        f"The shift takes off ln {shift}, which is {figure(math.log(shift))}, and leaves "
        f"{figure(right)}. Move the slider to check.",
    )


@dataclass(frozen=True, eq=False)
class Survival:
    """What α and k do to a whole corpus."""

    alpha: float
    cells: int
    seen: int
    surviving: dict[float, np.ndarray]
    """For α = 1 and for `alpha`, how many cells stay above 0 at each of `SHIFTS`."""
    landmarks: list[tuple[str, float, float]]
    """Contexts from the commonest to the rarest, with #(c) and what smoothing adds to PMI."""


def survival(pipeline: Pipeline) -> Survival:
    counts, alpha = pipeline.counts(), pipeline.settings.alpha
    totals = pair_totals(counts)
    shares = {power: context_distribution(totals, power) for power in (1.0, alpha)}
    surviving = {power: np.zeros(len(SHIFTS), np.int64) for power in shares}
    for first, stop in spans(counts.nnz, _CELLS_AT_ONCE):
        word_totals = np.repeat(totals, np.diff(np.clip(counts.indptr, first, stop)))
        for power, share in shares.items():
            values = pmi(counts.data[first:stop], word_totals, share[counts.indices[first:stop]])
            surviving[power] += _above_each_shift(np.sort(values))

    used = np.flatnonzero(totals)
    levels = np.linspace(np.log(totals.max()), np.log(totals[used].min()), _LANDMARKS)
    distances = np.abs(np.log(totals[used]) - levels[:, None])
    # A level with no word near it is left out, or its label would crowd the next one.
    nearest = distances.argmin(axis=1)[distances.min(axis=1) <= (levels[0] - levels[1]) / 4 + 1e-9]
    one = np.ones(len(used))
    change = pmi(one, one, shares[alpha][used]) - pmi(one, one, shares[1][used])
    landmarks = [
        (pipeline.corpus.types[used[index]], float(totals[used[index]]), float(change[index]))
        for index in dict.fromkeys(nearest)
    ]
    return Survival(alpha, len(totals) ** 2, counts.nnz, surviving, landmarks)


def _above_each_shift(ascending: np.ndarray) -> list[int]:
    def first_survivor(shift: int) -> int:
        return bisect_left(ascending, True, key=lambda value: bool(shifted_positive(value, shift)))

    return [len(ascending) - first_survivor(shift) for shift in SHIFTS]


@dataclass(frozen=True)
class Strongest:
    example: Example
    contexts: dict[float, list[tuple[str, float]]]
    """For α = 1 and the lesson's α, the contexts of highest PMI, each with its total #(c)."""


def strongest_contexts(pipeline: Pipeline, asked: str) -> Strongest:
    counts, chosen = pipeline.counts(), example(pipeline, asked)
    totals, row = pair_totals(counts), counts[[chosen.row]]
    contexts = {}
    for alpha in (1.0, pipeline.settings.alpha):
        values = pmi(row.data, totals[chosen.row], context_distribution(totals, alpha)[row.indices])
        best = row.indices[np.argsort(-values, kind="stable")[:_STRONGEST]]
        contexts[alpha] = [(pipeline.corpus.types[index], float(totals[index])) for index in best]
    return Strongest(chosen, contexts)
