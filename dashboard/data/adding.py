"""The forms that add something to the workspace. A refusal leaves a form as it was filled in."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.ui.refusals import Refusal, attempt, refusals, show_refusal
from dashboard.ui.widgets import renew, widget_key


class AddForm:
    def __init__(self, name: str) -> None:
        self.name = name

    def key(self, field: str = "files") -> str:
        return f"{widget_key(self.name)}-{field}"

    def text(self, field: str) -> str:
        return st.session_state[self.key(field)]

    def submit_button(self, keep: Callable[[list[UploadedFile]], None]) -> None:
        """`keep` gets the chosen files. Unless it raises an error, the form is then emptied."""

        def submit() -> None:
            chosen = st.session_state[self.key()]
            listed = chosen if isinstance(chosen, list) else [chosen]
            files = [file for file in listed if isinstance(file, UploadedFile)]
            keep(files)
            _release(files)
            renew(self.name)

        st.form_submit_button("Add", type="primary", on_click=attempt(submit, near=self.name))

    def tell(self, message: str) -> None:
        """Say, beside the form, why something was not kept."""
        refusals()[self.name] = Refusal(message)

    def show_refusal(self) -> None:
        show_refusal(self.name)


def _release(files: list[UploadedFile]) -> None:
    """Streamlit would hold them until the tab is closed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
