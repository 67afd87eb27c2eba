"""Progress, Cancel and start buttons for slots, and the loop that keeps them fresh."""

import time
from dataclasses import dataclass, field
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.server.lab import lab
from dashboard.state.slots import Slot, forget_presses
from dashboard.state.visit import visit
from dashboard.ui.text import line, notice
from engine.training.costs import duration

_TICK_SECONDS = 0.3
_TICK_SECONDS_IN_A_CROWD = 1.0
_SECONDS_BETWEEN_PARTS = 1.0
_SECONDS_TO_JUDGE = 2  # Before this, the time left would be a wild guess.


@dataclass
class _Watched:
    """The slots that this run of the page waits for, each with the place of its bar."""

    bars: list[tuple[Slot[Any], DeltaGenerator | None, str]] = field(default_factory=list)
    parts: int = 0
    drawn_at: float | None = None


def start_watching() -> None:
    visit().keep(_Watched())


def status(
    slot: Slot[Any], verb: str = "Run", prefix: str = "", retry: bool = False, quiet: bool = False
) -> bool:
    """Show the slot's error, progress or start button. Returns whether it has a result instead."""
    key = slot.place
    if slot.error:
        notice(slot.error, "warning")
        if slot.job is not None and retry:
            st.button("Try again", key=f"retry {key}", on_click=slot.press_start, size="small")
    elif slot.is_working:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            watch(slot, st.container().empty(), prefix)
            st.button("Cancel", key=f"cancel {key}", on_click=slot.cancel, size="small")
    elif slot.awaits_start and slot.task:
        estimate = f" (about {duration(slot.task.seconds)})" if slot.task.seconds else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                verb + estimate,
                key=f"start {key}",
                on_click=slot.press_start,
                type="secondary" if quiet else "primary",
                size="small",
            )
            if text := prefix + ("Cancelled." if slot.is_cancelled else ""):
                line(text)
    return slot.result is not None


def watch(slot: Slot[Any], place: DeltaGenerator | None = None, prefix: str = "") -> None:
    """Draw the page again when `slot` has news; until then show its progress in `place`."""
    if slot.is_working:
        watched = visit().kept(_Watched)
        watched.bars.append((slot, place, prefix))
        watched.parts += len(slot.parts)


def follow_work() -> None:
    """Call last. If the page waits for anything, keep its bars moving and redraw it on news.

    The waiting happens in a fragment that the browser starts once this run has ended, since only
    then does Streamlit clear away what the page no longer shows.
    """
    watched = visit().kept(_Watched)
    if watched.bars:
        with st.container(key="hidden"):
            st.fragment(_follow, run_every=_tick())(watched)
    else:
        forget_presses()


def _tick() -> float:
    return _TICK_SECONDS_IN_A_CROWD if lab().is_crowded else _TICK_SECONDS


def _follow(watched: _Watched) -> None:
    slots = [slot for slot, _, _ in watched.bars]
    drawn: dict[int, str] = {}
    while True:
        st.session_state.get("visit")  # This is where a user's next action interrupts the loop.
        for number, (slot, place, prefix) in enumerate(watched.bars):
            if place is not None and (bar := _bar(slot, prefix)) != drawn.get(number):
                drawn[number] = bar
                place.html(bar)
        if watched.drawn_at is None:  # Still within the run of the whole page.
            watched.drawn_at = time.monotonic()
            return
        has_ended = lab().queue.wait(lambda: any(map(_has_ended, slots)), _tick())
        has_parts = sum(len(slot.parts) for slot in slots) > watched.parts
        is_due = time.monotonic() - watched.drawn_at > _SECONDS_BETWEEN_PARTS
        if has_ended or (has_parts and is_due):
            st.rerun()


def _has_ended(slot: Slot[Any]) -> bool:
    """A run that asks for a slot twice may have taken the news itself, after watching it."""
    return slot.has_news or not slot.is_working


def _bar(slot: Slot[Any], prefix: str) -> str:
    job = slot.job
    text, fraction = (job.stage, min(max(job.fraction, 0), 1)) if job else ("", 0)
    if job and (ahead := lab().queue.ahead_of(job)):
        text = f"In the queue, {ahead} ahead of you"
    elif job and fraction and (spent := time.monotonic() - job.stage_started) > _SECONDS_TO_JUDGE:
        text += f", about {duration(spent * (1 - fraction) / fraction)} left"
    return (
        f'<div class="lab-line lab-small">{escape(prefix + text)}</div>'
        f'<div class="lab-bar" role="progressbar" aria-valuenow="{fraction * 100:.0f}">'
        f'<div style="width:{fraction:.0%}"></div></div>'
    )
