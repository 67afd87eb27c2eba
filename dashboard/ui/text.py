"""Showing text that may come from a user.

Streamlit reads labels, captions, alerts and most options as Markdown, where a word or a file name
could become a link or fetch an image. Such text goes through here, or into a select box, a data
frame or `st.code`, which take it literally.
"""

from html import escape
from typing import Literal

import streamlit as st

from dashboard.server.wording import for_page
from dashboard.state.view import LETTERS
from dashboard.ui.style import PANEL_COLORS


def plain(text: str) -> None:
    st.html(f'<div class="lab-text">{escape(text)}</div>')


def small(text: str) -> None:
    st.html(f'<div class="lab-text lab-small">{escape(text)}</div>')


def line(text: str) -> None:
    """One small line, cut short if need be, with the whole as its tooltip."""
    st.html(f'<div class="lab-line lab-small" title="{escape(text)}">{escape(text)}</div>')


def notice(text: str, kind: Literal["info", "warning"] = "info") -> None:
    text = for_page(text)
    role = "alert" if kind == "warning" else "note"
    st.html(f'<div class="lab-text lab-notice {kind}" role="{role}">{escape(text)}</div>')


def badge(index: int) -> str:
    """A panel's letter on its colour, as HTML."""
    return (
        f'<span class="lab-badge" style="background:{PANEL_COLORS[index]}">{LETTERS[index]}</span>'
    )


def panel_heading(index: int, text: str) -> None:
    label = f'<span class="lab-line" title="{escape(text)}">{escape(text)}</span>'
    st.html(f'<div class="lab-heading">{badge(index)}{label}</div>')


def for_chart(text: str) -> str:
    """Plotly reads some HTML in every label, and a dollar sign starts TeX."""
    return escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")
