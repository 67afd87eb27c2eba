"""The spare work behind a stop. Its keys name no tab, so a whole class shares each result."""

import dataclasses
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live.plan import Stop
from dashboard.server.live.scene import Subject
from engine.analysis.contrast import Contrast, Portrait, contrast
from engine.analysis.glimpse import Framing, Glimpse, glimpse
from engine.analysis.neighborhoods import sample_neighborhoods, share_kept
from engine.errors import Error
from engine.evaluation.scores import score_all
from engine.evaluation.test_sets import TWINS
from engine.evaluation.twins import twins_seconds
from engine.experiments.tracks import SLIDERS, reseeded
from engine.model import Model
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.training.costs import check_memory, seconds_needed
from engine.training.pipeline import Pipeline

_MOST_WORDS = {"tsne": 100, "umap": 100}
"""These layouts cannot stand still for a real request, so only small ones are drawn ahead."""

Result = TypeVar("Result")


def training_key(stop: Stop) -> Hashable:
    return "reseeded" if stop.is_reseeded else "portrait", stop.spot, stop.with_twins


def training(stop: Stop) -> Task | None:
    """For the stop's `Portrait`, or the share that another seed keeps. `None` if it costs more
    than is spent unasked."""
    subject, settings = stop.subject, _settings(stop)
    assert subject.corpus and subject.portrait
    try:
        check_memory(subject.corpus, settings, lab().job_bytes)
        seconds = seconds_needed([(subject.corpus, settings)], lab().cache)
        seconds += twins_seconds(subject.corpus, settings, lab().cache) if stop.with_twins else 0
    except Error:
        return None
    resting = subject.portrait.neighborhoods

    def portray(model: Model, workers: Workers) -> Portrait:
        scores = score_all(model, subject.test_sets, workers, lab().spare_cache)
        return Portrait(
            model.key, model.settings, model.origin, scores, sample_neighborhoods(model)
        )

    def measure(model: Model, workers: Workers) -> Portrait | list[float | None]:
        if stop.is_reseeded:
            return [share_kept(resting, sample_neighborhoods(model))]
        if not stop.with_twins:
            return portray(model, workers)
        earlier = lab().queue.result_of(training_key(stop._replace(with_twins=False)))
        portrait = earlier or portray(model, workers)
        twins = score_all(model, [TWINS], workers, lab().spare_cache)
        return dataclasses.replace(portrait, scores={**portrait.scores, **twins})

    if seconds > stop.most_seconds:
        return None
    return on_model(training_key(stop), stop, measure, seconds)


def glimpsing(stop: Stop, framing: Framing) -> Task[Glimpse]:
    if len(framing.words) > _MOST_WORDS.get(framing.layout, len(framing.words)):
        framing = dataclasses.replace(framing, words=(), adds_neighbors=False)
    return on_model(
        ("stop's glimpse", stop.spot, framing), stop, lambda model, _: glimpse(model, framing)
    )


def contrasting(compared: Sequence[Subject], score: str, is_spare: bool = True) -> Task[Contrast]:
    """Each of those `compared` has its portrait."""
    portraits = [each.portrait for each in compared if each.portrait]
    labels = [each.label for each in compared]
    spots, models = (
        (each.spot for each in compared),
        ((each.key, len(each.scores)) for each in portraits),
    )
    return Task(
        ("contrast", *spots, *models, *labels, score, is_spare),
        lambda _: contrast(portraits, labels, score),
        owners=tuple(owner for each in compared for owner in each.owners),
        is_spare=is_spare,
    )


def on_model(
    key: Hashable, stop: Stop, use: Callable[[Model, Workers], Result], seconds: float = 0
) -> Task[Result]:
    subject, settings = stop.subject, _settings(stop)

    def run(workers: Workers) -> Result:
        # Another tab may have deleted the text, of which nothing may be cached again.
        if subject.corpus is None or not subject.still_exists():
            raise Error("This corpus is no longer there.")
        return use(Pipeline(subject.corpus, settings, lab().spare_cache, workers).model(), workers)

    return Task(key, run, seconds, subject.owners, is_spare=True)


def _settings(stop: Stop) -> Settings:
    values = dict(zip(SLIDERS, stop.spot.values, strict=True))
    settings = dataclasses.replace(stop.subject.settings, **values)  # type: ignore[arg-type]
    return reseeded(settings) if stop.is_reseeded else settings
