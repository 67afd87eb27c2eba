"""Showing a result while the next is on its way, so that the page is neither blank nor wrong.

Whatever follows a mark of being out of date, within the same container, is dimmed.
"""

from html import escape
from typing import Any, TypeVar

import streamlit as st

from dashboard.state.slots import Slot
from dashboard.ui.status import status
from dashboard.ui.text import small

Result = TypeVar("Result")

UNFILTERED = (
    "Nothing is filtered out. Real text holds obscenities and slurs, and an innocent word may have "
    "them as neighbours, so try a word before you show it to a class."
)

_OUT_OF_DATE = "Out of date. "


def on_show(slot: Slot[Result]) -> Result | None:
    """The result, or the one before for as long as another is expected."""
    return slot.last if slot.is_working or slot.awaits_start else slot.result


def is_stale(slot: Slot[Any]) -> bool:
    return slot.result is None and on_show(slot) is not None


def latest(slot: Slot[Result], verb: str = "Train") -> Result | None:
    """Show the slot's progress or problem, and return what there is to show below that."""
    progress(slot, verb, is_stale(slot))
    return on_show(slot)


def progress(slot: Slot[Any], verb: str, stale: bool) -> None:
    with _mark(f"progress {slot.place}", stale):
        status(slot, verb, _OUT_OF_DATE * stale)
        if stale and not (slot.is_working or slot.awaits_start):
            small(_OUT_OF_DATE)


def mark_stale(name: str, stale: bool, reason: str = "") -> None:
    """For a result whose progress is shown elsewhere. `name` is unique on the page."""
    with _mark(name, stale):
        if stale:
            small(_OUT_OF_DATE + reason)


def answer(text: str) -> None:
    """What a view has found, in plain words. It stands above the evidence."""
    st.html(f'<div class="lab-text lab-answer">{escape(text)}</div>')


def _mark(name: str, stale: bool) -> Any:
    # There even when empty, so that a progress bar does not make the charts below it draw anew.
    return st.container(key=f"mark-{'stale' if stale else 'fresh'}-{name}", gap="xxsmall")
