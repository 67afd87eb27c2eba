"""The lessons' controls, whose values live in the link.

A link may hold anything, so a value counts only if the control could have given it. Links are
kept for good, and so are the names passed here.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from dashboard.state.visit import visit
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.widgets import bound
from engine.errors import Error
from engine.settings import SPECS, Settings

_DRAWS = range(1000)

Option = TypeVar("Option")


def one_of(name: str, options: Iterable[Option], default: Option) -> Option:
    text = visit().view.choices.get(name)
    if text is None:
        return default
    return next((option for option in options if _spelled(option) == text), default)


def keep(name: str, value: object) -> None:
    visit().choose(name, _spelled(value))


def forget(*names: str) -> None:
    kept = {name: value for name, value in visit().view.choices.items() if name not in names}
    visit().change(choices=kept)


def settings(lesson: str, opening: Settings, *names: str) -> Settings:
    """`opening`, with what the student chose in `lesson` for the settings called `names`."""
    for name in names:
        spec, text = SPECS[name], visit().view.choices.get(f"{lesson}.{name}")
        with suppress(Error):
            value = None if text is None else spec.parse(text)
            if value is not None and not (spec.slider and value > spec.slider[1]):
                opening = replace(opening, **{name: value})
    return opening


def setting(lesson: str, shown: Settings, name: str, label: str | None = None) -> None:
    """The control that `settings` reads."""
    key = f"{lesson}.{name}"
    setting_input(name, shown, key, lambda new: visit().choose(key, SPECS[name].show(new)), label)


def slider(
    label: str, name: str, options: Sequence[Option], default: Option, **appearance: Any
) -> Option:
    """A slider over a few numbers. Returns the one that is chosen."""
    value = one_of(name, options, default)
    appearance.setdefault("format_func", "{:,g}".format)
    if len(options) > 1:
        st.select_slider(
            label,
            options,
            value,
            **appearance,
            # The options are part of the name, or a browser could send the place of an old one.
            **bound(f"{name}-{hash(tuple(options))}", value, lambda new: keep(name, new)),
        )
    return value


def draw_number(name: str) -> int:
    return one_of(name, _DRAWS, 0)


def draw_again(label: str, name: str, **appearance: Any) -> int:
    """A button for another random draw. Returns the number of the draw."""
    number = draw_number(name)
    following = (number + 1) % len(_DRAWS)
    st.button(label, icon=":material/casino:", on_click=keep, args=(name, following), **appearance)
    return number


def word_box() -> str:
    """The word that is being looked at, which the other pages share."""
    word = visit().view.word
    st.text_input(
        "Word",
        word,
        max_chars=100,
        placeholder="Try a word of your own",
        **bound("lesson-word", word, lambda new: visit().change(word=new.strip())),
    )
    return word


def _spelled(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
