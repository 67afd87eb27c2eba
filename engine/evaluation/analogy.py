"""Which analogy questions a model gets right, by 3CosAdd and by 3CosMul.

    3CosAdd(x) = cos(x, a*) - cos(x, a) + cos(x, b)
    3CosMul(x) = cos(x, a*) · cos(x, b) / (cos(x, a) + ε)

Thousands of questions use only about a thousand distinct words. Those are multiplied by the
vocabulary once, a block at a time, and a question is dropped as soon as any word beats its answer.
"""

from collections.abc import Mapping

import numpy as np

from engine.model import MUL_EPSILON, Model
from engine.runtime.compiled import inlined, kernel
from engine.runtime.threads import Span, Workers, spans

_CANDIDATES_PER_TASK = 512
_MOST_QUESTION_WORDS = 4000
_TIE = np.float32(1e-6)
"""A rival this close counts as a tie, and an answer wins nothing through a tie."""


def answered_correctly(
    model: Model,
    questions: np.ndarray,
    workers: Workers,
    spellings: Mapping[int, list[int]] | None = None,
) -> np.ndarray:
    """For each question's rows (a, a*, b, b*): right or not by 3CosAdd, and by 3CosMul.

    `spellings` lists the other rows that hold a row's word. They are no rivals to the answer.
    """
    rows, local = np.unique(questions, return_inverse=True)
    local = local.reshape(-1, 4)
    if len(rows) > _MOST_QUESTION_WORDS:  # Their cosines with each other must fit in memory.
        halves = np.array_split(questions, 2)
        return np.vstack([answered_correctly(model, half, workers, spellings) for half in halves])

    forms = _forms(questions, rows, local, spellings or {})
    unit = model.unit
    asked = unit[rows].T.tocsr() if not isinstance(unit, np.ndarray) else unit[rows]

    def cosines(candidates: np.ndarray | slice) -> np.ndarray:
        """Question words by candidates."""
        block = unit[candidates]
        if isinstance(block, np.ndarray):
            return asked @ block.T
        return _sparse_products(
            (block.indptr, block.indices, block.data),
            (asked.indptr, asked.indices, asked.data),
            len(rows),
        )

    # 3CosMul needs cosines that are not negative: dense ones are mapped to (cos + 1) / 2.
    scale, offset = np.array((1, 0) if model.is_sparse else (0.5, 0.5), np.float32)
    # Kernels get ε as an argument: numba's disk cache would keep an old value from another file.
    epsilon = np.float32(MUL_EPSILON)
    answers, places = np.unique(forms[:, 3], return_inverse=True)
    places = places.reshape(len(questions), -1)
    a, a_star, b = cosines(answers)[local.T[:3, :, None], places]
    add = a_star - a + b
    a, a_star, b = (scale * cosine + offset for cosine in (a, a_star, b))
    # That mapping leaves rounding error in place of 0, which ε would magnify.
    mul = (a_star * b - offset * _TIE) / (a + epsilon)
    to_beat = np.column_stack([add.max(axis=1) - _TIE, mul.max(axis=1) * (1 - _TIE)])

    # A word of the question is never a candidate, so it cannot be the answer either.
    is_right = np.repeat((questions[:, :3] != questions[:, 3:]).all(axis=1)[:, None], 2, axis=1)

    own = forms.reshape(len(questions), -1)

    def challenge(span: Span) -> None:
        block = cosines(slice(*span))
        _strike_beaten(block, span[0], own, local, to_beat, scale, offset, epsilon, is_right)

    workers.map(challenge, spans(len(model.words), _CANDIDATES_PER_TASK), "Solving analogies")
    return is_right


def _forms(
    questions: np.ndarray, rows: np.ndarray, local: np.ndarray, spellings: Mapping[int, list[int]]
) -> np.ndarray:
    """Every row of each word of each question, padded with the first: questions by 4 by forms."""
    if not spellings:
        return questions[:, :, None]
    listed = [[row, *spellings.get(row, ())] for row in rows.tolist()]
    width = max(map(len, listed))
    forms = np.array([each + each[:1] * (width - len(each)) for each in listed])[local]
    # A question that sets Essen beside essen is about spelling, and is taken as it is written.
    words, spelled = (np.diff(np.sort(each)) != 0 for each in (forms.min(axis=2), questions))
    contrasts = words.sum(axis=1) < spelled.sum(axis=1)
    forms[contrasts] = questions[contrasts, :, None]
    return forms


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


@kernel
def _sparse_products(
    candidates: tuple[np.ndarray, np.ndarray, np.ndarray],
    asked_by_context: tuple[np.ndarray, np.ndarray, np.ndarray],
    asked_count: int,
) -> np.ndarray:
    """(candidates · asked) transposed, for two CSR matrices whose product is dense."""
    row_starts, contexts, values = candidates
    context_starts, words, weights = asked_by_context
    products = np.zeros((len(row_starts) - 1, asked_count), np.float32)
    for candidate in range(len(products)):
        for cell in range(row_starts[candidate], row_starts[candidate + 1]):
            context, value = contexts[cell], values[cell]
            first, stop = np.uint64(context_starts[context]), np.uint64(context_starts[context + 1])
            for other in range(first, stop):
                products[candidate, np.uint32(words[other])] += value * weights[other]
    return np.ascontiguousarray(products.T)
