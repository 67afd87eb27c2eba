"""What the parts of the page share: a task for each panel, and a frame to show its result in."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from html import escape
from typing import Any, TypeVar

import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.panels import PanelState, Trained
from dashboard.state.slots import Area, Place, Slot, need, request, settle, slot_at
from dashboard.state.visit import visit
from dashboard.ui.panel_headings import heading
from dashboard.ui.status import watch
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import table
from dashboard.ui.window import panel_columns
from dashboard.words.choices import models_of
from engine.analysis.neighbors import Unknown, first_unknown
from engine.errors import Error
from engine.model import Model
from engine.runtime.threads import Workers

Result = TypeVar("Result")


def about_words(
    trained: Trained,
    key: Hashable,
    words: Sequence[str],
    run: Callable[[Workers], Result],
    seconds: float = 0,
) -> Task[Result | Unknown]:
    """A task whose result is `run`'s, or else the first of `words` that the model lacks."""
    return Task(
        (key, trained.key, *words),
        lambda workers: first_unknown(trained.model, words) or run(workers),
        seconds,
        trained.owners,
    )


def ask_each(
    name: str,
    states: Sequence[PanelState],
    task: Callable[[PanelState, Trained], Task[Any] | None],
    on_demand: bool = False,
    area: Area = Area.WORDS,
) -> list[Slot[Any]]:
    """A slot for each panel. `task` may refuse with an error."""
    slots = []
    for state in states:
        slot = slot_at(Place(area, name, state.index))
        try:
            if wanted := state.trained and task(state, state.trained):
                request(slot.place, wanted, on_demand)
            else:
                slot.refuse(None)
        except Error as error:
            slot.refuse(str(error))
        slots.append(slot)
    settle(slots)
    return slots


def ask_all(
    name: str, states: Sequence[PanelState], key: Hashable, run: Callable[[list[Model]], Result]
) -> Slot[Result]:
    """A slot for quick work on the panels' models together. It needs no progress bar."""
    slot: Slot[Result] = slot_at(Place(Area.WORDS, name))
    if models := models_of(states):
        panels = [(state.panel.source, state.trained and state.trained.key) for state in states]
        task = Task((name, key, *panels), lambda _: run(models), 0, owners(states))
        watch(need(slot.place, task))
    else:
        slot.refuse(None)
    return slot


def owners(states: Sequence[PanelState]) -> tuple[str, ...]:
    """Of the panels and the visitor's test sets: whatever a task might read."""
    panels = (owner for state in states if state.trained for owner in state.trained.owners)
    return (*panels, *(item.id for item in visit().workspace.items("test_set")))


def frames(states: Sequence[PanelState]) -> Iterator[PanelState]:
    """Each panel in turn, with its frame open for whatever the caller draws."""
    for state, column in zip(states, panel_columns(len(states)), strict=True):
        with column.container(border=True, key=f"panel-{state.letter}", gap="xsmall"):
            heading(state)
            yield state


def figures(*cells: tuple[str, str]) -> None:
    """A row of large numbers, each under its title."""
    parts = (
        f'<div title="{escape(value)}"><div class="lab-text lab-small">{escape(name)}</div>'
        f'<div class="lab-line"><b>{escape(value)}</b></div></div>'
        for name, value in cells
    )
    st.html(f'<div class="lab-scores lab-figures">{"".join(parts)}</div>')


def show_unknown(unknown: Unknown, state: PanelState, replace: Callable[[str], None]) -> None:
    remedy = ""
    if unknown.is_rare:
        remedy = " To keep it, lower the minimum count or raise the largest vocabulary on Compare."
    notice(f"“{unknown.word}” is {unknown.reason}.{remedy}")
    if rows := unknown.suggestions:
        small("Click a word to take it instead:")
        table(
            f"spellings-{state.letter}",
            ["Word", "Seen"],
            rows,
            {"Seen": "%,d"},
            on_pick=lambda row: replace(rows[row][0]),
        )


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
