"""One browser tab's state, and its address."""

import dataclasses
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.server.guard import BROWSER_COOKIE, CODE_PARAMETER, is_browser_id
from dashboard.server.lab import lab
from dashboard.server.mode import MODE
from dashboard.state import links
from dashboard.state.view import View
from engine.workspace import Workspace

USUAL_WIDTH = 1440

State = TypeVar("State")


@dataclass
class Visit:
    person: str
    tab: str
    workspace: Workspace
    view: View = field(default_factory=View)
    width: int = USUAL_WIDTH
    """Of the browser's window, in pixels."""
    messages: list[str] = field(default_factory=list)
    """Shown at the top of the page until the next action."""
    destination: str | None = None
    """The page to switch to. A widget's callback cannot switch by itself."""
    _kept: dict[type, Any] = field(default_factory=dict)

    def kept(self, kind: type[State]) -> State:
        """This tab's one instance of `kind`: a module's own state, which no link restores."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        return self._kept[kind]

    def keep(self, state: State) -> State:
        """Put `state` in place of the instance that `kept` gives."""
        self._kept[type(state)] = state
        return state

    def change(self, **fields: Any) -> None:
        self.show(dataclasses.replace(self.view, **fields))

    def show(self, view: View, page: str | None = None) -> None:
        self.view, self.destination, self.messages = view, page, []

    def follow_link(self, parameters: Mapping[str, str]) -> None:
        own = {name: value for name, value in parameters.items() if name != CODE_PARAMETER}
        self.view, self.messages = links.decode(own)

    def follow_history(self) -> None:
        """After Back or Forward, show what the address now holds."""
        context = get_script_run_ctx()
        if context and context.is_history_navigation:
            self.follow_link(st.query_params.to_dict())

    def write_link(self) -> None:
        code = {CODE_PARAMETER: code} if (code := MODE.access_code) else {}
        parameters = code | links.encode(self.view)
        if st.query_params.to_dict() != parameters:
            st.query_params.from_dict(parameters)


_this_thread = threading.local()


def visit() -> Visit:
    """A page asks hundreds of times, and the session's state is slow to read."""
    context = get_script_run_ctx()
    if context is None or getattr(_this_thread, "context", None) is not context:
        if "visit" not in st.session_state:
            st.session_state["visit"] = _new_visit(context.session_id if context else "")
        _this_thread.context, _this_thread.visit = context, st.session_state["visit"]
    return _this_thread.visit


def _new_visit(tab: str) -> Visit:
    cookie = st.context.cookies.get(BROWSER_COOKIE)
    person = str(cookie) if is_browser_id(cookie) else secrets.token_hex(16)
    new = Visit(person, tab, lab().workspace(person))
    new.follow_link(st.query_params.to_dict())
    return new
