"""The model behind each panel, and its scores. Every page gets its models here."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from dashboard.server.backstage import train_ahead
from dashboard.server.jobs import QUICK_SECONDS, Task
from dashboard.server.lab import lab
from dashboard.state import sources
from dashboard.state.slots import Area, Place, Slot, drop_slots, request, settle, slot_at
from dashboard.state.view import LETTERS, Panel
from dashboard.state.visit import visit
from engine.analysis.measurements import scores_of
from engine.errors import Error
from engine.evaluation.scores import Score, outcomes_key
from engine.evaluation.test_sets import AnalogySet, TestSet
from engine.model import Model
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.suggestions import suggested_values
from engine.training.cache import Cache
from engine.training.costs import check_memory, seconds_needed
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

_ANALOGY_SECONDS_PER_NUMBER = 5e-8


@dataclass(frozen=True, eq=False)
class Trained:
    """A model with its similarity scores, which are quick. Analogies follow in another task."""

    source: str
    model: Model
    test_sets: tuple[TestSet, ...]
    similarities: dict[str, Score]

    @property
    def owners(self) -> tuple[str, ...]:
        """For `Task.owners` of whatever is computed from this model."""
        return (item_id,) if (item_id := Panel(self.source).item_id) else ()

    @property
    def cache(self) -> Cache | None:
        return _cache_for(self.source)

    @property
    def key(self) -> tuple[object, ...]:
        """For `Task.key` of whatever is computed from this model. Unlike the model's own key, it
        never matches another person's upload of the same text, with its other file names."""
        return self.source, self.model.key


@dataclass(frozen=True, eq=False)
class PanelState:
    index: int
    panel: Panel
    slot: Slot[Any]
    """The step that the panel is at, reading or training, for its progress or its error."""
    trained: Trained | None
    """The latest model, which may be out of date."""
    is_current: bool

    @property
    def letter(self) -> str:
        return LETTERS[self.index]


def panel_states() -> list[PanelState]:
    """Start whatever training the view's panels need, and say where each stands."""
    count = len(visit().view.panels)
    drop_slots(lambda slot: slot.place.panel is not None and slot.place.panel >= count)
    steps = [_advance(index) for index in range(count)]
    models: list[Slot[Trained]] = [slot_at(_place(index, "model")) for index in range(count)]
    settle(models)
    states = []
    for index, (step, model) in enumerate(zip(steps, models, strict=True)):
        panel = visit().view.panels[index]
        # What was deleted, or is someone else's, must not linger as an out-of-date result.
        trained = model.last if model.last and _still_exists(model.last.source) else None
        states.append(PanelState(index, panel, step, trained, model.result is not None))
    return states


def current_corpus() -> Slot[Corpus]:
    """The view's corpus, for a page that trains no panel. Its panels still get its suggestions."""
    view = visit().view
    slot = sources.corpus_slot(view.corpus)
    for index, panel in enumerate(view.panels):
        if slot.result and panel.source == view.corpus:
            _read(index)
    return slot


def analogy_slot(state: PanelState) -> Slot[dict[str, Score]]:
    """The analogy scores of `state.trained`. Call `settle` to wait a moment for them."""
    place = _place(state.index, "analogies")
    if (trained := state.trained) is None:
        slot_at(place).refuse(None)
        return slot_at(place)
    sets = [test_set for test_set in trained.test_sets if isinstance(test_set, AnalogySet)]
    numbers = trained.model.vectors.size * (3 if trained.model.is_sparse else 1)
    key, cache = ("analogies", trained.key, *sets), trained.cache
    if lab().queue.result_of(key) is not None or (
        cache and all(outcomes_key(trained.model, test_set) in cache for test_set in sets)
    ):
        numbers = 0
    task = Task(
        key,
        lambda workers: scores_of(trained.model, sets, workers, cache),
        seconds=min(numbers * _ANALOGY_SECONDS_PER_NUMBER, 10),  # Never worth a start button.
        owners=sources.owners_of(trained.source),
    )
    return request(place, task)


def with_suggestions(settings: Settings, corpus: Corpus) -> Settings:
    """`settings`, with the corpus's suggestion for each that is still at its default."""
    defaults = vars(Settings())
    advice = suggested_values(corpus).items()
    return dataclasses.replace(
        settings, **{n: value for n, value in advice if getattr(settings, n) == defaults[n]}
    )


def corpus_of(index: int) -> Corpus | None:
    """The panel's corpus, if it has one and it has been read."""
    return slot_at(_place(index, "corpus")).result


def _place(index: int, step: Literal["corpus", "model", "analogies"]) -> Place:
    return Place(Area.PANELS, step, index)


def _read(index: int) -> Slot[Corpus]:
    panel = visit().view.panels[index]
    slot = sources.corpus_slot(panel.source, _place(index, "corpus"))
    if slot.result and (panel.awaits_suggestions or panel.chosen is None):
        panel = panel.suited_to(suggested_values(slot.result))
        visit().view = visit().view.with_panel(index, panel)
    return slot


def _advance(index: int) -> Slot[Any]:
    panel, place = visit().view.panels[index], _place(index, "model")
    try:
        if panel.is_read_only:
            slot_at(_place(index, "corpus")).refuse(None)
            return request(place, _opening(panel.source))
        reading = _read(index)
        if (corpus := reading.result) is None:
            slot_at(place).refuse(None)
            return reading
        return request(place, _training(visit().view.panels[index], corpus))
    except Error as error:
        slot_at(place).refuse(str(error))
        return slot_at(place)


def _training(panel: Panel, corpus: Corpus) -> Task[Trained]:
    test_sets = sources.test_sets_for(panel.source)
    recipe = stage_keys(corpus, panel.settings)["model"]
    key = ("model", panel.source, corpus.name, recipe, *test_sets)
    seconds = 0.0
    if not lab().queue.has(key):
        check_memory(corpus, panel.settings, lab().job_bytes)
        seconds = seconds_needed([(corpus, panel.settings)], lab().cache)

    def train(workers: Workers) -> Trained:
        if seconds > QUICK_SECONDS and lab().is_crowded and (folder := lab().cache.folder):
            train_ahead(corpus, panel.settings, test_sets, folder, workers.progress)
        model = Pipeline(corpus, panel.settings, lab().cache, workers).model()
        # Every tab holds a few models, and the raw matrices would make each three times as large.
        return _scored(panel.source, dataclasses.replace(model, fit=None), test_sets, workers)

    return Task(key, train, seconds, sources.owners_of(panel.source))


def _opening(source: str) -> Task[Trained]:
    item, workspace = sources.item_of(source), visit().workspace
    test_sets = sources.test_sets_for(source)

    def load(workers: Workers) -> Trained:
        workers.progress("Opening", 0)
        return _scored(source, workspace.load_run(item.id), test_sets, workers)

    owners = sources.owners_of(source)
    return Task(("model", source, *test_sets), load, min(item.size / 2e8, 10), owners)


def _scored(source: str, model: Model, test_sets: Sequence[TestSet], workers: Workers) -> Trained:
    similarity_sets = [test_set for test_set in test_sets if not isinstance(test_set, AnalogySet)]
    _ = model.key  # Hashing imported vectors takes a while, and belongs here, not in a page.
    scores = scores_of(model, similarity_sets, workers, _cache_for(source))
    return Trained(source, model, tuple(test_sets), scores)


def _cache_for(source: str) -> Cache | None:
    """Nothing is cached from saved vectors, so deleting them leaves nothing behind."""
    return None if Panel(source).is_read_only else lab().cache


def _still_exists(source: str) -> bool:
    try:
        return Panel(source).item_id is None or bool(sources.item_of(source))
    except Error:
        return False
