"""Training that pauses at chosen moments, so that it can be watched.

A pause only cuts a run of steps in two. The steps and their order stay, and so do the bits.
"""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.methods.fit import Fit
from engine.runtime.threads import Span


class Pause(NamedTuple):
    """The arrays are the trainer's own, and change as soon as it goes on."""

    words: np.ndarray
    contexts: np.ndarray
    rows: np.ndarray
    """Where each word stands in them."""
    loss: float = 0
    """Summed over the `pairs` that were measured since the start."""
    pairs: int = 0


Training = Generator[Pause, None, Fit]
"""It pauses before the first step, and then at each moment: a share of all training above 0."""


def finish(training: Training) -> Fit:
    try:
        while True:
            next(training)
    except StopIteration as end:
        return end.value


def stretches(
    steps: int,
    lap: int,
    laps: int,
    moments: Sequence[float],
    nearest_break: Callable[[int], int] = int,
) -> list[tuple[Span, int]]:
    """The `steps` of one of training's equal laps, in runs, each with the pauses that follow it."""
    within = (moment * laps - lap for moment in moments)
    wanted = (max(1, round(share * steps)) for share in within if 0 < share <= 1)
    pauses = Counter(map(nearest_break, wanted))
    return [((start, end), pauses[end]) for start, end in pairwise(sorted({0, *pauses, steps}))]
