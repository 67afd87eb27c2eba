"""The hot loops of skip-gram and CBOW with negative sampling.

They take the step of `sgns.update` for a batch of the window's words (the inputs) and a block of
targets at once, all from the values before the step. No product then waits for another's update,
which is what makes it fast.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.methods.fast.simd import (
    clamp,
    padded_zeros,
    parts,
    prefetch_row,
    registers,
    row,
    splat,
    totals,
)
from engine.runtime.compiled import inlined, kernel

BLOCK = 6
"""Targets in one step: the true context and five negatives fill one block."""
BATCH = 10
"""Most inputs in one step. With many more, their summed pull on a target would overshoot."""

_WORDS_AHEAD = 8


class Scratch(NamedTuple):
    """One thread's working memory, a vector a row."""

    labels: np.ndarray
    used: np.ndarray
    """1 in each lane that holds a target, 0 in those that only fill up the last block."""
    errors: np.ndarray
    steps: np.ndarray
    means: np.ndarray


def new_scratch(negatives: int, dim: int) -> Scratch:
    blocks = negatives // BLOCK + 1
    labels, used = padded_zeros(blocks, BLOCK), padded_zeros(blocks, BLOCK)
    labels[0, 0] = 1
    used[:, :BLOCK] = np.arange(blocks * BLOCK).reshape(blocks, BLOCK) <= negatives
    errors, steps = padded_zeros(BATCH, BLOCK), padded_zeros(BATCH, BLOCK)
    return Scratch(labels, used, errors, steps, padded_zeros(2, dim))


@kernel
def skip_gram(
    words: np.ndarray,
    contexts: np.ndarray,
    windows: tuple[np.ndarray, np.ndarray],
    targets: np.ndarray,
    rates: np.ndarray,
    loss_every: int,
    scratch: Scratch,
) -> tuple[float, int]:
    """Train on a run of positions. Returns the loss at every `loss_every`th, and their pairs."""
    offsets, members = windows
    loss, measured = 0.0, 0
    for index in range(len(targets)):
        _prefetch_after(words, contexts, targets, index)
        for first in range(offsets[index], offsets[index + 1], BATCH):
            size = min(BATCH, offsets[index + 1] - first)
            for block in range(len(scratch.labels)):
                c = _block(contexts, targets, index, block)
                _step(words, members, first, size, c, block, rates[index], scratch)
                if index % loss_every == 0:
                    loss += _loss(scratch.errors, size)
            measured += size * (index % loss_every == 0)
    return loss, measured


@kernel
def cbow(
    words: np.ndarray,
    contexts: np.ndarray,
    windows: tuple[np.ndarray, np.ndarray],
    targets: np.ndarray,
    rates: np.ndarray,
    loss_every: int,
    scratch: Scratch,
) -> tuple[float, int]:
    """Like `skip_gram`, with the window's mean as the only input.

    As in word2vec, each word of the window then moves as far as the mean did.
    """
    offsets, members = windows
    mean, mean_before = row(scratch.means, 0), row(scratch.means, 1)
    only_the_mean = np.zeros(1, np.int32)
    loss, measured = 0.0, 0
    for index in range(len(targets)):
        _prefetch_after(words, contexts, targets, index)
        first, stop = offsets[index], offsets[index + 1]
        if first == stop:
            continue
        for part in range(parts(words)):
            added = splat(0)
            for member in range(first, stop):
                added += row(words, members[member])[part]
            mean[part] = mean_before[part] = added * splat(1 / (stop - first))
        for block in range(len(scratch.labels)):
            c = _block(contexts, targets, index, block)
            _step(scratch.means, only_the_mean, 0, 1, c, block, rates[index], scratch)
            if index % loss_every == 0:
                loss += _loss(scratch.errors, 1)
        measured += index % loss_every == 0
        for member in range(first, stop):
            w = row(words, members[member])
            for part in range(parts(words)):
                w[part] += mean[part] - mean_before[part]
    return loss, measured


@inlined
def _step(
    words: np.ndarray,
    members: np.ndarray,
    first: int,
    size: int,
    c: Any,
    block: int,
    rate: float,
    scratch: Scratch,
) -> None:
    """One step, for the inputs `members[first:first + size]` and the targets `c`."""
    labels, used, errors, steps, _ = scratch
    for i in range(size):
        w = row(words, members[np.uint64(first + i)])
        products = registers()
        for part in range(parts(words)):
            for j in range(BLOCK):
                products[j] += w[part] * c[j][part]
        row(errors, i)[0] = totals(products)

    for i in range(size):
        error = (row(labels, block)[0] - _sigmoid(row(errors, i)[0])) * row(used, block)[0]
        row(errors, i)[0] = error
        row(steps, i)[0] = splat(rate) * error

    for part in range(parts(words)):
        c_before, c_change = registers(), registers()
        for j in range(BLOCK):
            c_before[j] = c[j][part]
        for i in range(size):
            w = row(words, members[np.uint64(first + i)])
            w_before = w_after = w[part]
            for j in range(BLOCK):
                g = splat(steps[i, j])
                w_after += g * c_before[j]
                c_change[j] += g * w_before
            w[part] = w_after
        for j in range(BLOCK):
            c[j][part] += c_change[j]


@inlined
def _sigmoid(score: Any) -> Any:
    """σ(x) = (1 + tanh(x / 2)) / 2, by a Padé fraction: within 1e-5 up to ±8, and flat beyond."""
    x = clamp(score, splat(-8), splat(8)) * splat(0.5)
    s = x * x
    above = x * (splat(135135) + s * (splat(17325) + s * (splat(378) + s)))
    below = splat(135135) + s * (splat(62370) + s * (splat(3150) + s * splat(28)))
    return splat(0.5) + splat(0.5) * above / below


@inlined
def _loss(errors: np.ndarray, size: int) -> float:
    """Minus the log of the probability given to the right labels, which is 1 - |error| each."""
    probability = 1.0
    for i in range(size):
        for j in range(BLOCK):
            probability *= 1 - abs(errors[i, j])
    return -np.log(probability)


@inlined
def _block(contexts: np.ndarray, targets: np.ndarray, index: int, block: int) -> Any:
    return (
        row(contexts, targets[index, BLOCK * block]),
        row(contexts, targets[index, BLOCK * block + 1]),
        row(contexts, targets[index, BLOCK * block + 2]),
        row(contexts, targets[index, BLOCK * block + 3]),
        row(contexts, targets[index, BLOCK * block + 4]),
        row(contexts, targets[index, BLOCK * block + 5]),
    )


@inlined
def _prefetch_after(
    words: np.ndarray, contexts: np.ndarray, targets: np.ndarray, index: int
) -> None:
    """Fetch the next position's targets, and a word that is about to enter the window."""
    last = len(targets) - 1
    for slot in range(targets.shape[1]):
        prefetch_row(contexts, targets[min(index + 1, last), slot])
    prefetch_row(words, targets[min(index + _WORDS_AHEAD, last), 0])
