"""The user's own test sets, and the built-in ones."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import sample_corpora
from dashboard.data.adding import AddForm
from dashboard.data.items import delete_button, fetch_button, heading_row, rename_button, size_of
from dashboard.state.sources import own_test_set
from dashboard.state.visit import visit
from dashboard.ui.status import status
from dashboard.ui.text import small
from dashboard.ui.widgets import table
from engine.errors import Error
from engine.evaluation.reading import load_test_sets, read_test_set
from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet
from engine.runtime.downloads import is_downloaded
from engine.workspace import Item
from sample_corpora import Download

_UPLOAD_MEGABYTES = 20
_FORM = AddForm("add-test-sets")
_EXAMPLES = ("word1,word2,rating\ncat,dog,7.5", ": capitals\nparis france rome italy")


def show() -> None:
    left, right = st.columns([1, 2.4], gap="medium")
    with left, st.form(_FORM.name):
        st.file_uploader(
            "Add your own test sets",
            accept_multiple_files=True,
            key=_FORM.key(),
            max_upload_size=_UPLOAD_MEGABYTES,
        )
        _FORM.submit_button(_keep)
        _FORM.show_refusal()
        st.caption(
            "A file holds either two words and a rating on each line, or the four words of an "
            "analogy. Text, CSV and XLSX all work. Yours are scored wherever the built-in ones are."
        )
        for example in _EXAMPLES:
            st.code(example, None)
    with right:
        for item in visit().workspace.items("test_set"):
            _own(item)
        _built_in()


def _keep(files: list[UploadedFile]) -> None:
    workspace, problems = visit().workspace, []
    if not files:
        raise Error("There is nothing to add yet. Choose a file first.")
    for file in files:
        item, is_new = workspace.add_test_set(file.name, file.getvalue())
        if not is_new:
            problems.append(f"You had already added {file.name}, as “{item.name}”.")
            continue
        try:
            read_test_set(item.path)
        except Error as error:
            workspace.delete(item.id)
            problems.append(str(error))
    if problems:
        _FORM.tell("\n".join(problems))


def _own(item: Item) -> None:
    slot = own_test_set(item)
    with st.container(border=True, gap="xsmall"):
        held = f": {_size(slot.result)}" if slot.result else ""
        with heading_row(f"{item.name}{held}, {size_of(item.id)}"):
            rename_button(item)
            delete_button(item)
        if status(slot) and slot.result:
            small(_opening(slot.result))
            if lines := slot.result.unreadable:
                table(f"unread-lines-{item.id[:8]}", ["Line not read", "Why"], lines)


def _built_in() -> None:
    samples = sample_corpora.TEST_SETS
    missing = {
        name: sample.text
        for name, sample in samples.items()
        if isinstance(sample.text, Download) and not is_downloaded(sample.text)
    }
    st.markdown("**Built in**")
    rows = [
        [test_set.title, _size(test_set), samples[test_set.name].credit]
        for test_set in load_test_sets([name for name in samples if name not in missing])
    ]
    table("test-sets", ["Test set", "Size", "Credit"], rows)
    for name, download in missing.items():
        fetch_button(samples[name].title, download)


def _size(test_set: TestSet) -> str:
    noun = "analogies" if isinstance(test_set, AnalogySet) else "rated pairs"
    return f"{len(test_set.items):,} {noun}"


def _opening(test_set: TestSet) -> str:
    """The first items as they were read, so that a wrong column shows."""
    items = [" ".join(words) for words in test_set.items[:3]]
    if isinstance(test_set, SimilaritySet):
        items = [
            f"{pair} {rating:g}" for pair, rating in zip(items, test_set.ratings, strict=False)
        ]
    return f"It starts: {'; '.join(items)}." + (f" Note: {test_set.note}" if test_set.note else "")
