"""One analogy, a : a* :: b : ?, answered by both rules and laid out in a plane."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.neighbors import Unknown, first_unknown
from engine.model import RULES, Model

_TIE = 1e-6
_NO_LENGTH = 1e-10


@dataclass(frozen=True)
class Answers:
    best: tuple[tuple[str, float], ...]
    rank: int | None
    """Of the expected answer; `None` without one, or if it is a barred input word."""


@dataclass(frozen=True, eq=False)
class Offsets:
    """The plane through a, a* and b, in which those three and b + a* - a lie at true distances."""

    words: tuple[str, ...]
    """a, a*, b, the answer that is examined, and then its rivals."""
    points: np.ndarray
    target: np.ndarray
    """Where b + a* - a lies."""
    cosine: float
    """Between a* - a and answer - b, in all dimensions. A flat picture exaggerates it."""


@dataclass(frozen=True, eq=False)
class Solution:
    expected: str | None
    unknown: Unknown | None
    """Why the expected answer has no rank, if the model lacks it."""
    rules: dict[str, Answers]
    offsets: Offsets | None
    """`None` if no word is left to be the answer."""


def solve(
    model: Model,
    question: tuple[str, str, str],
    expected: str | None = None,
    allow_inputs: bool = False,
    count: int = 5,
) -> Solution:
    rows = [model.row(word) for word in question]
    unknown = first_unknown(model, [expected]) if expected else None
    wanted = model.row(expected) if expected and not unknown else None
    barred = [] if allow_inputs else rows
    rules = {}
    for rule in RULES:
        scores = model.analogy_scores(rows, rule)
        rank = None if wanted is None or wanted in barred else _rank(scores, wanted, barred, rule)
        rules[rule] = Answers(tuple(model.best(scores, count, barred)), rank)
    leaders = [model.row(word) for word, _ in rules["add"].best[:3]]
    answer = leaders[:1] if wanted is None else [wanted]
    rivals = [row for row in leaders if row not in rows + answer]
    return Solution(
        None if wanted is None else model.words[wanted],
        unknown,
        rules,
        offsets(model, rows + answer + rivals) if answer else None,
    )


def offsets(model: Model, rows: list[int]) -> Offsets:
    """`rows` start with a, a*, b and the answer. The offset from a to a* points to the right."""
    cosines = model.cosines_among(rows)
    # Dot products of the vectors as seen from a.
    products = cosines - cosines[0] - cosines[:, :1] + cosines[0, 0]
    x = _along(products, 1)
    y = _along(products - np.outer(x, x), 2)
    points = np.column_stack([x, y])
    squared_lengths = products[1, 1] * (products[3, 3] - 2 * products[2, 3] + products[2, 2])
    agreement = products[1, 3] - products[1, 2]
    return Offsets(
        words=tuple(model.words[row] for row in rows),
        points=points,
        target=points[2] + points[1] - points[0],
        cosine=float(agreement / np.sqrt(squared_lengths)) if squared_lengths > _NO_LENGTH else 0,
    )


def _along(products: np.ndarray, index: int) -> np.ndarray:
    """Every vector's coordinate in the direction of the one at `index`."""
    if products[index, index] < _NO_LENGTH:
        return np.zeros(len(products))
    return products[index] / np.sqrt(products[index, index])


def _rank(scores: np.ndarray, wanted: int, barred: list[int], rule: str) -> int:
    """As in the accuracy scores, an answer wins nothing through a tie."""
    bar = scores[wanted] - _TIE * (scores[wanted] if rule == "mul" else 1)
    return 1 + int(np.count_nonzero(np.delete(scores, [wanted, *barred]) >= bar))
