"""Buttons that every kind of saved item and download has."""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.deleting import delete_item
from dashboard.state.slots import Area, Place, need
from dashboard.state.visit import visit
from dashboard.ui.status import status
from dashboard.ui.text import small
from dashboard.ui.widgets import attempt, bound
from engine.runtime.downloads import fetch
from engine.runtime.limits import show_size
from engine.workspace import Item
from sample_corpora import Download


def take_uploads(key: str) -> list[UploadedFile]:
    """The files in an uploader, which Streamlit would otherwise hold until the tab is closed."""
    chosen = st.session_state[key]
    listed = chosen if isinstance(chosen, list) else [chosen]
    files = [file for file in listed if isinstance(file, UploadedFile)]
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return files


def delete_button(item_id: str) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{item_id}"):
        st.caption("This also removes everything computed from it, and cannot be undone.")
        st.button(
            "Delete for good",
            key=f"confirm-{item_id}",
            type="primary",
            on_click=attempt(lambda: delete_item(item_id)),
        )


def rename_button(item: Item) -> None:
    def rename(name: str) -> None:
        visit().workspace.rename(item.id, name)

    with st.popover("Rename", icon=":material/edit:", key=f"rename-{item.id}"):
        st.text_input("New name", item.name, **bound(f"name-{item.id}", item.name, rename))


def download_button(title: str, download: Download) -> None:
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
