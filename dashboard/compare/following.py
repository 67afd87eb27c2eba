"""The word to follow and the score to draw, where the reader has not chosen them.

They are measured on the first two panels, and then go into the link like any other choice.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from dashboard.compare.scores import Board
from dashboard.server.jobs import LONG_SECONDS, Task
from dashboard.state.actions import current_question
from dashboard.state.panels import PanelState, panel_states
from dashboard.state.slots import Area, Place, need
from dashboard.state.sources import word_groups
from dashboard.state.visit import visit
from dashboard.ui.status import watch
from engine.analysis.examples import typical_words
from engine.analysis.measurements import plainest_word_of
from engine.analysis.plainest import plainest_score
from engine.experiments.questions import QUESTIONS


@dataclass
class _Suggested:
    word: str = ""
    score: str = ""
    sources: frozenset[str] = frozenset()


def measured_panels() -> list[PanelState]:
    """The panels' states, once a question has been fitted to the corpus and has found its word."""
    suggested, sources = visit().kept(_Suggested), frozenset(p.source for p in visit().view.panels)
    if visit().view.word == suggested.word and not sources & suggested.sources:
        _fill(word="")  # It was chosen for another corpus, and not by the reader.
    if suggested.score and not sources & suggested.sources:
        _fill(score="" if visit().view.score == suggested.score else visit().view.score)
        suggested.score = ""
    states = panel_states()
    while not visit().view.word and _eased(states):
        states = panel_states()
    if not visit().view.word and (word := _plainest(states)):
        suggested.word, suggested.sources = word, sources
        _fill(word=word)
    return states


def suggest_score(board: Board) -> bool:
    """Returns whether that changed the view."""
    if visit().view.score or board.contrast is None or not board.headlines:
        return False
    if board.has_twins:  # They lead as it is. In the link, they would be trained on any corpus.
        return False
    suggested = visit().kept(_Suggested)
    suggested.score = plainest_score(board.contrast.differences[0], board.headlines)
    suggested.sources = frozenset(state.panel.source for state in board.states)
    _fill(score=suggested.score)
    return True


def is_coming(state: PanelState) -> bool:
    """Whether the panel's model is worth waiting for."""
    task = state.slot.task
    return state.slot.is_working and task is not None and task.seconds <= LONG_SECONDS


def _eased(states: Sequence[PanelState]) -> bool:
    """Move a question's last panel to a milder value, if its own leaves words without vectors."""
    name, last = current_question(), states[-1]
    # Only a question opens on rings with no word. A link keeps the values that it names.
    if name is None or visit().view.projection != "rings":
        return False
    slider, milder = QUESTIONS[name].slider, QUESTIONS[name].milder
    if slider and (
        last.slot.error or (last.is_current and last.trained and last.trained.model.notes)
    ):
        for value in (v for v in milder if v < last.panel.settings.value(slider)):
            visit().view = visit().view.with_panel(
                last.index, last.panel.choosing(**{slider: value})
            )
            return True
    return False


def _plainest(states: Sequence[PanelState]) -> str | None:
    ready = [state.trained for state in states if state.is_current and state.trained]
    if not ready or any(map(is_coming, states[:2])):
        return None
    first, second = ready[0], ready[:2][-1]
    if first.model.key == second.model.key:
        return typical_words([first.model], word_groups())[0]
    cache = first.cache if first.source == second.source else None
    task = Task(
        ("plainest word", first.key, second.key, *first.test_sets),
        partial(plainest_word_of, first.model, second.model, first.test_sets, cache=cache),
        owners=(*first.owners, *second.owners),
    )
    slot = need(Place(Area.PANELS, "plainest word"), task)
    watch(slot)
    return slot.result


def _fill(**fields: str) -> None:
    """Unlike a change by the reader, this leaves the page's messages standing."""
    visit().view = dataclasses.replace(visit().view, **fields)  # type: ignore[arg-type]
