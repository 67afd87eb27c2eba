"""The Present switch: larger type, and only the controls that the lecturer has chosen."""

from itertools import combinations

import streamlit as st

from dashboard.state.visit import visit
from dashboard.ui.widgets import bound
from engine.experiments.tracks import SLIDERS
from engine.settings import SPECS, differing

_CONTROLS = {name: SPECS[name].title for name in (*SLIDERS, "method")} | {
    "word": "Word",
    "question": "Question",
    "corpus": "Corpus",
    "map": "Map",
}
_NONE = "none"
_STYLE = """<style>
[data-testid="stHeader"] { display: none; }
[data-testid="stMainBlockContainer"] { padding-top: 8px; padding-bottom: 0; }
.lab-heading, .lab-legend { font-size: 1.3rem; }
</style>"""


def is_on() -> bool:
    return bool(visit().view.present)


def shows(control: str) -> bool:
    return not is_on() or control in _chosen()


def sliders_at_issue() -> list[str]:
    """Those in which panels of one method differ."""
    pairs = combinations((panel.settings for panel in visit().view.panels), 2)
    varied = {name for a, b in pairs if a.method == b.method for name in differing(a, b)}
    return [name for name in SLIDERS if name in varied]


def switch() -> None:
    if is_on():
        st.html(_STYLE)
        with st.popover("Controls", type="tertiary"):
            st.pills(
                "Show these while presenting",
                list(_CONTROLS),
                selection_mode="multi",
                default=_chosen(),
                format_func=_CONTROLS.__getitem__,
                **bound("presented", _chosen(), _present),
            )
    st.toggle("Present", is_on(), **bound("present", is_on(), _turn))


def _chosen() -> list[str]:
    return [name for name in visit().view.present.split(".") if name in _CONTROLS]


def _turn(is_wanted: bool) -> None:
    if is_wanted:
        _present(sliders_at_issue() or list(SLIDERS))
    else:
        visit().change(present="")


def _present(controls: list[str]) -> None:
    visit().change(present=".".join(controls) or _NONE)
