"""Saved runs, and vectors that were trained elsewhere."""

from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.data.adding import AddForm
from dashboard.data.items import delete_button, heading_row, rename_button, size_of
from dashboard.server.jobs import QUICK_SECONDS, Task
from dashboard.server.lab import lab
from dashboard.state import actions
from dashboard.state.slots import Area, Place, drop_slots, request, slot_at
from dashboard.state.view import RUN, Panel
from dashboard.state.visit import visit
from dashboard.ui.downloads import download_button
from dashboard.ui.status import status
from dashboard.ui.text import notice, small
from dashboard.ui.window import is_phone
from engine.analysis.comparison import describe
from engine.errors import Error
from engine.formats.loading import load_bytes
from engine.formats.reproduce import other_version
from engine.runtime.threads import Workers
from engine.workspace import Item
from engine.workspace.names import safe_stem

_FORM = AddForm("add-vectors")
_SLOT = Place(Area.DATA, "import")


def show() -> None:
    left, right = st.columns([1, 2.4], gap="medium")
    with left:
        with st.form(_FORM.name):
            st.file_uploader("Open a run file, or vectors from elsewhere", key=_FORM.key())
            _FORM.submit_button(_start_import)
            st.caption(
                "An .embedlab run, word2vec text or binary, GloVe text, fastText's .vec, or "
                "anything that Export makes. It can then stand in a panel, read-only."
            )
        _show_import()
    with right:
        items = visit().workspace.items("run")
        for item in reversed(items):
            _card(item)
        if not items:
            notice("Nothing is saved yet. On Compare, open a panel's Export and choose Save here.")


def _show_import() -> None:
    slot = slot_at(_SLOT)
    slot.catch_up()
    if slot.error:
        _FORM.tell(slot.error)
    if slot.is_working:
        status(slot)
    else:
        drop_slots(lambda each: each is slot)  # Its task holds the whole upload.
    _FORM.show_refusal()


def _start_import(files: list[UploadedFile]) -> None:
    if not files:
        raise Error("There is nothing to add yet. Choose a file first.")
    (file,) = files
    workspace, most_bytes = visit().workspace, int(lab().job_bytes / 3)

    def keep(workers: Workers) -> Item:
        workers.progress("Reading the vectors", 0)
        model = load_bytes(file.name, file.getvalue(), most_bytes)
        workers.progress("Saving", 0.8)
        item, is_new = workspace.add_run(model, PurePath(file.name).stem or "Vectors")
        if not is_new:
            raise Error(f"You had already added {file.name}, as “{item.name}”.")
        return item

    lane = "reading" if file.size < 2e7 else "long reading"
    request(_SLOT, Task(("import", file.file_id), keep, QUICK_SECONDS, lane=lane))


def _card(item: Item) -> None:
    run = item.run
    assert run is not None
    made = "Trained elsewhere"
    if run.settings and run.origin:
        made = f"{describe(run.settings)}, on {run.origin.name}"
        if other := other_version(run.settings, run.method_version):
            made += f", by {other}"
    shape = "sparse" if run.is_sparse else f"{run.dimensions:,} dimensions"
    with st.container(border=True, gap="xxsmall", key=f"run-{item.id}"):
        with heading_row(item.name):
            st.button(
                "Open",
                key=f"open-{item.id}",
                type="primary",
                help="Show it in a panel on Compare.",
                on_click=actions.open_beside,
                args=(Panel(RUN + item.id),),
            )
            download_button(
                "Download",
                f"download-{item.id}",
                f"{safe_stem(item.name)}.embedlab",
                partial(visit().workspace.content, item.id),
                icon=None if is_phone() else ":material/download:",
            )
            rename_button(item)
            delete_button(item)
        small(
            f"{made}. {run.word_count:,} words, {shape}; {size_of(item.id)}; saved "
            f"{item.created:%d %b %Y}. {' '.join(run.notes)}"
        )
