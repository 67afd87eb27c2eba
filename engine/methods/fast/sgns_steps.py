"""From an epoch's random choices to the steps that the kernels of SGNS and CBOW take."""

from typing import Any, NamedTuple

import numpy as np

from engine.methods.fast.sgns_draws import draw_negatives, draw_windows, positions_read
from engine.methods.fast.simd import RUN, copy_run
from engine.runtime.compiled import inlined, kernel

_FINAL_RATE = 1e-4

Steps = tuple[tuple[np.ndarray, np.ndarray], np.ndarray, np.ndarray]
"""Windows, targets and rates, as the kernels take them."""


class Epoch(NamedTuple):
    """All that decides the steps of one pass over the text."""

    stream: np.ndarray
    order: np.ndarray
    weights: np.ndarray
    window_key: np.uint64
    noise: np.ndarray
    negatives: int
    noise_key: np.uint64
    reuses_noise: bool
    rate: float
    """At the start of training."""
    number: int
    epochs: int


class Draw(NamedTuple):
    """Steps in short form. Neighbouring windows share their words, and steps their negatives."""

    words: np.ndarray
    windows: np.ndarray
    """Both as from `draw_windows`."""
    contexts: np.ndarray
    """Each step's true context, then the sets of negatives, then `RUN` spare places."""
    sets: np.ndarray
    """For each step, where in `contexts` its negatives start."""
    negatives: int
    rates: np.ndarray


@kernel
def draw_steps(epoch: Epoch, start: int, stop: int) -> Draw:
    """From the `start`th position read to the `stop`th, less those with an empty window."""
    centres = positions_read(epoch.order, start, stop)
    words, windows = draw_windows(epoch.stream, centres, epoch.weights, epoch.window_key)
    rates, count = np.empty(len(centres)), np.uint64(0)
    for index in range(len(centres)):
        elapsed = (epoch.number + (start + index) / len(epoch.stream)) / epoch.epochs
        rates[count], centres[count] = epoch.rate * max(1 - elapsed, _FINAL_RATE), centres[index]
        for end in range(3):
            windows[count, end] = windows[index, end]
        count += np.uint64(windows[index, 2] > windows[index, 0] + 1)
    steps = np.int64(count)
    noise, sets = draw_negatives(
        centres[:steps], epoch.noise, epoch.negatives, epoch.noise_key, epoch.reuses_noise
    )
    contexts = np.zeros(steps + len(noise) + RUN, np.int32)
    for step in range(steps):
        contexts[step] = words[windows[step, 1]]
        sets[step] += steps
    for slot in range(len(noise)):
        contexts[steps + slot] = noise[slot]
    return Draw(words, windows[:steps], contexts, sets, epoch.negatives, rates[:steps])


@kernel
def count_uses(draw: Draw) -> tuple[np.ndarray, np.ndarray]:
    """How many steps use each of `draw.words`, and each of `draw.contexts`."""
    words, contexts = np.zeros(len(draw.words), np.int32), np.zeros(len(draw.contexts), np.int32)
    for step in range(len(draw.sets)):  # Notes where each range starts and stops, to sum up below.
        first, centre, stop = _window(draw, step)
        words[first] += 1
        words[centre] -= 1
        words[centre + 1] += 1
        words[stop] -= 1
        contexts[step] = 1
        contexts[draw.sets[step]] += 1
        contexts[draw.sets[step] + draw.negatives] -= 1
    for uses in (words, contexts[len(draw.sets) :]):
        running = 0
        for place in range(len(uses)):
            running += uses[place]
            uses[place] = running
    return words, contexts


@kernel
def spell_out(draw: Draw) -> Steps:
    """Runs of one length are copied, and the next overwrites the excess: exact loops mispredict."""
    steps, width = len(draw.sets), draw.negatives + 1
    offsets, pairs = np.zeros(steps + 1, np.int64), 0
    for step in range(steps):
        first, _, stop = _window(draw, step)
        pairs += stop - first - 1
        offsets[step + 1] = pairs
    members = np.empty(pairs + RUN, np.int32)
    targets = np.empty(steps * width + RUN, np.int32)
    for step in range(steps):
        first, centre, stop = _window(draw, step)
        for done in range(0, max(centre - first, 1), RUN):
            copy_run(members, offsets[step] + done, draw.words, first + done)
        for done in range(0, stop - centre, RUN):
            copy_run(members, offsets[step] + centre - first + done, draw.words, centre + 1 + done)
    for step in range(steps):
        targets[np.uint64(step * width)] = draw.contexts[step]
        for done in range(0, draw.negatives, RUN):
            copy_run(targets, step * width + 1 + done, draw.contexts, draw.sets[step] + done)
    windows = offsets, members[:pairs]
    return windows, targets[: steps * width].reshape(steps, width), draw.rates


@inlined
def _window(draw: Draw, step: int) -> tuple[Any, Any, Any]:
    places = draw.windows
    return np.int64(places[step, 0]), np.int64(places[step, 1]), np.int64(places[step, 2])
