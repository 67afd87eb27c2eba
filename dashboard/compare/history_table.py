"""The runs seen so far, any of which can go back into a panel."""

from datetime import timedelta, timezone

import streamlit as st

from dashboard.compare.scores import Board
from dashboard.state import actions, history
from dashboard.state.sources import title_of
from dashboard.state.view import LETTERS
from dashboard.ui.widgets import table
from engine.analysis.comparison import describe


def record(board: Board) -> None:
    for state in board.states:
        if state.is_current and board.is_complete:
            scores = board.scores[state.index]
            values = {
                board.titles[name]: value
                for name in board.headlines
                if name in scores and (value := scores[name].value) is not None
            }
            history.record(state.panel, values)


def show(board: Board) -> None:
    if not (entries := history.entries()):
        st.caption("Each model that a panel shows is listed here.")
        return
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    titles = {source: title_of(source) for source in {entry.panel.source for entry in entries}}
    names = list(dict.fromkeys(name for entry in entries for name in entry.scores))
    rows = [
        [
            len(entries) - place,
            entry.time.astimezone(zone).strftime("%d %b %H:%M"),
            titles[entry.panel.source],
            "saved vectors" if entry.panel.is_read_only else describe(entry.panel.settings),
            *(entry.scores.get(name) for name in names),
        ]
        for place, entry in enumerate(entries)
    ]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        labels = {
            entry.panel: f"{row[0]}. {row[2]}: {row[3]}"
            for entry, row in zip(entries, rows, strict=True)
        }
        panel = st.selectbox(
            "Run", list(labels), format_func=labels.__getitem__, label_visibility="collapsed"
        )
        for index in range(min(len(board.states) + 1, len(LETTERS))):
            st.button(
                f"Put in {LETTERS[index]}" if index < len(board.states) else "As a new panel",
                key=f"restore-{index}",
                on_click=actions.put_panel,
                args=(index, panel),
            )
        with st.popover("Clear", type="tertiary"):
            st.caption("Saved runs stay. This list cannot be brought back.")
            st.button("Clear the history", on_click=history.clear, type="primary")
    columns = ["Run", "When", "Corpus", "Settings", *(f"{name} score" for name in names)]
    formats = dict.fromkeys(columns[4:], "%.3f")
    table("history", columns, rows, formats, in_view=9)
