"""Which analogy questions a model gets right, by 3CosAdd and by 3CosMul.

    3CosAdd(x) = cos(x, a*) - cos(x, a) + cos(x, b)
    3CosMul(x) = cos(x, a*) · cos(x, b) / (cos(x, a) + ε)

Thousands of questions use only about a thousand distinct words. Those are multiplied by the
vocabulary once, a block at a time, and a question is dropped as soon as any word beats its answer.
A set with many more words goes through the vocabulary in growing stages, each with only the words
of the questions that are left.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.evaluation.similarity import pair_cosines
from engine.evaluation.sparse_cosines import by_context, sparse_cosines
from engine.methods.fast.blocks import picked
from engine.model import MUL_EPSILON, Model
from engine.runtime.compiled import inlined, kernel
from engine.runtime.threads import Span, Workers, spans

_CANDIDATES_PER_TASK = 512
_FEW_WORDS = 4000
_FIRST_STAGE = 128
_MOST_FORMS = 64
_TIE = np.float32(1e-6)
"""A rival this close counts as a tie, and an answer wins nothing through a tie."""


@dataclass(frozen=True, eq=False)
class Forms:
    """Where a word stands for several rows: its spellings, or a choice of right answers."""

    words: np.ndarray
    """For each question, four places in `rows`."""
    rows: list[list[int]]

    def of(self, questions: np.ndarray) -> "Forms":
        return Forms(self.words[questions], self.rows)


def answered_correctly(
    model: Model, questions: np.ndarray, workers: Workers, forms: Forms | None = None
) -> np.ndarray:
    """For each question's rows (a, a*, b, b*): right or not by 3CosAdd, and by 3CosMul.

    With `forms`, any row of b* is a right answer, and no row of the other words is a candidate.
    """
    barred, asker, answers = _barred_and_answers(questions, forms)
    asked = _ask(model, questions, np.arange(len(questions)))
    # 3CosMul needs cosines that are not negative: dense ones are mapped to (cos + 1) / 2.
    scale, offset = np.array((1, 0) if model.is_sparse else (0.5, 0.5), np.float32)
    epsilon = np.float32(MUL_EPSILON)
    a, a_star, b = _with_answers(model, asked, asker, answers)
    add = a_star - a + b
    a, a_star, b = (scale * cosine + offset for cosine in (a, a_star, b))
    # That mapping leaves rounding error in place of 0, which ε would magnify.
    mul = (a_star * b - offset * _TIE) / (a + epsilon)
    bars = np.column_stack([add - _TIE, mul * (1 - _TIE)])
    to_beat = np.full((len(questions), 2), -np.inf, np.float32)
    np.maximum.at(to_beat, asker, bars)
    # Of several right answers, only the best and those that tie with it could pass for rivals.
    is_best = (np.abs(to_beat[asker] - bars) <= 10 * _TIE * (1 + np.abs(bars))).any(axis=1)
    own = np.hstack([barred, _padded(asker[is_best], answers[is_best], questions[:, 0])])
    is_right = np.isfinite(to_beat)

    def challenge(span: Span) -> int:
        block = asked.cosines(slice(*span))
        _strike_beaten(block, span[0], own, asked.local, to_beat, scale, offset, epsilon, is_right)
        return span[1]

    start, size = 0, len(model.words)
    while start < size and is_right.any():
        if start:
            asked = _ask(model, questions, np.flatnonzero(is_right.any(axis=1)))
        stop = size if len(asked.rows) <= _FEW_WORDS else min(size, max(4 * start, _FIRST_STAGE))
        width = _CANDIDATES_PER_TASK // math.ceil(len(asked.rows) / _FEW_WORDS) or 1
        tasks = [(start + first, start + last) for first, last in spans(stop - start, width)]
        for done in workers.stream(challenge, tasks):
            workers.progress("Solving analogies", done / size)
        start = stop
    return is_right


class _Asked(NamedTuple):
    rows: np.ndarray
    local: np.ndarray
    """For each open question, its places in `rows`."""
    cosines: Callable[[np.ndarray | slice], np.ndarray]


def _ask(model: Model, questions: np.ndarray, still_open: np.ndarray) -> _Asked:
    rows, places = np.unique(questions[still_open], return_inverse=True)
    local = np.zeros(questions.shape, np.int64)
    local[still_open] = places.reshape(-1, 4)
    return _Asked(rows, local, cosines_with(model, rows))


def _with_answers(
    model: Model, asked: _Asked, asker: np.ndarray, answers: np.ndarray
) -> np.ndarray:
    """The cosines of each answer with its question's a, a* and b, as three rows."""
    words = asked.local[asker, :3].T
    answer_rows, places = np.unique(answers, return_inverse=True)
    if len(asked.rows) * len(answer_rows) <= _FEW_WORDS**2:
        return asked.cosines(answer_rows)[words, places]
    pairs = np.column_stack([asked.rows[words.ravel()], np.tile(answers, 3)])
    return pair_cosines(model, pairs).astype(np.float32).reshape(3, -1)


def cosines_with(model: Model, rows: np.ndarray) -> Callable[[np.ndarray | slice], np.ndarray]:
    """A function from some candidates to their cosines, as an array of `rows` by candidates."""
    unit = model.unit
    if isinstance(unit, np.ndarray):
        chosen = unit[rows]
        return lambda candidates: chosen @ unit[candidates].T
    return partial(sparse_cosines, unit, by_context(picked(unit, rows)))


def _barred_and_answers(
    questions: np.ndarray, forms: Forms | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each question's barred rows; and for each right answer, its question and its row.

    A word of the question is never a candidate, so it cannot be the answer either.
    """
    if forms is None:
        possible = np.flatnonzero((questions[:, :3] != questions[:, 3:]).all(axis=1))
        return questions[:, :3], possible, questions[possible, 3]
    barred: list[tuple[int, int]] = []
    answers: list[tuple[int, int]] = []
    for number, (written, words) in enumerate(
        zip(questions.tolist(), forms.words.tolist(), strict=True)
    ):
        inputs = {row for word in words[:3] for row in forms.rows[word]}
        right = set(forms.rows[words[3]]) - inputs
        if written[3] not in written[:3]:  # Even if it is Essen, and b is essen.
            right.add(written[3])
        barred += ((number, row) for row in inputs)
        answers += ((number, row) for row in right)
    barred_by, barred_rows = np.array(barred).T
    asker, answer_rows = np.array(answers, np.int64).reshape(-1, 2).T
    return _padded(barred_by, barred_rows, questions[:, 0]), asker, answer_rows


def _padded(lines: np.ndarray, values: np.ndarray, filler: np.ndarray) -> np.ndarray:
    """A matrix with each value in its line, and that line's filler after them. `lines` ascend."""
    columns = np.arange(len(lines)) - np.searchsorted(lines, lines)
    width = min(columns.max(initial=0) + 1, _MOST_FORMS)
    matrix = np.repeat(filler[:, None], width, axis=1)
    matrix[lines[columns < width], columns[columns < width]] = values[columns < width]
    return matrix


@kernel
def _strike_beaten(
    cosines: np.ndarray,
    first_candidate: int,
    own: np.ndarray,
    local: np.ndarray,
    to_beat: np.ndarray,
    scale: np.float32,
    offset: np.float32,
    epsilon: np.float32,
    is_right: np.ndarray,
) -> None:
    """Clear `is_right` wherever a candidate of this block does as well as the expected answer."""
    candidates = cosines.shape[1]
    for q in range(len(own)):
        if not (is_right[q, 0] or is_right[q, 1]):
            continue
        words = np.uint64(local[q, 0]), np.uint64(local[q, 1]), np.uint64(local[q, 2])
        bars = to_beat[q, 0], to_beat[q, 1]
        # Rivals lie in the gaps between the question's own words.
        start, by_add, by_mul = 0, False, False
        while start < candidates:
            stop = candidates
            for form in range(own.shape[1]):
                if start <= own[q, form] - first_candidate < stop:
                    stop = own[q, form] - first_candidate
            add, mul = _rivals(cosines, words, start, stop, bars, scale, offset, epsilon)
            by_add, by_mul, start = by_add or bool(add), by_mul or bool(mul), stop + 1
        if by_add:
            is_right[q, 0] = False
        if by_mul:
            is_right[q, 1] = False


@inlined
def _rivals(
    cosines: np.ndarray,
    words: tuple[np.uint64, np.uint64, np.uint64],
    start: int,
    stop: int,
    bars: tuple[np.float32, np.float32],
    scale: np.float32,
    offset: np.float32,
    epsilon: np.float32,
) -> tuple[np.int32, np.int32]:
    add, mul = np.int32(0), np.int32(0)
    for x in range(np.uint64(start), np.uint64(stop)):
        a, a_star, b = cosines[words[0], x], cosines[words[1], x], cosines[words[2], x]
        add = np.int32(add + (a_star - a + b >= bars[0]))
        a, a_star, b = scale * a + offset, scale * a_star + offset, scale * b + offset
        mul = np.int32(mul + (a_star * b >= bars[1] * (a + epsilon)))
    return add, mul
