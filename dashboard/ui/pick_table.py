"""A table whose rows are chosen with a click, or with the arrow keys and Enter.

Streamlit's own grid reports a cell as chosen once it has the focus, so that merely tabbing across
it would leave for another word or page.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

import streamlit as st

_PRINTF = re.compile(r"%([,+.\d]*[df])(%?)%?")


def pick_table(
    key: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    formats: Mapping[str, str],
    on_pick: Callable[[int], None],
    height: int | None,
) -> None:
    """Without a `height` it shows every row. Cells are shown literally."""

    def picked() -> None:
        row = st.session_state[key].get("picked")
        if isinstance(row, int) and 0 <= row < len(rows):
            on_pick(row)

    specs = [formats.get(column) for column in columns]
    data = {
        "columns": list(columns),
        "numeric": [spec is not None for spec in specs],
        "rows": [list(map(_text, row, specs)) for row in rows],
        "height": height,
    }
    _component()(key=key, data=data, on_picked_change=picked)


def _text(value: object, spec: str | None) -> str:
    if isinstance(value, Real) and (parts := _PRINTF.fullmatch(spec or "")):
        return format(value, parts[1]) + parts[2]
    return "" if value is None else str(value)


@cache
def _component() -> Any:
    css, js = (
        (files("dashboard.ui") / f"pick_table.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    html = '<div class="frame"><table><thead></thead><tbody></tbody></table></div>'
    return st.components.v2.component("embedlab_pick_table", html=html, css=css, js=js)
