"""Words placed on one or two axes that the user defines by pairs of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import zip_longest

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.actions import look_up
from dashboard.state.choices import Choice, WordsChoice, choose, forget
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.panels import PanelState, Trained
from dashboard.state.sources import word_groups
from dashboard.ui.results import answer, latest, on_show
from dashboard.ui.style import FAINT, GROUP_COLORS, GROUP_SYMBOLS
from dashboard.ui.text import for_chart, notice, small
from dashboard.ui.widgets import bound, chart, csv_download
from dashboard.ui.window import panel_width
from dashboard.ui.word_map import legend_html
from dashboard.words import choices, frames
from dashboard.words.scatter import Extent, extent_of, labelled_scatter
from engine.analysis.axes import Axis, Placement, place, read_axis, write_axis
from engine.analysis.examples import axes_example
from engine.analysis.map_words import MapWords, listed
from engine.analysis.neighbors import Unknown
from engine.errors import Error
from engine.model import Model

_AXES: dict[Choice, str] = {
    WordsChoice.ACROSS: "Left to right: pairs of words",
    WordsChoice.UP: "Bottom to top (optional)",
}
_LEAST_AGREEMENT = 0.1
_PLOT_HEIGHT = 335
_PIXELS_PER_LABEL = 9


@dataclass(frozen=True, eq=False)
class _Placed:
    words: MapWords
    placement: Placement

    @property
    def points(self) -> np.ndarray:
        """With a single axis, a staircase gives every word a line of its own."""
        positions = self.placement.positions
        if positions.shape[1] > 1:
            return positions
        return np.column_stack([positions[:, 0], positions[:, 0].argsort().argsort()])


def show(states: Sequence[PanelState]) -> None:
    texts = {name: name.text(text) for name, text in _example(states).items()}
    models = choices.models_of(states)
    words = listed(models, texts[WordsChoice.PLACED]) if models else MapWords({})
    _controls(texts, words)
    axes: tuple[Axis, ...] = ()
    with st.container():
        try:
            axes = tuple(filter(None, (read_axis(texts[name]) for name in _AXES)))
            if any(texts.values()) and models and not (axes and words.words):
                notice("Give an axis at least one pair, and list words that every panel knows.")
        except Error as error:
            notice(str(error), "warning")
        if words.note:
            small(words.note)

    def placing(_: PanelState, trained: Trained) -> Task[_Placed | Unknown] | None:
        if not (axes and words.words):
            return None
        return frames.about_words(
            trained,
            ("axes", axes, *words.groups.items()),
            [*(word for axis in axes for pair in axis for word in pair), *words.words],
            lambda _: _Placed(words, place(trained.model, words.words, axes)),
        )

    slots = frames.ask_each("axes", states, placing)
    placed = [each for each in map(on_show, slots) if isinstance(each, _Placed)]
    for state in frames.frames(states):
        found = latest(slots[state.index], "Run")
        if isinstance(found, Unknown):
            frames.show_unknown(found, state, partial(_respell, texts, found.word))
        elif found:
            alike = (each.points for each in placed if each.placement.axes == found.placement.axes)
            _plot(state, found, panel_width(len(states)), extent_of(*alike))
    small(
        "An axis is the mean direction from each pair's first word to its second, and a word's "
        "place is its cosine with that direction. It shows how this text uses words, prejudices "
        "included. Compare words with each other, as 0 need not be neutral. All panels are drawn "
        "to the same scales."
    )


def _example(states: Sequence[PanelState]) -> dict[Choice, str]:
    groups = word_groups()

    def find(models: list[Model]) -> dict[Choice, str]:
        example = axes_example(models, groups)
        across, up = map(write_axis, example.axes)
        return {WordsChoice.ACROSS: across, WordsChoice.UP: up, WordsChoice.PLACED: example.words}

    slot = frames.ask_all("axes example", states, tuple(groups), find)
    return on_show(slot) or dict.fromkeys([*_AXES, WordsChoice.PLACED], "")


def _set_text(texts: dict[Choice, str], name: Choice, text: str) -> None:
    choices.edit(texts, name, text[:LONGEST_TEXT])


def _respell(texts: dict[Choice, str], old: str, new: str) -> None:
    def respelled(axis: Axis) -> str:
        return write_axis(tuple((new if a == old else a, new if b == old else b) for a, b in axis))

    choose(texts | {name: respelled(read_axis(texts[name])) for name in _AXES})


def _controls(texts: dict[Choice, str], words: MapWords) -> None:
    left, right = st.columns([2, 3])
    with left.container(gap="xsmall"):
        for name, label in _AXES.items():
            st.text_input(
                label,
                texts[name],
                placeholder="he she, man woman",
                autocomplete="off",
                **bound(name.value, texts[name], partial(_set_text, texts, name)),
            )
    with right.container(gap=None):
        st.text_area(
            "Words to place: a group a line, named if you like",
            texts[WordsChoice.PLACED],
            height=110,
            placeholder="pets: cat dog rabbit",
            **bound(
                "words-placed",
                texts[WordsChoice.PLACED],
                partial(_set_text, texts, WordsChoice.PLACED),
            ),
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if len(words.groups) > 1:
                st.html(legend_html(words.groups))
            st.button(
                "Back to the example",
                icon=":material/undo:",
                type="tertiary",
                size="small",
                on_click=lambda: forget(*texts),
            )


def _plot(state: PanelState, found: _Placed, width: int, extent: Extent) -> None:
    words, placement = found.words.words, found.placement
    start, end = placement.axes[0][0]
    across = placement.positions[:, 0]
    first, last = words[across.argmin()], words[across.argmax()]
    answer(f"Furthest towards “{start}”: {first}. Towards “{end}”: {last}.")
    chart(
        f"axes-{state.letter}",
        _figure(found, width, extent),
        f"Words on your axes in panel {state.letter}",
        on_pick=lambda index: look_up(words[index]),
    )
    agreements = [
        f"{agreement:z.2f} {way}"
        for way, agreement in zip(("across", "upwards"), placement.agreement, strict=False)
        if agreement is not None
    ]
    for axis, agreement in zip(placement.axes, placement.agreement, strict=True):
        if agreement is not None and agreement < _LEAST_AGREEMENT:
            notice(f"The axis {' ⟷ '.join(axis[0])} says little here: its pairs hardly agree.")
    if agreements:
        small(f"The pairs agree by a mean cosine of {' and '.join(agreements)}.")
    csv_download(
        f"axes-{state.letter}",
        ["Word", *map(write_axis, placement.axes)],
        [(word, *row) for word, row in zip(words, placement.positions.tolist(), strict=True)],
    )


@lru_cache(maxsize=64)
def _figure(found: _Placed, width: int, extent: Extent) -> go.Figure:
    words = found.words.words
    titles = [f"{axis[0][0][:20]}  ⟷  {axis[0][1][:20]}" for axis in found.placement.axes]
    is_flat = len(titles) == 1
    groups = found.words.groups.values()
    styles = [number % len(GROUP_COLORS) for number, group in enumerate(groups) for _ in group]
    # Groups take turns, so that where labels run out every group has some.
    turns = [word for turn in zip_longest(*groups) for word in turn if word is not None]
    figure = labelled_scatter(
        found.points,
        {words.index(word): word for word in turns[: width // _PIXELS_PER_LABEL]},
        [*titles, ""][:2],
        (width, _PLOT_HEIGHT),
        extent,
        text=[for_chart(word) for word in words],
        marker={
            "size": 8,
            "color": [GROUP_COLORS[style] for style in styles],
            "symbol": [GROUP_SYMBOLS[style] for style in styles],
        },
    )
    zero = {"zeroline": True, "zerolinecolor": FAINT}
    return figure.update_layout(xaxis=zero, yaxis={"visible": False} if is_flat else zero)
