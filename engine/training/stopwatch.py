"""Timing the stages of a model, so that later estimates fit this machine."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from time import perf_counter

from numba.core.event import install_timer

from engine.runtime.folders import cache_folder
from engine.runtime.threads import usable_cores
from engine.settings import METHODS, Settings, with_method
from engine.text.corpus import Corpus
from engine.training import timings
from engine.training.cache import Arrays, Cache
from engine.training.costs import seconds_at_fixed_rates, workload

SHORTEST_SECONDS = 0.1
"""Less work than this is mostly overhead, which says nothing about the rates."""
_LONGEST_LOADING_SECONDS = 1

Compute = Callable[[], Arrays]


@dataclass(eq=False)
class _Lap:
    """One stage being computed."""

    threads: int
    started: float = field(default_factory=lambda: perf_counter())
    inputs: dict[str, float] = field(default_factory=dict)
    """The seconds that went into fetching or computing earlier stages."""
    in_numba: float = 0
    """Those spent on compiling kernels or loading them."""
    inputs_in_numba: float = 0
    is_crowded: bool = False


_lock = threading.Lock()
_running: dict["Stopwatch", list[_Lap]] = {}


class Stopwatch:
    """Records each stage that is computed to the end, with the cores to itself."""

    def __init__(self, corpus: Corpus, settings: Settings, cache: Cache, threads: int) -> None:
        self._corpus, self._settings, self._cache = corpus, settings, cache
        self._threads = min(threads, usable_cores())

    @contextmanager
    def timing(self, stage: str, compute: Compute) -> Iterator[Compute]:
        """Gives `compute` back, with a clock that runs from its call to the end of the block."""
        if not (self._cache.is_timed and self._cache.folder == cache_folder()):
            yield compute
            return
        entered, laps = perf_counter(), []

        def timed() -> Arrays:
            laps.append(running.enter_context(self._lap()))
            return compute()

        with ExitStack() as running:
            yield timed
        for lap in laps:
            self._record(stage, lap)
        for later in _running.get(self, [])[-1:]:
            later.inputs[stage] = later.inputs.get(stage, 0) + perf_counter() - entered
            later.inputs_in_numba += sum(lap.in_numba for lap in laps)

    @contextmanager
    def _lap(self) -> Iterator[_Lap]:
        lap = _Lap(self._threads)

        def note_numba(seconds: float) -> None:
            lap.in_numba += seconds

        with _lock:
            _running.setdefault(self, []).append(lap)
            if sum(laps[0].threads for laps in _running.values()) > usable_cores():
                for laps in _running.values():
                    laps[-1].is_crowded = True
        try:
            with install_timer("numba:compiler_lock", note_numba):
                yield lap
        finally:
            with _lock:
                _running[self].pop()
                if not _running[self]:
                    del _running[self]

    def _record(self, stage: str, lap: _Lap) -> None:
        in_numba = lap.in_numba - lap.inputs_in_numba
        seconds = perf_counter() - lap.started - sum(lap.inputs.values()) - in_numba
        # Loading kernels is quick, and simply taken off. Compiling them also slows other threads.
        if lap.is_crowded or in_numba > max(seconds, _LONGEST_LOADING_SECONDS):
            return
        # A lesson may ask a model for the counts, though its method has no use for them.
        settings = with_method(self._settings, stage if stage in METHODS else "ppmi")
        fixed = seconds_at_fixed_rates(workload(self._corpus, settings, self._threads), settings)
        stages = list(fixed)
        # An earlier stage that is never stored was computed as part of this one.
        own = takewhile(lambda name: name not in lap.inputs, stages[stages.index(stage) :: -1])
        if (expected := sum(fixed[name] for name in own)) >= SHORTEST_SECONDS:
            timings.record(stage, seconds / expected)
