"""The matrix of weighted counts #(w, c).

Pairs are never listed or sorted. Each word's positions are indexed once; its row is then summed
in one dense accumulator, and rows are independent, so threads share them out.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy import sparse

from engine.methods.fast.simd import prefetch
from engine.methods.fast.stream import END
from engine.runtime.compiled import kernel
from engine.runtime.threads import Span, Workers, balanced_spans

_PAIRS_PER_TASK = 1_000_000
_POSITIONS_AHEAD = 8


def count_pairs(
    stream: np.ndarray, vocabulary: int, weights: np.ndarray, workers: Workers
) -> sparse.csr_array:
    offsets, positions = _index_positions(stream, vocabulary)

    def count(words: Span) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _count_rows(stream, offsets, positions, weights, *words)

    tasks = balanced_spans(offsets, max(1, _PAIRS_PER_TASK // (2 * len(weights))))
    parts = workers.map(count, tasks, "Counting pairs")
    lengths, columns, values = (np.concatenate(pieces) for pieces in zip(*parts, strict=True))
    row_starts = np.concatenate([[0], np.cumsum(lengths)])
    if row_starts[-1] < 2**31:  # Else SciPy would widen the column numbers too.
        row_starts = row_starts.astype(np.int32)
    return sparse.csr_array((values, columns, row_starts), shape=(vocabulary, vocabulary))


@kernel
def _index_positions(stream: np.ndarray, vocabulary: int) -> tuple[np.ndarray, np.ndarray]:
    """Word `w` stands at `positions[offsets[w]:offsets[w + 1]]`."""
    offsets = np.zeros(vocabulary + 1, np.int64)
    for word in stream:
        if word >= 0:
            offsets[word + 1] += 1
    for word in range(vocabulary):
        offsets[word + 1] += offsets[word]
    positions = np.empty(offsets[-1], np.uint32)
    filled = offsets.copy()
    for position, word in enumerate(stream):
        if word >= 0:
            positions[filled[word]] = position
            filled[word] += 1
    return offsets, positions


@kernel
def _count_rows(
    stream: np.ndarray,
    offsets: np.ndarray,
    positions: np.ndarray,
    weights: np.ndarray,
    first_word: int,
    stop_word: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    vocabulary = len(offsets) - 1
    most_pairs = 2 * len(weights) * (offsets[stop_word] - offsets[first_word])
    capacity = min(most_pairs, vocabulary * (stop_word - first_word))
    lengths = np.zeros(stop_word - first_word, np.int64)
    columns = np.empty(capacity, np.int32)
    values = np.empty(capacity, np.float32)
    sums = np.zeros(vocabulary, np.float64)  # float32 would stop counting at 2^24.
    seen = np.zeros(vocabulary // 64 + 1, np.int64)  # A bit a context, to list them in order.
    cells = 0
    for word in range(first_word, stop_word):
        for index in range(offsets[word], offsets[word + 1]):
            # A word's positions lie far apart, in a text that is larger than any cache.
            soon = np.int64(positions[min(index + _POSITIONS_AHEAD, len(positions) - 1)])
            prefetch(stream, soon - len(weights))
            prefetch(stream, soon + len(weights))
            for direction in (-1, 1):
                position = np.int64(positions[index])
                for distance in range(len(weights)):
                    position += direction
                    context = stream[position]
                    if context >= 0:
                        sums[context] += weights[distance]
                        seen[context >> 6] |= 1 << (context & 63)
                    elif context == END:
                        break
        row_start = cells
        for group in range(len(seen)):
            bits = seen[group]
            seen[group] = 0
            while bits:
                context = 64 * group + trailing_zeros(bits)  # type: ignore[call-arg]
                bits &= bits - 1
                columns[cells] = context
                values[cells] = sums[context]
                sums[context] = 0
                cells += 1
        lengths[word - first_word] = cells - row_start
    return lengths, columns[:cells].copy(), values[:cells].copy()
