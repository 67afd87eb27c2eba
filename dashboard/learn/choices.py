"""The lessons' controls, whose values live in the link.

A link may hold anything, so a value counts only if the control could have given it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from dashboard.state.choices import LearnChoice
from dashboard.state.visit import visit
from dashboard.ui.results import UNFILTERED
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.widgets import bound
from engine.errors import Error
from engine.settings import SPECS, Settings

_DRAWS = range(1000)

Option = TypeVar("Option")


def settings(opening: Settings, *chosen: LearnChoice) -> Settings:
    """`opening`, with the settings that the student has `chosen`."""
    for choice in chosen:
        spec = SPECS[choice.setting]
        with suppress(Error):
            value = spec.parse(choice.text()) if choice.is_made else None
            if value is not None and not (spec.slider and value > spec.slider[1]):
                opening = replace(opening, **{choice.setting: value})
    return opening


def setting(choice: LearnChoice, shown: Settings, label: str | None = None) -> None:
    """The control that `settings` reads."""
    name = choice.setting
    setting_input(name, shown, choice.value, lambda new: choice.keep(SPECS[name].show(new)), label)


def slider(
    label: str, choice: LearnChoice, options: Sequence[Option], default: Option, **appearance: Any
) -> Option:
    """A slider over a few numbers. Returns the one that is chosen."""
    value = choice.one_of(options, default)
    appearance.setdefault("format_func", "{:,g}".format)
    if len(options) > 1:
        st.select_slider(
            label,
            options,
            value,
            **appearance,
            # The options are part of the name, or a browser could send the place of an old one.
            **bound(f"{choice.value}-{hash(tuple(options))}", value, choice.keep),
        )
    return value


def draw_number(choice: LearnChoice) -> int:
    return choice.one_of(_DRAWS, 0)


def draw_again(label: str, choice: LearnChoice, **appearance: Any) -> int:
    """A button for another random draw. Returns the number of the draw."""
    number = draw_number(choice)
    following = (number + 1) % len(_DRAWS)
    st.button(
        label, icon=":material/casino:", on_click=choice.keep, args=(following,), **appearance
    )
    return number


def word_box() -> str:
    """The word that is being looked at, which the other pages share."""
    word = visit().view.word
    st.text_input(
        "Word",
        word,
        max_chars=100,
        placeholder="Try a word of your own",
        help=UNFILTERED,
        **bound("lesson-word", word, lambda new: visit().change(word=new.strip())),
    )
    return word
