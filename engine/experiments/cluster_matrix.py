"""One model's matrix on a cluster, each block of its rows with one worker.

A block is counted from an excerpt of the text, which stays on this machine's disk. So a block that
is lost with its worker is simply made again, by another. Rows are independent in every step, which
is why the results have the bits of local ones.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from engine.errors import Error
from engine.experiments.cluster import OUT_OF_MEMORY, Cluster, Lost
from engine.experiments.cluster_tasks import wanted_work
from engine.methods.fast import svd
from engine.methods.fast.blocks import Rows, row_sums, rows_of, stacked
from engine.methods.fast.counting import STAGE, Excerpts, count_rows
from engine.methods.fast.ppmi import weighed
from engine.methods.fast.simd import padded_zeros
from engine.methods.ppmi import context_distribution
from engine.runtime.progress import Progress
from engine.runtime.threads import Span, Workers, spans

_BLOCKS_PER_WORKER = 4
_COLUMNS_AT_ONCE = 64
_MOST_LOSSES = 3


@dataclass(frozen=True, eq=False)
class _Block:
    """What a worker holds: rows of the counts, or the same rows of PPMI and of its transpose."""

    words: Span
    rows: sparse.csr_array
    transposed_rows: sparse.csr_array | None = None


_Task = Callable[[_Block, Workers], Any]


class SpreadMatrix:
    """The counts, until `weigh` turns them into PPMI. Then it has the `Products` that SVD needs."""

    def __init__(
        self,
        cluster: Cluster,
        stream: np.ndarray,
        vocabulary: int,
        weights: np.ndarray,
        progress: Progress,
    ) -> None:
        self.size = vocabulary
        self._cluster, self._weights, self._progress = cluster, weights, progress
        fewest = _BLOCKS_PER_WORKER * len(cluster.workers(progress))
        self._excerpts = Excerpts(stream, vocabulary, len(weights), fewest)
        self._held: dict[Span, tuple[str, Any]] = {}
        self._weighing: _Task | None = None
        self._losses: Counter[Span] = Counter()

    def close(self) -> None:
        """Free the workers' memory."""
        while self._held:
            self._held.popitem()[1][1].release()

    def gathered(self) -> sparse.csr_array:
        """The whole matrix, on this machine."""
        blocks = self._excerpts.blocks
        return stacked((self._ask(_rows, [words])[0] for words in blocks), self.size)

    def totals(self) -> np.ndarray:
        return np.concatenate(self._ask(_totals))

    def weigh(self, totals: np.ndarray, alpha: float, shift: float) -> None:
        self._weighing = partial(_weighed, totals, context_distribution(totals, alpha), shift)
        for words, (worker, counts) in self._held.items():
            self._held[words] = worker, self._submit_weighing(worker, counts)

    def cells(self) -> int:
        return sum(self._ask(_cells))

    def times(self, block: np.ndarray, is_transposed: bool = False) -> np.ndarray:
        result = padded_zeros(*block.shape)
        for columns in (slice(*span) for span in spans(block.shape[1], _COLUMNS_AT_ONCE)):
            parts = self._ask(partial(_product, block[:, columns].copy(), is_transposed))
            result[:, columns] = np.vstack(parts)
        return result

    def join_islands(self, leaders: np.ndarray) -> None:
        for words in self._excerpts.blocks:
            [leaders[:]] = self._ask(partial(_joined, leaders), [words])

    def _ask(self, task: _Task, blocks: Sequence[Span] = ()) -> list[Any]:
        """What `task` gives for each of `blocks`, or of all, whichever workers die meanwhile."""
        blocks = blocks or self._excerpts.blocks
        answers: dict[Span, Any] = {}
        while waiting := [words for words in blocks if words not in answers]:
            self._count_missing()
            by_worker = defaultdict(list)
            for words in filter(self._held.__contains__, waiting):
                by_worker[self._held[words][0]].append(words)
            asked = {
                worker: self._cluster.submit(
                    "rows", partial(_each, task), *(self._held[w][1] for w in its), worker=worker
                )
                for worker, its in by_worker.items()
            }
            for worker, future in asked.items():
                try:
                    answered = self._cluster.result(future, self._progress, worker)
                    answers.update(zip(by_worker[worker], answered, strict=True))
                except Lost:
                    self._forget(w for w, (holder, _) in self._held.items() if holder == worker)
        return [answers[words] for words in blocks]

    def _count_missing(self) -> None:
        """Each worker is sent its next excerpt only when it has counted the last."""
        counting: dict[str, Span] = {}
        for number, words in enumerate(self._excerpts.blocks):
            if words in self._held:
                continue
            self._progress(STAGE, number / len(self._excerpts.blocks))
            excerpt, threads = self._excerpts.of(words), self._cluster.workers(self._progress)
            shares = Counter(worker for worker, _ in self._held.values())
            worker = min(threads, key=lambda each: (shares[each] + 1) / threads[each])
            try:
                if last := self._held.get(counting.get(worker, words)):
                    self._cluster.wait(last[1], self._progress, worker)
                sent = self._cluster.send(excerpt, worker)
            except Lost:
                self._forget([words, *(w for w, (one, _) in self._held.items() if one == worker)])
                continue
            task = partial(_counted, words, self.size, self._weights)
            block = self._cluster.submit("counts", task, sent, worker=worker)
            self._held[words] = worker, self._submit_weighing(worker, block)
            counting[worker] = words

    def _submit_weighing(self, worker: str, counts: Any) -> Any:
        if self._weighing is None:
            return counts
        return self._cluster.submit("ppmi", partial(_only, self._weighing), counts, worker=worker)

    def _forget(self, lost: Iterable[Span]) -> None:
        for words in list(lost):
            self._held.pop(words, None)
            self._losses[words] += 1
            if self._losses[words] > _MOST_LOSSES:
                raise Error(OUT_OF_MEMORY)


# The rest runs on the workers.


def _each(task: _Task, *blocks: _Block) -> list[Any]:
    with wanted_work() as workers:
        return [task(block, workers) for block in blocks]


def _only(task: _Task, block: _Block) -> Any:
    return _each(task, block)[0]


def _counted(words: Span, vocabulary: int, weights: np.ndarray, excerpt: np.ndarray) -> _Block:
    with wanted_work() as workers:
        rows = count_rows(excerpt, words, vocabulary, weights, workers)
        return _Block(words, stacked(rows, vocabulary))


def _weighed(
    totals: np.ndarray, shares: np.ndarray, shift: float, counts: _Block, workers: Workers
) -> _Block:
    """The counts are symmetric, so their rows give the transpose's too."""
    own = slice(*counts.words)
    return _Block(
        counts.words,
        weighed(counts.rows, totals[own], shares, shift, workers),
        weighed(counts.rows, shares[own], totals, shift, workers),
    )


def _product(columns: np.ndarray, is_transposed: bool, block: _Block, workers: Workers) -> Any:
    aligned = padded_zeros(*columns.shape)
    aligned[:] = columns
    return svd.product(block.transposed_rows if is_transposed else block.rows, aligned, workers)


def _joined(leaders: np.ndarray, block: _Block, workers: Workers) -> np.ndarray:
    leaders = leaders.copy()
    svd.join_rows(block.rows, block.words[0], leaders)
    return leaders


def _rows(block: _Block, workers: Workers) -> Rows:
    return rows_of(block.rows)


def _totals(block: _Block, workers: Workers) -> np.ndarray:
    return row_sums(block.rows)


def _cells(block: _Block, workers: Workers) -> int:
    return int(block.rows.nnz)
