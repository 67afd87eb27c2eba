"""The spare work behind a stop. Its keys name no tab, so a whole class shares each result."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live import messages
from dashboard.server.live.plan import Stop
from dashboard.server.live.scene import Scene, Subject
from engine.analysis.contrast import Contrast, Portrait, contrast
from engine.analysis.glimpse import glimpse
from engine.analysis.measurements import is_measured, neighborhoods_of, scores_of
from engine.analysis.neighborhoods import share_kept
from engine.errors import Error
from engine.evaluation.scores import score_all
from engine.evaluation.test_sets import TWINS
from engine.evaluation.twins import twins_seconds
from engine.experiments.tracks import SLIDERS, reseeded
from engine.model import Model
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.training.cache import Key
from engine.training.costs import check_memory, seconds_needed
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

_MOST_WORDS = {"tsne": 100, "umap": 100}
"""These layouts cannot stand still for a real request, so only small ones are drawn ahead."""

Result = TypeVar("Result")


def training_key(stop: Stop) -> Hashable:
    return "reseeded" if stop.is_reseeded else "portrait", stop.spot, stop.with_twins


def training(stop: Stop) -> Task | None:
    """For the stop's `Portrait`, or the share that another seed keeps. `None` if it costs more
    than is spent unasked."""
    subject, settings = stop.subject, _settings(stop)
    assert subject.corpus
    if (stop.in_use or stop.is_reseeded) and (prepared := recalling(stop)):
        return prepared
    try:
        check_memory(subject.corpus, settings, lab().job_bytes)
        seconds = seconds_needed([(subject.corpus, settings)], lab().cache)
        seconds += twins_seconds(subject.corpus, settings, lab().cache) if stop.with_twins else 0
    except Error:
        return None
    if seconds > stop.most_seconds:
        return None
    return on_model(training_key(stop), stop, partial(_measure, stop), seconds)


def recalling(stop: Stop) -> Task | None:
    """As `training`, but brisk. `None` unless all that it needs is in the cache."""
    model, test_sets = _cached_model(stop), () if stop.is_reseeded else stop.subject.test_sets
    if stop.with_twins or not (model and is_measured(model, test_sets, lab().cache)):
        return None
    return replace(on_model(training_key(stop), stop, partial(_measure, stop)), is_brisk=True)


def _measure(stop: Stop, model: Model, workers: Workers) -> Portrait | list[float | None]:
    subject, cache = stop.subject, lab().spare_cache
    assert subject.portrait
    neighborhoods = neighborhoods_of(model, workers, cache)
    if stop.is_reseeded:
        return [share_kept(subject.portrait.neighborhoods, neighborhoods)]
    scores = scores_of(model, subject.test_sets, workers, cache)
    if stop.with_twins:
        scores |= score_all(model, [TWINS], workers, cache)
    return Portrait(model.key, model.settings, model.origin, scores, neighborhoods)


def _cached_model(stop: Stop) -> Key | None:
    """The key of the stop's model, if that needs no training."""
    assert stop.subject.corpus
    *_, fit, model = stage_keys(stop.subject.corpus, _settings(stop)).values()
    return model if fit in lab().cache else None


def drawing(stop: Stop, portrait: Portrait, scene: Scene) -> Task[str]:
    """For the stop's frame as JSON, less the tab's edition."""
    asked = scene.framing
    if len(asked.words) > _MOST_WORDS.get(asked.layout, len(asked.words)):
        asked = replace(asked, words=(), adds_neighbors=False)

    def draw(model: Model, _: Workers) -> str:
        frame = messages.frame(stop.spot, glimpse(model, asked), portrait.scores, scene)
        return messages.encoded({name: part for name, part in frame.items() if name != "edition"})

    key = "frame", stop.spot, len(portrait.scores), scene.framing, scene.direction
    task = on_model(key, stop, draw)
    may_hurry = stop.in_use and asked.layout not in _MOST_WORDS
    if may_hurry and lab().queue.result_of(key) is None and _cached_model(stop):
        return replace(task, is_brisk=True)
    return task


def contrasting(compared: Sequence[Subject], score: str) -> Task[Contrast]:
    """Each of those `compared` has its portrait."""
    portraits = [each.portrait for each in compared if each.portrait]
    labels = [each.label for each in compared]
    spots, models = (
        (each.spot for each in compared),
        ((each.key, len(each.scores)) for each in portraits),
    )
    return Task(
        ("contrast", *spots, *models, *labels, score),
        lambda _: contrast(portraits, labels, score),
        owners=tuple(owner for each in compared for owner in each.owners),
    )


def comparing(compared: Sequence[Subject], score: str) -> Task[str]:
    """For a stop's comparison as JSON."""
    task = contrasting(compared, score)

    def run(workers: Workers) -> str:
        return messages.encoded(messages.comparison(compared, task.run(workers), score))

    return Task(("comparison", task.key), run, owners=task.owners, is_spare=True, is_brisk=True)


def on_model(
    key: Hashable, stop: Stop, use: Callable[[Model, Workers], Result], seconds: float = 0
) -> Task[Result]:
    subject = stop.subject

    def run(workers: Workers) -> Result:
        # Another tab may have deleted the text, of which nothing may be cached again.
        if subject.corpus is None or not subject.still_exists():
            raise Error("This corpus is no longer there.")
        pipeline = Pipeline(subject.corpus, _settings(stop), lab().spare_cache, workers)
        return use(pipeline.model(), workers)

    return Task(key, run, seconds, subject.owners, is_spare=True)


def _settings(stop: Stop) -> Settings:
    return _moved(stop.subject.settings, stop.spot.values, stop.is_reseeded)


@lru_cache(maxsize=2048)
def _moved(resting: Settings, values: tuple[float, ...], is_reseeded: bool) -> Settings:
    settings = replace(resting, **dict(zip(SLIDERS, values, strict=True)))  # type: ignore[arg-type]
    return reseeded(settings) if is_reseeded else settings
