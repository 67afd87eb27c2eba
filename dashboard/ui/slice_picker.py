"""Choosing a slice of a corpus by its fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from dashboard.state.addresses import Address
from dashboard.state.slots import Area, Place
from dashboard.state.sources import corpus_slot, fields_slot
from dashboard.state.visit import visit
from dashboard.ui.refusals import attempt, show_refusal
from dashboard.ui.status import status
from dashboard.ui.text import notice, plain, small
from dashboard.ui.widgets import bound, select
from engine.errors import Error
from engine.runtime.fingerprints import fingerprint
from engine.text.conditions import RANGE, Where
from engine.text.field_values import YEAR
from engine.text.fields import MISSING, Field, Texts
from engine.text.slicing import select as select_texts

_SHOWN = 4
_MOST_OPTIONS = 500
_REFUSAL = "slice"
_NO_FIELDS = (
    "This corpus has nothing to slice by. Fields come from a table's other columns, a record's "
    "other keys, and the names of files and folders."
)

Choose = Callable[[tuple[str, ...]], None]


@dataclass
class _Added:
    """The fields that were asked for beyond those on show."""

    names: list[str] = field(default_factory=list)


def slice_button(key: str, content: Callable[[], None], label: str = "Slice") -> None:
    """A popover that draws `content` only while it is open. A new label or icon would shut it."""
    popover = st.popover(
        label,
        help="Train on only some of the texts, chosen by their fields.",
        key=f"slice-{key}",
        on_change="rerun",
    )
    if popover.open:
        with popover.container(width=440, gap="xsmall"):
            content()


def slice_controls(source: str, use: Callable[[str], None]) -> None:
    """Each change is passed to `use` as a new source, unless it would leave no text."""
    address = Address.of(source)
    whole = corpus_slot(address.whole.source, Place(Area.SOURCES, "whole corpus"))
    if not (status(whole, "Read") and (corpus := whole.result)):
        return
    slot = fields_slot(address.whole.source, corpus, Place(Area.SOURCES, "fields"))
    if not status(slot, "Read"):
        return
    fields, asked = slot.result or (), dict(address.where)

    def choose(name: str, choices: tuple[str, ...]) -> None:
        def apply() -> None:
            wanted = {**asked, name: choices}
            where = tuple((key, value) for key, value in wanted.items() if value)
            use(address.changed(where=select_texts(corpus.texts, (), where)[1]))

        attempt(apply, near=_REFUSAL)()

    useful = [one for one in fields if is_useful(one)]
    added = visit().kept(_Added).names
    first = ([one for one in useful if not _is_identifier(one, corpus.texts)] or useful)[:_SHOWN]
    shown = [one for one in fields if one in first or one.name in (*asked, *added)]
    if not shown:
        plain(_NO_FIELDS)
    for one in shown:
        choices = asked.get(one.name, ())
        rest = tuple(condition for condition in address.where if condition[0] != one.name)
        with st.container(gap="xxsmall"):
            small(one.name)
            if one.kind != "category" and not choices[1:] and _ends(choices, one):
                _range(one, choices, partial(choose, one.name))
            else:
                # A browser knows an option by its title, so other counts need another box.
                name = f"slice-{fingerprint(address.whole.source, one.name, rest)}"
                _values(_within(one, corpus.texts, rest), name, choices, partial(choose, one.name))
    if others := {one.name: one.name for one in useful if one not in shown}:
        select(
            "Another field",
            "slice-field",
            others,
            None,
            added.append,
            placeholder="Another field",
            label_visibility="collapsed",
        )
    show_refusal(_REFUSAL)
    with st.container(horizontal=True, vertical_alignment="center"):
        _size(corpus.texts, address.where)
        if address.where:
            st.button("Take all", on_click=attempt(lambda: use(address.whole.source), _REFUSAL))


def is_useful(one: Field) -> bool:
    return len(one.labels) + bool((one.codes == MISSING).any()) > 1


def _is_identifier(one: Field, texts: Texts) -> bool:
    is_dated = one.kind == "date" or (one.kind == "number" and 1000 <= one.positions[0] <= 2100)
    return len(one.labels) > 0.9 * len(texts) and not is_dated


def _size(texts: Texts, where: Where) -> None:
    try:
        kept = select_texts(texts, (), where)[0]
    except Error as error:
        notice(str(error), "warning")
        return
    some = f"{np.count_nonzero(kept):,} of" if where else "All"
    small(f"{some} {len(texts):,} texts, {texts.sizes[kept].sum():,} tokens")


def _within(one: Field, texts: Texts, where: Where) -> Field:
    """With only the values that the other conditions leave."""
    try:
        return texts.among(select_texts(texts, (), where)[0]).field(one.name) if where else one
    except Error:  # It is shown below the controls.
        return one


def _values(one: Field, name: str, choices: Sequence[str], choose: Choose) -> None:
    largest = np.argsort(-one.tokens, kind="stable")[:_MOST_OPTIONS].tolist()
    titles = {one.labels[at]: f"{one.labels[at]} ({one.tokens[at]:,} tokens)" for at in largest}
    titles |= {choice: choice or "Not given" for choice in choices if choice not in titles}
    if (one.codes == MISSING).any():
        titles[""] = "Not given"
    st.multiselect(
        _label(one),
        list(titles),
        list(choices),
        format_func=lambda value: titles.get(value, value),
        placeholder="Any",
        select_all=False,
        accept_new_options=len(one.labels) > _MOST_OPTIONS,
        label_visibility="collapsed",
        **bound(name, list(choices), lambda new: choose(tuple(new))),
    )


def _range(one: Field, choices: Sequence[str], choose: Choose) -> None:
    ends = _ends(choices, one) or ["", ""]
    stops = _stops(one)

    def move(end: int, text: str) -> None:
        low, high = (text.strip() if at == end else ends[at] for at in (0, 1))
        choose(((low if low == high else low + RANGE + high),) if low or high else ())

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        for end, word in enumerate(("From", "To")):
            titles = {"": f"{stops[-end]} ({'last' if end else 'first'})"}
            select(
                f"{_label(one)} {word.lower()}",
                f"slice-{_label(one)}-{word}",
                titles | {stop: stop for stop in (*stops, ends[end]) if stop},
                ends[end],
                partial(move, end),
                accept_new_options=True,
                label_visibility="collapsed",
            )
            if not end:
                st.markdown("to", width="content")


def _ends(choices: Sequence[str], one: Field) -> list[str] | None:
    """Of a range or a single value; `None` for a value that has no place in the order."""
    ends = choices[0].split(RANGE) if choices else ["", ""]
    if choices == ("",) or not all(one.notation.span(end) for end in ends if end):
        return None
    return [ends[0], ends[-1]]


def _stops(one: Field) -> list[str]:
    """The values on offer. Any other can be typed."""
    positions = one.positions[~np.isnan(one.positions)]
    if one.kind == "date":
        for unit in (1, 100, YEAR):  # Days, or else months, or else years.
            if len(positions := np.unique(positions // unit * unit)) <= _MOST_OPTIONS // 4:
                break
    if len(positions) > _MOST_OPTIONS:
        positions = positions[np.linspace(0, len(positions) - 1, _MOST_OPTIONS).astype(int)]
    return [*map(one.notation.label, positions.tolist())] or [""]


def _label(one: Field) -> str:
    """A label is Markdown even when it is hidden, so a column's name keeps only its letters."""
    return "".join(sign if sign.isalnum() or sign == " " else f"·{ord(sign)}" for sign in one.name)
