"""How near each kernel comes to what one core can compute, and to what it can fetch.

python -m benchmarks.limits [CORPUS] [--min-count N]

The arithmetic limit is BLAS's rate on large float32 matrices. The memory limit is the time of a
loop that only reads what the kernel reads, in the same order.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any
from unittest.mock import patch

import click
import numpy as np

import engine
from benchmarks.measuring import hardware, print_table, seconds, timed
from engine.methods.fast import counting, glove_kernels, sgns_kernels, svd
from engine.methods.fast.simd import LANES, parts, prefetch, prefetch_row
from engine.runtime.compiled import kernel
from engine.runtime.threads import working
from engine.text.corpus import Corpus

_AHEAD = 16
_DIM = engine.Settings().dim


@kernel
def _read_rows(matrix: np.ndarray, ids: np.ndarray) -> float:
    """One number from each cache line."""
    numbers, width, sums = matrix.reshape(-1).view(np.int32), np.uint64(matrix.shape[1]), 0
    if width == LANES:
        for word in ids:
            sums += numbers[np.uint64(word) * np.uint64(LANES)]
        return sums
    for index in range(len(ids)):
        prefetch_row(matrix, ids[min(index + _AHEAD, len(ids) - 1)])
        for line in range(parts(matrix)):
            sums += numbers[np.uint64(ids[index]) * width + np.uint64(line * LANES)]
    return sums


@kernel
def _read_windows(stream: np.ndarray, positions: np.ndarray, window: int) -> int:
    sums = 0
    for index in range(len(positions)):
        soon = np.int64(positions[min(index + _AHEAD, len(positions) - 1)])
        prefetch(stream, soon - window)
        prefetch(stream, soon + window)
        centre = np.int64(positions[index])
        sums += stream[max(centre - window, 0)] + stream[min(centre + window, len(stream) - 1)]
    return sums


@dataclass(frozen=True)
class Subject:
    title: str
    method: str
    module: ModuleType
    name: str
    operations: Callable[..., float]
    """The multiplications and additions that the mathematics needs, for one call's arguments."""
    read: Callable[..., object]


def _read_steps(words: Any, contexts: Any, windows: Any, targets: Any, *_: Any) -> None:
    _read_rows(words, windows[1])
    _read_rows(contexts, targets.ravel())


def _read_buckets(words: Any, contexts: Any, cells: Any, buckets: Any, *_: Any) -> None:
    for ours, theirs, first, stop in buckets:
        _read_rows(words[0][ours], cells[0][first:stop, 0])
        _read_rows(contexts[0][theirs], cells[0][first:stop, 1])


_SUBJECTS = (
    Subject(
        "Counting", "ppmi", counting, "_count_rows",
        lambda _, at, __, weights, ___, first, stop: 2 * len(weights) * (at[stop] - at[first]),
        lambda stream, at, positions, weights, _, first, stop:
            _read_windows(stream, positions[at[first] : at[stop]], len(weights))),
    Subject(
        "SVD's sparse product", "svd", svd, "multiply_rows",
        lambda at, _, __, block, ___, first, stop: 2 * block.shape[1] * int(at[stop] - at[first]),
        lambda at, columns, _, block, __, first, stop:
            _read_rows(block, columns[at[first] : at[stop]])),
    Subject(
        "SGNS", "sgns", sgns_kernels, "skip_gram",
        lambda _, __, windows, targets, *___: 6 * _DIM * targets.shape[1] * len(windows[1]),
        _read_steps),
    Subject(
        "CBOW", "cbow", sgns_kernels, "cbow",
        lambda _, __, windows, targets, *___: _DIM * (6 * targets.size + 2 * len(windows[1])),
        _read_steps),
    Subject(
        "GloVe", "glove", glove_kernels, "train_buckets",
        lambda _, __, ___, buckets, *____: 10 * _DIM * np.diff(buckets[:, 2:]).sum(),
        _read_buckets),
)  # fmt: skip


def _watched(subject: Subject, train: Callable[[], object], is_read: bool) -> tuple[float, float]:
    """The seconds and operations of all the kernel's calls, or the seconds of reading instead."""
    real, spent, operations = getattr(subject.module, subject.name), 0.0, 0.0

    def call(*arguments: Any) -> Any:
        nonlocal spent, operations
        start = time.perf_counter()
        result = (subject.read if is_read else real)(*arguments)
        spent += time.perf_counter() - start
        operations += subject.operations(*arguments)
        return real(*arguments) if is_read else result

    with patch.object(subject.module, subject.name, call):
        train()
    return spent, operations


def _rows(corpus: Corpus, min_count: int, peak: float) -> Iterator[tuple[str, ...]]:
    small = engine.load_corpus("sotu-late")
    for subject in _SUBJECTS:
        settings = engine.Settings(method=subject.method, min_count=min_count)
        _watched(subject, partial(engine.train, small, settings), is_read=True)  # Compiles.
        train = partial(engine.train, corpus, settings, threads=1)
        start = time.perf_counter()
        spent, operations = _watched(subject, train, is_read=False)
        whole = time.perf_counter() - start
        reading, _ = _watched(subject, train, is_read=True)
        shares = spent / whole, operations / spent / peak, reading / spent
        yield subject.title, seconds(spent), *(f"{share:.0%}" for share in shares)


@click.command(help=__doc__)
@click.argument("corpus", default="wordnet")
@click.option("--min-count", default=5)
def main(corpus: str, min_count: int) -> None:
    square = np.ones((2048, 2048), np.float32)
    with working(1):
        peak = 2 * len(square) ** 3 / timed(lambda: square @ square)[0]
    print(f"{hardware()}. One core multiplies matrices at {peak / 1e9:.0f} GFLOP/s.")
    header = "Kernel", "One thread", "Of the training", "Of the arithmetic limit", "Of the memory's"
    print_table(header, _rows(engine.load_corpus(corpus), min_count, peak))


if __name__ == "__main__":
    main()
