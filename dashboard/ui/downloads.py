"""Download buttons whose file is made after the click.

Streamlit's own button fetches what the run before had to offer. That misses text which the click
itself enters, and items that have gone since. So ours is a plain button, and the run that follows
its click makes the file and has the browser fetch it.
"""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit import runtime

from dashboard.state.visit import visit
from engine.errors import Error

_SECONDS_ON_OFFER = 20
"""The browser may miss a run that the next one interrupts."""

# The link stays out of the document, where its click would close an open popover.
_FETCH = """<script>
if (window.labFetched !== %(key)s) {
  window.labFetched = %(key)s
  Object.assign(document.createElement("a"), { href: %(address)s, download: "" }).click()
}
</script>"""


@dataclass(frozen=True)
class _File:
    name: str
    content: bytes
    key: str = field(default_factory=lambda: secrets.token_hex(4))
    made: float = field(default_factory=time.monotonic)


@dataclass
class _Downloads:
    pressed: str | None = None
    file: _File | None = None


def download_button(
    label: str, key: str, file_name: str, make: Callable[[], bytes], **appearance: Any
) -> None:
    """`make` may refuse with an error."""
    st.button(label, key=key, on_click=press, args=(key,), **appearance)
    make_if_pressed(key, file_name, make)


def press(key: str) -> None:
    visit().kept(_Downloads).pressed, visit().messages = key, []


def make_if_pressed(key: str, file_name: str, make: Callable[[], bytes]) -> None:
    downloads = visit().kept(_Downloads)
    if downloads.pressed == key:
        try:
            downloads.file = _File(file_name, make())
        except Error as error:
            visit().messages.append(f"Nothing was downloaded. {error}")
        downloads.pressed = None


def finish_run() -> None:
    """Hand the file over. Call it in a hidden container, once the page has been drawn."""
    downloads = visit().kept(_Downloads)
    if downloads.pressed:
        downloads.pressed = None
        visit().messages.append(
            "Nothing was downloaded: it has just been changed, or deleted in another tab."
        )
    if (file := downloads.file) and time.monotonic() - file.made < _SECONDS_ON_OFFER:
        address = runtime.get_instance().media_file_mgr.add(
            file.content,
            "application/octet-stream",
            "download",
            file.name,
            is_for_static_download=True,
        )
        script = _FETCH % {"key": json.dumps(file.key), "address": json.dumps(address)}
        st.html(script, unsafe_allow_javascript=True)
    else:
        downloads.file = None
