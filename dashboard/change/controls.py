"""Choosing the corpus, its slices and how they are trained."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from dashboard.change.palette import slice_color
from dashboard.change.setup import PERIODS, Setup, chosen_groups, chosen_settings, keep_settings
from dashboard.state.addresses import Address
from dashboard.state.choices import ChangeChoice, Choice, choose, forget
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.sources import corpus_titles, may_have_fields
from dashboard.state.visit import visit
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.slice_picker import slice_button, slice_controls
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, select, text_field
from engine.analysis.change.plan import MOST_SLICES, usual_groups
from engine.analysis.change.slices import Slicing
from engine.settings import Settings, with_method
from engine.text.fields import Field

_OF_A_FIELD = ChangeChoice.PERIODS, ChangeChoice.BREAKS, ChangeChoice.GROUPS, ChangeChoice.STEP
_SETTINGS = (
    "method",
    "window",
    "dim",
    "min_count",
    "subsample",
    "shift",
    "alpha",
    "eig",
    "epochs",
    "seed",
)
_MOST_OPTIONS = 500


def show(setup: Setup) -> None:
    def keep(choice: ChangeChoice, value: object, *outdated: ChangeChoice) -> None:
        """What was only the default goes into the link too, so that it means the same later."""
        by = setup.by and setup.by.name
        held: dict[Choice, object] = {ChangeChoice.TEXT: setup.source, ChangeChoice.FIELD: by}
        choose({**held, **dict.fromkeys(outdated), choice: value})

    def use(source: str) -> None:
        rest = (each for each in ChangeChoice if each is not ChangeChoice.PART)
        keep(ChangeChoice.TEXT, source, *rest)

    def choose_field(name: str) -> None:
        keep(ChangeChoice.FIELD, name, *_OF_A_FIELD)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        titles = corpus_titles(setup.source, *(panel.source for panel in visit().view.panels))
        titles = {
            s: title for s, title in titles.items() if may_have_fields(s) or s == setup.source
        }
        select("Corpus", "change-text", titles, setup.source, use, width=190)
        if len(setup.fields) > 1 or Address.of(setup.source).where:
            narrow = partial(slice_controls, setup.source, partial(keep, ChangeChoice.TEXT))
            slice_button("change", narrow, "Filter")
        if by := setup.by:
            names = {each.name: each.name for each in setup.fields}
            select("Slice by", "change-by", names, by.name, choose_field, width=125)
            (_groups if by.kind == "category" else _periods)(setup, by, keep)
        if setup.plan:
            with st.container(key="words-lead"):
                st.html(_strip(setup.plan.study.slicing))
    with st.container(key="mark-fresh-change-warnings"):
        if setup.plan:
            slicing = setup.plan.study.slicing
            if said := " ".join([*slicing.warnings, *slicing.notes]):
                notice(said, "warning" if slicing.warnings else "info")


def settings_button(setup: Setup) -> None:
    popover = st.popover(
        "Settings", icon=":material/tune:", key="change-settings", on_change="rerun"
    )
    if not popover.open:
        return
    chosen = chosen_settings()
    settings = setup.plan.study.settings if setup.plan else Settings(**chosen)

    def apply(name: str, value: Any) -> None:
        changes = {name: value}
        if name == "method" and "shift" in chosen:  # Another method may need it rounded.
            changes["shift"] = with_method(settings, value).shift
        Settings(**chosen | changes)
        keep_settings(chosen | changes)

    with popover.container(width=560):
        with st.grid(3, min_column_width=150, gap="xsmall"):
            for name in _SETTINGS:
                setting_input(name, settings, f"change-{name}", partial(apply, name))
        with st.container(horizontal=True, vertical_alignment="center"):
            reset = partial(forget, ChangeChoice.SETTINGS)
            st.button("Back to the suggested", on_click=reset, disabled=not chosen)
            small("Those suit the smallest slice.")


def _periods(setup: Setup, by: Field, keep: Callable[..., None]) -> None:
    typed = ChangeChoice.BREAKS.text()
    count = len(setup.plan.breaks) + 1 if setup.plan else ChangeChoice.PERIODS.one_of([0, *PERIODS])
    select(
        "Periods",
        "change-periods",
        {each: str(each) for each in PERIODS if each <= len(by.labels)},
        count,
        lambda new: keep(ChangeChoice.PERIODS, new, *_OF_A_FIELD),
        placeholder="",
        width=78,
    )
    text_field(
        "New period from",
        "change-breaks",
        typed or ", ".join(setup.plan.breaks if setup.plan else ()),
        lambda text: keep(ChangeChoice.BREAKS, text.strip()[:LONGEST_TEXT] or None, *_OF_A_FIELD),
        width=175,
        autocomplete="off",
        help="The first value of each new period. At first they make periods of about equal size.",
    )


def _groups(setup: Setup, by: Field, keep: Callable[..., None]) -> None:
    groups = chosen_groups(by)
    groups = usual_groups(by) if groups is None else groups
    largest = np.argsort(-by.tokens, kind="stable")[:_MOST_OPTIONS]
    st.multiselect(
        "Groups, in order",
        list(dict.fromkeys([*(by.labels[code] for code in largest), *groups])),
        groups[:MOST_SLICES],
        max_selections=MOST_SLICES,
        width=340,
        wrap=True,
        **bound(
            "change-groups",
            groups[:MOST_SLICES],
            lambda new: keep(ChangeChoice.GROUPS, "\n".join(new), *_OF_A_FIELD),
        ),
    )


def _strip(slicing: Slicing) -> str:
    """The slices side by side, each under a bar as long as its text."""
    largest, cells = max(each.tokens for each in slicing.slices), []
    for number, each in enumerate(slicing.slices):
        size = f"{each.tokens:,} tokens in {len(each.texts):,} text{'s' * (len(each.texts) > 1)}"
        bar = f"width:{each.tokens / largest:.0%};height:5px;border-radius:3px"
        cells.append(
            f'<div style="flex:1 1 0;min-width:0" title="{escape(each.label)}: {size}">'
            f'<div class="lab-line">{escape(each.label)}</div>'
            f'<div style="{bar};background:{slice_color(number)}"></div>'
            f'<div class="lab-line lab-small">{_rounded(each.tokens)} tokens</div></div>'
        )
    return f'<div style="display:flex;gap:6px;padding-left:6px">{"".join(cells)}</div>'


def _rounded(count: int) -> str:
    if count < 10_000:
        return f"{count:,}"
    return f"{count / 1e3:.0f}k" if count < 1e6 else f"{count / 1e6:.1f}M"
