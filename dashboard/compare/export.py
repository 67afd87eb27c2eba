"""Taking a panel's model away: as a file, as a saved run, or as the code that trains it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

import streamlit as st

from dashboard.compare import twins
from dashboard.state.addresses import Address, base_of
from dashboard.state.panels import PanelState, Trained, analogy_slot
from dashboard.state.sources import item_of, sample_behind, sample_of, title_of
from dashboard.state.visit import visit
from dashboard.ui.downloads import download_button
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, segments, select, text_field
from engine.analysis.comparison import describe
from engine.analysis.map_words import listed
from engine.errors import Error
from engine.formats.catalogue import FORMATS, refusal
from engine.formats.methods_paragraph import methods_paragraph
from engine.formats.reproduce import command_line, python_lines, version_warning
from engine.formats.saving import export_bytes
from engine.model import Model, Origin
from engine.settings import SPECS, changed
from engine.text.conditions import RANGE, whole_name
from engine.text.options import ReadingOptions
from engine.workspace.names import safe_stem

_EXTENTS = {"all": "All", "top": "Most frequent", "map": "On the map", "list": "My list"}
_LONGEST_STEM = 100


@dataclass
class _Asked:
    """It outlasts the popover, and serves every panel: people export the same words from each."""

    dense_format: str = "word2vec"
    sparse_format: str = "mtx"
    extent: str = "all"
    count: int = 1000
    text: str = ""


def show(state: PanelState, map_words: Sequence[str]) -> None:
    if not (state.is_current and state.trained):
        notice("There is nothing to export until this panel has finished training.")
        return
    model = state.trained.model
    download, save, reproduce, cite = st.tabs(["Download", "Save here", "Reproduce", "Methods"])
    with download:
        _download(model, state, map_words)
    with save:
        _save(model, state)
    with reproduce:
        _reproduce(model, state.panel.source)
    with cite:
        _methods(state.trained, state)


def selection_button(state: PanelState, words: Sequence[str]) -> None:
    """Downloads the panel's vectors of `words`, in the format that was last chosen."""
    if not (state.is_current and state.trained):
        return
    model = state.trained.model
    name = getattr(visit().kept(_Asked), _kind(model))
    download_button(
        f"Vectors of {state.letter}",
        f"selected-vectors-{state.letter}",
        f"selection-{_file_name(state, name)}",
        lambda: export_bytes(model, name, _known(model, words)),
        icon=":material/download:",
    )


def _kind(model: Model) -> str:
    return "sparse_format" if model.is_sparse else "dense_format"


def _known(model: Model, words: Sequence[str]) -> list[str]:
    return [model.words[row] for row in dict.fromkeys(map(model.find, words)) if row >= 0]


def _file_name(state: PanelState, name: str) -> str:
    return _file_stem(state) + "." + re.sub(r"^(vectors|run)[.]", "", FORMATS[name].file_name)


def _download(model: Model, state: PanelState, map_words: Sequence[str]) -> None:
    asked, letter = visit().kept(_Asked), state.letter
    kind = _kind(model)
    name = getattr(asked, kind)
    titles = {each.name: each.title for each in FORMATS.values()}
    select("Format", f"format-{letter}", titles, name, partial(setattr, asked, kind))
    words, note = _chosen_words(model, letter, map_words)
    count = len(model.words if words is None else words)
    reason = refusal(model, name, count) if count else "Type at least one word that the model has."
    file_name = _file_name(state, name)

    def make() -> bytes:
        if reason:
            raise Error(reason)
        return export_bytes(model, name, words)

    # Its label and place hold still, and it is never disabled: its click may enter the words.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        download_button("Download", f"download-{letter}", file_name, make, type="primary")
        small(f"{count:,} {'word' if count == 1 else 'words'}, as {file_name}")
    if reason:
        notice(reason, "warning" if count else "info")
    if note:
        small(note)
    st.caption("To load it in Python:")
    st.code(FORMATS[name].snippet(file_name, sparse=model.is_sparse), "python", wrap_lines=True)


def _chosen_words(
    model: Model, letter: str, map_words: Sequence[str]
) -> tuple[Sequence[str] | None, str]:
    """The words, or `None` for all, and a note on any that are left out."""
    asked = visit().kept(_Asked)
    segments("Words", f"extent-{letter}", _EXTENTS, asked.extent, partial(setattr, asked, "extent"))
    if asked.extent == "top":
        binding = bound(f"top-{letter}", asked.count, partial(setattr, asked, "count"))
        st.number_input("How many", 1, value=asked.count, **binding)
        return model.words[: asked.count], ""
    if asked.extent == "map":
        return _known(model, map_words), ""
    if asked.extent == "list":
        keep = partial(setattr, asked, "text")
        text_field("Words to export", f"list-{letter}", asked.text, keep, height=90)
        chosen = listed([model], asked.text, most=None)
        return chosen.words, chosen.note
    return None, ""


def _file_stem(state: PanelState) -> str:
    """Such as `wordnet-svd-window-2`."""
    panel = state.panel
    address = Address.of(panel.source)
    parts = [address.base if panel.item_id is None else title_of(address.base)]
    parts += ["phrases"] * bool(address.phrases)
    parts += [choice.replace(RANGE, "-") for _, choices in address.where for choice in choices[:3]]
    if not panel.is_read_only:
        parts.append(panel.settings.method)
        parts += [f"{name}-{SPECS[name].show(v)}" for name, v in changed(panel.settings).items()]
    return safe_stem(re.sub(r"[\s,:=]+", "-", "-".join(parts))[:_LONGEST_STEM])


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
    reading = model.reading or ReadingOptions()
    sources, hint = _named_sources(model.origin, reading, source)
    if hint:
        small(hint)
    warning = version_warning(model.settings, model.method_version)
    st.code(warning + command_line(sources, reading, model.settings), "bash", wrap_lines=True)
    st.code(warning + python_lines(sources, reading, model.settings), "python")
    if model.settings.hogwild:
        st.caption("With lock-free threads, each run gives slightly different vectors.")


def _methods(trained: Trained, state: PanelState) -> None:
    analogies = analogy_slot(state)
    if analogies.is_working:
        small("This follows when the analogies have been scored.")
        return
    later = (analogies.result or {}) | (twins.slot_of(state).result or {})
    text = methods_paragraph(trained.model, trained.similarities | later)
    st.caption("For a paper's methods section, with its references below.")
    st.code(text, None, wrap_lines=True, height=300)
    name = f"{_file_stem(state)}-methods.txt"
    download_button("Download as text", f"methods-{state.letter}", name, text.encode)


def _named_sources(
    origin: Origin, reading: ReadingOptions, source: str
) -> tuple[list[str | PurePath], str | None]:
    """What to pass as the corpus on the user's own machine, and what they must know about it."""
    if sample_of(source):
        return [base_of(source)], None
    item = item_of(source)
    if item.kind == "run":
        if sample := sample_behind(origin, reading):
            return [base_of(sample)], None
        corpus_name = whole_name(origin.name, reading.where)
        return [PurePath("CORPUS")], f"Put the path of “{corpus_name}” in place of CORPUS."
    if len(item.paths) == 1:
        return [PurePath(item.path.name)], "Run it in the folder that holds your file."
    return [PurePath("FOLDER")], "In place of FOLDER, put a folder that holds just your files."
