"""The matrix of weighted counts #(w, c).

Pairs are never listed or sorted. Each word's positions are indexed once; its row is then summed
in one dense accumulator, and rows are independent, so threads share them out.

That jumps all over the text. A large text is therefore counted a block of words at a time, from an
excerpt that holds only their windows. Each row still meets its pairs in the same order.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy import sparse

from engine.methods.fast.blocks import MOST_PASSES, Rows, stacked
from engine.methods.fast.simd import prefetch
from engine.methods.fast.stream import END
from engine.runtime.compiled import inlined, kernel
from engine.runtime.spool import pieces
from engine.runtime.threads import Span, Workers, balanced_spans

STAGE = "Counting pairs"
EXCERPT_TOKENS = 32_000_000

_PAIRS_PER_TASK = 1_000_000
_POSITIONS_AHEAD = 8
_GROUP = 64


def count_pairs(
    stream: np.ndarray, vocabulary: int, weights: np.ndarray, workers: Workers
) -> sparse.csr_array:
    if 2 * len(stream) <= EXCERPT_TOKENS:  # With its index.
        return stacked(
            count_rows(stream, (0, vocabulary), vocabulary, weights, workers), vocabulary
        )
    excerpts = Excerpts(stream, vocabulary, len(weights))

    def rows() -> Iterator[Rows]:
        quiet = replace(workers, progress=lambda *_: workers.progress(STAGE, done))
        for number, words in enumerate(excerpts.blocks):
            done = number / len(excerpts.blocks)
            yield from count_rows(excerpts.of(words), words, vocabulary, weights, quiet)

    return stacked(rows(), vocabulary)


def excerpt_bytes(tokens: float, most_of_one_word: float, window: int) -> float:
    """By how much the largest excerpt of a stream, with its index, outgrows the usual size."""
    centres = max(tokens / MOST_PASSES, most_of_one_word)
    return 4 * max(0, min(tokens, (2 * window + 1) * centres) + centres - EXCERPT_TOKENS)


def count_rows(
    text: np.ndarray, words: Span, vocabulary: int, weights: np.ndarray, workers: Workers
) -> Iterator[Rows]:
    """The rows of those `words`, from a stream or from their excerpt of it."""
    offsets, positions = _index_positions(text, *words)

    def count(span: Span) -> Rows:
        return Rows(*_count_rows(text, offsets, positions, weights, vocabulary, *span))

    tasks = balanced_spans(offsets, max(1, _PAIRS_PER_TASK // (2 * len(weights))))
    return workers.reporting(count, tasks, STAGE)


class Excerpts:
    """Blocks of words that occur about equally often, and the text around each block's words."""

    def __init__(self, stream: np.ndarray, vocabulary: int, window: int, fewest: int = 1) -> None:
        self._stream, self._window = stream, window
        seen = sum(np.bincount(p[p >= 0] + 1, minlength=vocabulary + 1) for _, p in pieces(stream))
        self._offsets = np.cumsum(seen)
        total = int(self._offsets[-1])
        blocks = max(fewest, min(-(-total * (2 * window + 2) // EXCERPT_TOKENS), MOST_PASSES))
        self.blocks = balanced_spans(self._offsets, total // blocks + 1)

    def of(self, words: Span) -> np.ndarray:
        most = (self._offsets[words[1]] - self._offsets[words[0]]) * (2 * self._window + 1)
        excerpt, length, copied = np.empty(min(most, len(self._stream)), np.int32), 0, 0
        for start, piece in pieces(self._stream):
            length, copied = _copy_windows(
                self._stream,
                (start, start + len(piece)),
                words,
                self._window,
                excerpt,
                length,
                copied,
            )
        return excerpt[:length]


@kernel
def _copy_windows(
    stream: np.ndarray,
    centres: Span,
    words: Span,
    window: int,
    excerpt: np.ndarray,
    length: int,
    copied: int,
) -> tuple[int, int]:
    """Go on with an excerpt of that `length`, which has all it needs of the first `copied` tokens.

    Every window is there whole, so the joins between them need no mark.
    """
    for group in range(centres[0], centres[1], _GROUP):
        bits = _among(stream, group, centres[1], words)
        while bits:
            centre, bits = _next(group, bits)
            start, copied = max(centre - window, copied), min(centre + window + 1, len(stream))
            for position in range(start, copied):
                excerpt[np.uint64(length)] = stream[np.uint64(position)]
                length += 1
    return length, copied


@kernel
def _index_positions(stream: np.ndarray, first: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """Word `first + i` stands at `positions[offsets[i]:offsets[i + 1]]`."""
    offsets = np.zeros(stop - first + 1, np.int64)
    for group in range(0, len(stream), _GROUP):
        bits = _among(stream, group, len(stream), (first, stop))
        while bits:
            position, bits = _next(group, bits)
            offsets[stream[position] - first + 1] += 1
    for index in range(stop - first):
        offsets[index + 1] += offsets[index]
    positions = np.empty(offsets[-1], np.uint32)
    filled = offsets.copy()
    for group in range(0, len(stream), _GROUP):
        bits = _among(stream, group, len(stream), (first, stop))
        while bits:
            position, bits = _next(group, bits)
            index = stream[position] - first
            positions[filled[index]] = position
            filled[index] += 1
    return offsets, positions


@inlined
def _among(stream: np.ndarray, start: int, stop: int, words: Span) -> int:
    """A bit for each of a group's positions that holds one of `words`. This takes no branches."""
    first, count, bits = np.uint32(words[0]), np.uint32(words[1] - words[0]), 0
    for place in range(min(_GROUP, stop - start)):
        bits |= int(np.uint32(np.uint32(stream[np.uint64(start + place)]) - first) < count) << place
    return bits


@inlined
def _next(start: int, bits: int) -> tuple[int, int]:
    """Where the lowest of `bits` stands, counting from `start`; and the other bits."""
    return start + trailing_zeros(bits), bits & (bits - 1)  # type: ignore[call-arg]


@kernel
def _count_rows(
    stream: np.ndarray,
    offsets: np.ndarray,
    positions: np.ndarray,
    weights: np.ndarray,
    vocabulary: int,
    first_word: int,
    stop_word: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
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
                context, bits = _next(64 * group, bits)
                columns[cells] = context
                values[cells] = sums[context]
                sums[context] = 0
                cells += 1
        lengths[word - first_word] = cells - row_start
    return lengths, columns[:cells].copy(), values[:cells].copy()
