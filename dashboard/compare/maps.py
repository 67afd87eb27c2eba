"""Which words the maps show, and each panel's glimpse of them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from dashboard.compare.following import is_coming
from dashboard.compare.scores import Board
from dashboard.server.jobs import Task
from dashboard.state.panels import Trained
from dashboard.state.slots import Area, Place, Slot, request, settle
from dashboard.state.sources import word_groups
from dashboard.state.visit import visit
from engine.analysis import map_words
from engine.analysis.atlas import shared_atlas
from engine.analysis.glimpse import Framing, Glimpse, glimpse, turned
from engine.analysis.map_words import MapWords
from engine.model import Model

_THEMED = 40
_AROUND = 20
_AROUND_IN_NARROW_PANELS = 12
_TSNE_SECONDS_PER_PAIR = 5e-5


@dataclass
class Maps:
    """Kept between runs. Moving a slider changes none of it, so that the tracks stay filled."""

    words: MapWords = field(default_factory=lambda: MapWords({}))
    framing: Framing | None = None
    reference: Mapping[str, np.ndarray] = field(default_factory=dict)
    edition: int = 0
    selected: tuple[str, ...] = ()
    """By the lasso."""
    asked: Hashable = None
    bases: Hashable = None


def panel_maps(board: Board) -> tuple[Maps, dict[int, Slot[Glimpse]]]:
    maps, view = visit().kept(Maps), visit().view
    ready = {state.index: state.trained for state in board.states if state.is_current}
    trained = {index: each for index, each in ready.items() if each}
    sources = [state.panel.source for state in board.states]
    asked = view.word, view.map_mode, view.map_size, view.word_list, view.projection, *sources
    bases = tuple(board.subjects[index].spot.base for index in trained)
    is_settled = not any(map(is_coming, board.states))
    if trained and view.word and (asked != maps.asked or (is_settled and bases != maps.bases)):
        maps.asked, maps.bases = asked, bases
        _frame(maps, [each.model for each in trained.values()])
    if maps.framing is None or asked != maps.asked:
        return maps, {}

    slots = {
        index: request(Place(Area.PANELS, "map", index), _glimpsing(each, maps.framing))
        for index, each in trained.items()
    }
    settle(slots.values())
    if not maps.reference and (first := next(iter(slots.values()), None)) and first.result:
        maps.reference = turned(first.result, {})
    # The first panel's map sets the direction of all the others, so they wait for it.
    is_waiting = not maps.reference and any(slot.is_working for slot in slots.values())
    return maps, {i: slot for i, slot in slots.items() if not (is_waiting and slot.result)}


def _frame(maps: Maps, models: Sequence[Model]) -> None:
    view = visit().view
    knowing = {str(n): model for n, model in enumerate(models) if model.find(view.word) >= 0}
    word = next((model.words[model.find(view.word)] for model in knowing.values()), view.word)
    is_around = view.map_mode == "around" and bool(knowing)
    atlas = shared_atlas(models, int(view.map_size)) if view.map_mode == "all" else None
    if atlas:
        maps.words = MapWords({"all words": atlas.words})
    elif is_around:
        count = _AROUND if len(models) <= 2 else _AROUND_IN_NARROW_PANELS
        maps.words = map_words.around(knowing, view.word, count)
    elif view.map_mode == "list" and view.word_list.strip():
        maps.words = map_words.listed(models, view.word_list)
    else:
        maps.words = map_words.themed(models, word_groups(), _THEMED)
    framing = Framing(word, maps.words.words, view.projection, is_around)
    if atlas:
        framing = Framing(word, (), "pca", atlas=atlas if len(atlas.words) > 1 else None)
    if not (atlas and set(atlas.words).issuperset(maps.selected)):
        maps.selected = ()
    if framing != maps.framing:
        # Following another word must not turn a map that shows the same ones.
        if not maps.framing or (maps.framing.words, maps.framing.layout) != (
            framing.words,
            framing.layout,
        ):
            maps.reference = {}
        maps.framing, maps.edition = framing, maps.edition + 1


def _glimpsing(trained: Trained, framing: Framing) -> Task[Glimpse]:
    return Task(
        ("glimpse", trained.key, framing),
        lambda workers: glimpse(trained.model, framing, workers.progress),
        seconds=_TSNE_SECONDS_PER_PAIR * len(framing.words) ** 2 * (framing.layout == "tsne"),
        owners=trained.owners,
        lane="umap" if framing.layout == "umap" else None,
    )
