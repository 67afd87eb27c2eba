"""A model on its way: as it was at moments of its training, or with its first few dimensions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from engine.methods.fast.pausing import Pause
from engine.methods.lookup import trainer
from engine.methods.postprocess import normalized
from engine.model import Model
from engine.runtime.threads import Span, Workers, spans
from engine.settings import METHODS, Settings
from engine.training.pipeline import Pipeline

SNAPSHOT_BYTES = 280_000_000
"""For all of one training's."""

_FEWEST, _MOST = 11, 31
_CROWDING = 2.5
"""Snapshot i of n falls at (i / n) to this power, so half of them fall in the first fifth."""
_ONE_BY_ONE = 100
_FURTHER_STOPS = 20
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Course:
    """The stops on the way to a model. The last is the model itself."""

    stops: tuple[float, ...]
    """Epochs done, or dimensions."""
    is_training: bool
    words: int
    """So many of the most frequent are kept: all, unless they would not fit `SNAPSHOT_BYTES`."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    loss: float | None
    """The mean for a pair since the stop before; for SVD, the share of the matrix left out."""
    vectors: np.ndarray | None = None
    """Before normalisation. Without them, they are the finished model's first `dimensions`."""
    dimensions: int = 0


def has_course(settings: Settings) -> bool:
    method = settings.method
    return "spectrum" in METHODS[method].reads or hasattr(trainer(method), "training")


def course_of(model: Model) -> Course:
    assert model.settings and has_course(model.settings)
    words, dim = model.vectors.shape
    if "spectrum" in METHODS[model.settings.method].reads:
        further = np.linspace(min(dim, _ONE_BY_ONE), dim, _FURTHER_STOPS + 1).round().astype(int)
        return Course(tuple(sorted({*range(1, further[0]), *further.tolist()})), False, words)
    count = min(max(SNAPSHOT_BYTES // (4 * words * dim), _FEWEST), _MOST)
    epochs = model.settings.value("epochs") * np.linspace(0, 1, count) ** _CROWDING
    return Course(tuple(epochs.tolist()), True, min(words, SNAPSHOT_BYTES // (4 * count * dim)))


def snapshots(pipeline: Pipeline, course: Course, workers: Workers) -> Iterator[Snapshot]:
    """One for each stop. For a method that learns by steps, this trains it again."""
    settings = pipeline.settings
    source = pipeline.source(settings.method)
    if not course.is_training:
        strengths = pipeline.fit().singular_values
        assert strengths is not None
        kept = (
            np.square(strengths, dtype=float).cumsum() / np.square(source.data, dtype=float).sum()
        )
        for stop in map(int, course.stops):
            yield Snapshot(max(0, 1 - float(kept[stop - 1])), dimensions=stop)
        return
    method: Any = trainer(settings.method)
    moments = [stop / course.stops[-1] for stop in course.stops[1:]]
    loss, pairs = 0.0, 0
    for pause in method.training(source, settings, workers, moments):
        vectors = np.empty((course.words, settings.dim), np.float32)
        copy = partial(_copy_rows, pause, settings.add_context, vectors)
        workers.share(copy, spans(course.words, _ROWS_AT_ONCE))
        mean = (pause.loss - loss) / (pause.pairs - pairs) if pause.pairs > pairs else None
        loss, pairs = pause.loss, pause.pairs
        yield Snapshot(mean, vectors)


def _copy_rows(pause: Pause, add_context: bool, vectors: np.ndarray, span: Span) -> None:
    own = np.s_[pause.rows[slice(*span)], : vectors.shape[1]]
    vectors[slice(*span)] = (
        pause.words[own] + pause.contexts[own] if add_context else pause.words[own]
    )


def model_at(snapshot: Snapshot, finished: Model) -> Model:
    settings = finished.settings
    assert settings and finished.frequencies is not None
    if snapshot.vectors is not None:
        vectors = normalized(snapshot.vectors, settings.normalize)
    else:
        # p, w+c and column normalisation work column by column, so only rows need scaling again.
        vectors = finished.vectors[:, : snapshot.dimensions]
        if settings.normalize in ("row", "both") and vectors.shape != finished.vectors.shape:
            vectors = normalized(vectors, "row")
    return Model(
        words=finished.words[: vectors.shape[0]],
        vectors=vectors,
        settings=replace(settings, dim=vectors.shape[1]),
        frequencies=finished.frequencies[: vectors.shape[0]],
        reading=finished.reading,
        origin=finished.origin,
        corpus=finished.corpus,
    )
