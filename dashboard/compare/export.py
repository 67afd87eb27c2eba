"""Taking a panel's model away: as a file, as a saved run, or as the code that trains it again."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

import sample_corpora
from dashboard.state.panels import PanelState
from dashboard.state.sources import item_of, title_of
from dashboard.state.visit import visit
from dashboard.ui.text import notice, small
from engine.analysis.comparison import describe
from engine.analysis.map_words import listed
from engine.errors import Error
from engine.formats.catalogue import FORMATS, refusal
from engine.formats.reproduce import command_line, python_lines
from engine.formats.saving import export_bytes
from engine.model import Model
from engine.text.options import ReadingOptions

_EXTENTS = ("All", "Most frequent", "On the map", "My list")


def show(state: PanelState, map_words: Sequence[str]) -> None:
    if not (state.is_current and state.trained):
        notice("There is nothing to export until this panel has finished training.")
        return
    model = state.trained.model
    download, save, reproduce = st.tabs(["Download", "Save here", "Reproduce"])
    with download:
        _download(model, state.letter, map_words)
    with save:
        _save(model, state)
    with reproduce:
        _reproduce(model, state.panel.source)


def _download(model: Model, letter: str, map_words: Sequence[str]) -> None:
    names = list(FORMATS)
    name = st.selectbox(
        "Format",
        names,
        names.index("mtx" if model.is_sparse else "word2vec"),
        format_func=lambda name: FORMATS[name].title,
        key=f"format-{letter}-{model.is_sparse}",
    )
    words = _chosen_words(model, letter, map_words)
    count = len(model.words if words is None else words)
    reason = refusal(model, name, count) if count else "Choose at least one word that is known."
    if reason:
        notice(reason, "warning")
    st.download_button(
        f"Download {count:,} {'word' if count == 1 else 'words'}",
        lambda: export_bytes(model, name, words),
        FORMATS[name].file_name,
        "application/octet-stream",
        key=f"download-{letter}",
        on_click="ignore",
        type="primary",
        disabled=bool(reason),
    )
    st.caption("To load it in Python:")
    st.code(FORMATS[name].snippet(sparse=model.is_sparse), "python")


def _chosen_words(model: Model, letter: str, map_words: Sequence[str]) -> list[str] | None:
    extent = st.segmented_control(
        "Words", _EXTENTS, default="All", required=True, key=f"extent-{letter}"
    )
    if extent == "All":
        return None
    if extent == "Most frequent":
        return model.words[: st.number_input("How many", 1, value=1000, key=f"top-{letter}")]
    if extent == "On the map":
        return [model.words[row] for row in map(model.find, map_words) if row >= 0]
    chosen = listed([model], st.text_area("Words", key=f"list-{letter}"), most=None)
    small(chosen.note or "")
    return list(chosen.words)


def _save(model: Model, state: PanelState) -> None:
    if state.panel.is_read_only:
        small("These vectors are already saved. The Data page lists them.")
        return
    st.caption("A saved run outlasts a restart and needs no corpus. Find it on the Data page.")
    suggestion = f"{title_of(state.panel.source)}: {describe(state.panel.settings)}"
    name = st.text_input("Name", placeholder=suggestion, key=f"name-{state.letter}")
    if st.button("Save run", key=f"save-{state.letter}", type="primary"):
        try:
            item, is_new = visit().workspace.add_run(model, name or suggestion)
        except Error as error:
            notice(str(error), "warning")
        else:
            again = f"This run is already saved, as “{item.name}”. Rename it on the Data page."
            notice(f"Saved as “{item.name}”." if is_new else again)


def _reproduce(model: Model, source: str) -> None:
    if model.settings is None or model.origin is None:
        small("These vectors were trained elsewhere, so how they were made is not known.")
        return
    sources, hint = _named_sources(model.origin.name, source)
    reading = model.reading or ReadingOptions()
    if hint:
        small(hint)
    st.code(command_line(sources, reading, model.settings), "bash", wrap_lines=True)
    st.code(python_lines(sources, reading, model.settings), "python")
    if model.settings.hogwild:
        st.caption("With lock-free threads, each run gives slightly different vectors.")


def _named_sources(corpus_name: str, source: str) -> tuple[list[str | PurePath], str | None]:
    """What to pass as the corpus on the user's own machine, and what they must know about it."""
    samples = {sample.title: name for name, sample in sample_corpora.CORPORA.items()}
    if source in sample_corpora.CORPORA:
        return [source], None
    item = item_of(source)
    if item.kind == "run":
        if corpus_name in samples:
            return [samples[corpus_name]], None
        return [PurePath("CORPUS")], f"Put the path of “{corpus_name}” in place of CORPUS."
    if len(item.paths) == 1:
        return [PurePath(item.path.name)], "Run it in the folder that holds your file."
    return [PurePath("FOLDER")], "In place of FOLDER, put a folder that holds just your files."
