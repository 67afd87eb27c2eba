"""Buttons that every kind of saved item and download has."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.items import delete_item, rename_item
from dashboard.state.slots import Area, Place, need
from dashboard.state.visit import visit
from dashboard.ui.refusals import attempt
from dashboard.ui.status import status
from dashboard.ui.text import plain, small
from dashboard.ui.widgets import text_field
from dashboard.ui.window import is_phone
from engine.runtime.downloads import fetch
from engine.runtime.limits import show_size
from engine.workspace import Item, Problem
from sample_corpora import Download

_GOES_WITH_IT = {
    "corpus": "What was trained on it goes too, and leaves the history. Runs that you saved stay.",
    "test_set": "Its scores leave the history too. Runs that you saved stay.",
    "run": "It leaves the history too.",
}


def size_of(item_id: str) -> str:
    return show_size(visit().workspace.bytes_of(item_id))


def heading_row(text: str) -> DeltaGenerator:
    """`text`, and a place for buttons beside it. On a phone they go below it, all together."""
    row = st.container(horizontal=not is_phone(), vertical_alignment="center", gap="xsmall")
    with row:
        plain(text)
    return row.container(horizontal=True, gap="xsmall", width="content")


def delete_button(item: Item | Problem) -> None:
    item_id = item.id or ""
    popover = st.popover("Delete", icon=_icon("delete"), key=f"delete-{item_id}")
    with popover.container(width=320, gap="xsmall"):
        also = _GOES_WITH_IT[item.kind] if isinstance(item, Item) else ""
        plain(f"This frees {size_of(item_id)}, and cannot be undone. {also}")
        st.button(
            "Delete for good",
            key=f"confirm-{item_id}",
            type="primary",
            on_click=attempt(partial(delete_item, item_id)),
        )


def rename_button(item: Item) -> None:
    with st.popover("Rename", icon=_icon("edit"), key=f"rename-{item.id}"):
        text_field("New name", f"name-{item.id}", item.name, partial(rename_item, item), width=280)


def fetch_button(title: str, download: Download) -> None:
    """Fetch one of the samples that are not installed. Only a press of the button goes online."""
    if lab().is_classroom:
        small(f"{title} is not here. A classroom's server fetches nothing; ask your teacher.")
        return
    task = Task(
        ("download", download), lambda workers: fetch(download, workers.progress), lane="download"
    )
    status(
        need(Place(Area.DATA, f"download {title}"), task, on_demand=True),
        f"Download {title} ({show_size(download.size)})",
        retry=True,
        quiet=True,
    )


def _icon(name: str) -> str | None:
    """A phone has room for a row of four buttons only without their icons."""
    return None if is_phone() else f":material/{name}:"
