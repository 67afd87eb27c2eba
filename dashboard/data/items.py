"""Buttons that every kind of saved item and download has."""

from functools import partial

import streamlit as st

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.items import delete_item, rename_item
from dashboard.state.slots import Area, Place, need
from dashboard.state.visit import visit
from dashboard.ui.refusals import attempt
from dashboard.ui.status import status
from dashboard.ui.text import plain, small
from dashboard.ui.widgets import text_field
from engine.runtime.downloads import fetch
from engine.runtime.limits import show_size
from engine.workspace import Item, Problem
from sample_corpora import Download

_GOES_WITH_IT = {
    "corpus": "What was trained on it goes too, and leaves the history. Runs that you saved stay.",
    "test_set": "Its scores leave the history too. Runs that you saved stay.",
    "run": "It leaves the history too. Its corpus stays.",
}


def delete_button(item: Item | Problem) -> None:
    item_id = item.id or ""
    size = show_size(visit().workspace.bytes_of(item_id))
    popover = st.popover("Delete", icon=":material/delete:", key=f"delete-{item_id}")
    with popover.container(width=320, gap="xsmall"):
        also = _GOES_WITH_IT[item.kind] if isinstance(item, Item) else ""
        plain(f"This frees {size}, and cannot be undone. {also}")
        st.button(
            "Delete for good",
            key=f"confirm-{item_id}",
            type="primary",
            on_click=attempt(partial(delete_item, item_id)),
        )


def rename_button(item: Item) -> None:
    with st.popover("Rename", icon=":material/edit:", key=f"rename-{item.id}"):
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
    )
