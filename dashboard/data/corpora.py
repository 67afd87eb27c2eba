"""Adding text, and choosing how it is read."""

import dataclasses
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import sample_corpora
from dashboard.data import report
from dashboard.data.adding import AddForm
from dashboard.data.items import delete_button, fetch_button, rename_button
from dashboard.server.lab import lab
from dashboard.state import actions
from dashboard.state.choices import DataChoice
from dashboard.state.items import delete_item
from dashboard.state.links import decode_panel
from dashboard.state.panels import current_corpus
from dashboard.state.slots import Area, Place, need
from dashboard.state.sources import (
    corpus_slot,
    corpus_titles,
    fields_slot,
    item_of,
    may_have_fields,
    never_readable_task,
    sample_of,
)
from dashboard.state.view import UPLOAD, Panel
from dashboard.state.visit import visit
from dashboard.ui.slice_picker import slice_button, slice_controls
from dashboard.ui.status import watch
from dashboard.ui.text import line, small
from dashboard.ui.widgets import bound, select, text_field
from dashboard.ui.window import is_phone
from engine.analysis.change.plan import fields_to_slice_by
from engine.errors import Error
from engine.files.decoding import old_encodings
from engine.runtime.limits import MEGABYTE, show_size
from engine.text.corpus import Corpus
from engine.text.languages import LANGUAGES
from engine.text.options import lowercase_by_default
from engine.text.word_lists import split_words
from engine.workspace import Item
from sample_corpora import Download

_FORM = AddForm("add-text")
_DOCUMENTS = {"line": "Each line", "paragraph": "Each paragraph", "file": "Each file"}
_TOKENIZERS = {
    "words": "Find words",
    "spaces": "Split at spaces",
    "characters": "Single characters",
}


@dataclass
class _JustAdded:
    """Only these are dropped if they cannot be read. Older ones are the user's to delete."""

    ids: set[str] = field(default_factory=set)


def show() -> None:
    in_use = visit().view.corpus
    asked = decode_panel(DataChoice.TEXT.text(in_use))[0].source
    titles = corpus_titles(*(panel.source for panel in visit().view.panels), asked)
    source = DataChoice.TEXT.one_of(titles, in_use if in_use in titles else None)
    item = item_of(source) if source.startswith(UPLOAD) else None
    current_corpus()  # Only it can tell which of a link's settings were its suggestions.
    slot = corpus_slot(source, Place(Area.DATA, "corpus"))
    if (
        item
        and slot.error
        and source == UPLOAD + item.id
        and item.id in visit().kept(_JustAdded).ids
    ):
        _drop_if_never_readable(item, slot.error)
    elif item and slot.result:
        visit().kept(_JustAdded).ids.discard(item.id)

    if is_phone():  # What was read comes before how it is read.
        top, right, left = st.container(), st.container(), st.container()
    else:
        left, right = st.columns([1, 2.4], gap="medium")
        top = left
    with top:
        _add_text(is_open=item is None and not is_phone())
    with left:
        if item:
            _reading_options(item, slot.result)
        for sample in sample_corpora.CORPORA.values():
            if isinstance(sample.parts, Download) and sample.title not in titles.values():
                with st.container(gap="xxsmall"):
                    fetch_button(sample.title, sample.parts)
                    small(sample.description)
    with right:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            select(
                "Corpus", "text", titles, source, DataChoice.TEXT.keep, label_visibility="collapsed"
            )
            if may_have_fields(source):
                controls = partial(slice_controls, source, DataChoice.TEXT.keep)
                slice_button("data", controls)
            st.button(
                "Train on this",
                type="primary",
                help="Put every panel on this corpus, with the suggested settings.",
                disabled=slot.result is None,
                on_click=_train_on,
                args=(source,),
            )
            st.button(
                "Add as a panel",
                disabled=slot.result is None,
                on_click=actions.open_beside,
                args=(Panel(source, awaits_suggestions=True),),
            )
            if item:
                rename_button(item)
                delete_button(item)
        if sample_shown := sample_of(source):
            small(f"{sample_shown.description} {sample_shown.credit}")
        if slot.result and slot.result.fields:
            _change_button(source, slot.result)
        report.show(source, slot)


def _change_button(source: str, corpus: Corpus) -> None:
    watch(slot := fields_slot(source, corpus, Place(Area.DATA, "fields")))
    if names := [each.name for each in fields_to_slice_by(slot.result or ())]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Find what changed",
                icon=":material/timeline:",
                on_click=actions.study_change_in,
                args=(source,),
            )
            line(f"Which words are used differently, by {' or '.join(names[:4])}?")


def _drop_if_never_readable(item: Item, reason: str) -> None:
    verdict = need(Place(Area.DATA, "never readable"), never_readable_task(item))
    watch(verdict)
    if verdict.result:
        delete_item(item.id)
        _FORM.tell(f"{reason}\nNothing was kept.")
        st.rerun()


def _train_on(source: str) -> None:
    actions.use_corpus(source)
    visit().destination = "compare"


def _add_text(is_open: bool) -> None:
    with st.expander("Add your own text", is_open), st.form(_FORM.name, border=False):
        st.file_uploader(
            "Files",
            accept_multiple_files=True,
            key=_FORM.key(),
            help="Plain text in any encoding, ZIP and other archives, CSV, XLSX, JSON Lines, Word, "
            "PDF, HTML or TEI. Together they make one corpus.",
        )
        st.text_area("Or paste it", key=_FORM.key("pasted"), height=100)
        st.text_input("Name (optional)", key=_FORM.key("name"), max_chars=100)
        _FORM.submit_button(_keep_text)
    _FORM.show_refusal()


def _keep_text(uploads: list[UploadedFile]) -> None:
    files = [(file.name, file.getvalue()) for file in uploads]
    pasted, name = _FORM.text("pasted"), _FORM.text("name").strip()
    if not files and not pasted.strip():
        raise Error("There is nothing to add yet. Choose some files, or paste some text.")
    if files and pasted.strip():
        files.append(("Pasted text.txt", pasted.encode(errors="replace")))
    size, limit = sum(len(content) for _, content in files), lab().allowance.upload_megabytes
    if size > limit * MEGABYTE:
        raise Error(
            f"These files are {show_size(size)} together, and the limit is {limit:,} MB. Pack them "
            "into a ZIP, or add fewer."
        )
    workspace = visit().workspace
    item, is_new = (
        workspace.add_corpus(files, name)
        if files
        else workspace.add_text(pasted, name or "Pasted text")
    )
    DataChoice.TEXT.keep(UPLOAD + item.id)
    if is_new:
        visit().kept(_JustAdded).ids.add(item.id)
    else:
        _FORM.tell(f"You had already added this, as “{item.name}”.")


def _reading_options(item: Item, corpus: Corpus | None) -> None:
    options = item.reading
    assert options is not None

    def change(**changes: Any) -> None:
        actions.set_reading(item.id, dataclasses.replace(options, **changes))

    def choice(label: str, name: str, titles: dict[str, str], **appearance: Any) -> None:
        value = getattr(options, name) or ""
        titles = titles if value in titles else titles | {value: value}

        def apply(new: str) -> None:
            case = {"lowercase": lowercase_by_default(new)} if name == "tokenizer" else {}
            change(**{name: new.strip() or None}, **case)

        select(label, f"{name}-{item.id}", titles, value, apply, **appearance)

    encodings = ("utf-8", "utf-16", *sorted(old_encodings()))
    columns = [name for source in corpus.sources for name in source.columns] if corpus else []
    with st.container(border=True, gap="xsmall"):
        st.markdown("**How it is read**")
        with st.grid(2, min_column_width=130, gap="xsmall"):
            choice("Encoding", "encoding", {"": "Detect"} | {name: name for name in encodings})
            choice(
                "Language",
                "language",
                {"": "Not set"} | LANGUAGES,
                help="Helps guess an old encoding, cases Turkish, and splits l'eau in French.",
            )
            choice(
                "A document is",
                "documents",
                _DOCUMENTS,
                help="No window reaches from one document into the next.",
            )
            choice("Tokeniser", "tokenizer", _TOKENIZERS)
        if columns or options.column or corpus is None:
            choice(
                "Text column",
                "column",
                {"": "Guess"} | {name: name for name in columns if name.strip()},
                accept_new_options=True,
                help="A table's column, or a reading such as lemma. You can type a name or number.",
            )
        st.toggle(
            "Lower-case everything",
            options.lowercase,
            **bound(f"lowercase-{item.id}", options.lowercase, lambda on: change(lowercase=on)),
        )
        text_field(
            "Stop words to drop",
            f"stop-{item.id}",
            " ".join(options.stop_words),
            lambda text: change(stop_words=split_words(text)),
            height=68,
            placeholder="the of and",
        )
