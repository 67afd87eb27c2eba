"""Taking a study away: its table, the aligned vectors, and the command that repeats it."""

import dataclasses
from pathlib import PurePath

import streamlit as st

from dashboard.change.setup import Done
from dashboard.state.addresses import base_of
from dashboard.state.sources import item_of, sample_of
from dashboard.ui.downloads import download_button
from dashboard.ui.text import notice, small
from engine.analysis.change.study import COLUMNS
from engine.formats.bundles import bundle_bytes
from engine.formats.reproduce import command_line
from engine.formats.tables import csv_bytes


def button(done: Done | None) -> None:
    popover = st.popover(
        "Export", icon=":material/download:", key="change-export", on_change="rerun"
    )
    if popover.open:
        with popover.container(width=520, gap="xsmall"):
            if done:
                _downloads(done)
                _command(done)
            else:
                notice("There is nothing to export until the slices have been compared.")


def _downloads(done: Done) -> None:
    found = done.change

    def table() -> bytes:
        return csv_bytes(COLUMNS, found.csv_rows())

    def vectors() -> bytes:
        return bundle_bytes(found.models_by_label)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        download_button("Table", "change-table", "change.csv", table, type="primary", width=140)
        small("A row for each word and each two successive slices, as CSV.")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        download_button("Aligned vectors", "change-vectors", "aligned.zip", vectors, width=140)
        small("A ZIP with a file for each slice, all in one space.")


def _command(done: Done) -> None:
    slicing, reading = done.change.slicing, done.change.slicing.corpus.options
    flags = {"by": slicing.field}
    if slicing.is_ordered:
        flags["breaks"] = ",".join(done.plan.breaks)
    else:
        where = {**dict(reading.where), slicing.field: tuple(slicing.labels)}
        reading = dataclasses.replace(reading, where=tuple(where.items()))
    source: str | PurePath = base_of(done.source)
    hint = "The same table from the command line"
    if not sample_of(done.source):
        item = item_of(done.source)
        source = PurePath(item.path.name if len(item.paths) == 1 else "FOLDER")
        hint += ", in the folder with your file" if len(item.paths) == 1 else ", with your FOLDER"
    if not slicing.is_ordered and slicing.labels != sorted(slicing.labels, key=str.casefold):
        hint += ", except that it takes groups in alphabetical order"
    small(f"{hint}:")
    line = command_line(
        [source], reading, done.change.settings, "change", **flags, out="change.csv"
    )
    st.code(line, "bash", wrap_lines=True)
