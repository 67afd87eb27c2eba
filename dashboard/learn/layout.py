"""The frame that all lessons share: parts, formulas, and the question and experiment at the end."""

from collections.abc import Sequence
from html import escape
from textwrap import dedent

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.learn.study import Answered, Study
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.text import notice, plain, small
from engine.analysis.comparison import short_name
from engine.lessons.questions import Question, figure
from engine.runtime.fingerprints import fingerprint
from engine.settings import METHOD_NAMES, SPECS, Settings, differing

_COLUMNS = (5, 9)
_ROOM_FOR_PAIRS = 1150


def part(title: str, prose: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """A column with the prose, for the controls to follow it, and one for the picture."""
    left, right = st.container(key=f"part-{fingerprint(title)}").columns(_COLUMNS, gap="medium")
    text, picture = left.container(gap="xsmall"), right.container(gap="xsmall")
    text.subheader(title, anchor=False)
    text.markdown(dedent(prose))
    return text, picture


def heading(text: str) -> None:
    """Over a picture. It may quote a user's words."""
    st.html(f'<div class="lab-text lesson-heading">{escape(text)}</div>')


def formula(*lines: str) -> None:
    """Lines of TeX, aligned at their `&`. They hold numbers, and never a user's words."""
    if visit().width >= _ROOM_FOR_PAIRS:
        st.latex(r"\begin{aligned}" + r"\\[0.3em]".join(lines) + r"\end{aligned}")
        return
    with st.container(gap="xxsmall"):  # Aligned lines cannot wrap.
        for line in lines:
            for statement in line.replace("&", "").split(r"\qquad"):
                st.latex(statement)


def matrix_places() -> list[DeltaGenerator]:
    """For two heat maps: side by side only where their cells then have room for numbers."""
    if visit().width >= _ROOM_FOR_PAIRS:
        return list(st.columns(2))
    return [st.container(), st.container()]


def tex(value: float, decimals: int = 2) -> str:
    return figure(value, decimals).replace(",", "{,}")


def term(value: float, decimals: int = 2) -> str:
    """A number that follows an operator, in brackets if it is negative."""
    text = tex(value, decimals)
    return f"({text})" if text.startswith("-") else text


def play_button(study: Study, label: str, settings: Settings) -> None:
    """Opens the lesson's model on Compare, playing on the map of all words."""
    st.button(
        label,
        icon=":material/play_arrow:",
        help="Opens this model on Compare, in place of your panels. The browser's Back returns.",
        on_click=study.open_on_compare,
        args=([settings],),
        kwargs={"play": "a", "map_mode": "all", "coloring": "cluster"},
    )


def ending(
    question: Question | None, study: Study | None, invitation: str, panels: Sequence[Settings]
) -> None:
    left, right = st.columns(_COLUMNS[::-1], gap="small")
    with left.container(border=True, key="question", gap="xsmall", height="stretch"):
        heading("Your turn")
        # Once answered it stays, so that the student can check it with the controls.
        answered = visit().kept(Answered).question
        if shown := answered or question:
            _ask(shown)
            if question and question != shown:
                st.button("Ask about the numbers now on show", on_click=_move_on, size="small")
        else:
            small("The question follows when the numbers above are on show.")
    with right.container(border=True, key="experiment", gap="xsmall", height="stretch"):
        heading("The experiment")
        plain(invitation)
        if study:
            small(f"On {study.corpus.name}, in place of your panels:\n{_contrast(panels)}")
        st.button(
            "Open on Compare",
            icon=":material/compare_arrows:",
            type="primary",
            disabled=study is None,
            on_click=study.open_on_compare if study else None,
            args=(panels,),
        )
    small("Formulas show their numbers rounded, so your last digit may differ.")


def _move_on() -> None:
    visit().kept(Answered).question = None


def _contrast(panels: Sequence[Settings]) -> str:
    """Each panel's method, and the settings in which the panels differ."""
    names = dict.fromkeys(name for other in panels for name in differing(panels[0], other))
    names.pop("method", None)
    lines = []
    for letter, settings in zip(LETTERS, panels, strict=False):
        values = [f"{short_name(n)} = {SPECS[n].show(settings.value(n))}" for n in names]
        lines.append(", ".join([f"{letter}: {METHOD_NAMES[settings.method]}", *values]))
    return "\n".join(lines)


def _ask(question: Question) -> None:
    plain(question.prompt)
    answer = st.radio(
        "Your answer",
        question.options,
        index=None,
        format_func=lambda option: option.replace("-", "−"),
        horizontal=True,
        label_visibility="collapsed",
        # A new question starts unanswered.
        key=f"answer-{fingerprint(question.prompt, question.options, question.answer)}",
    )
    if answer is not None:
        visit().kept(Answered).question = question
    if answer == question.answer:
        notice(f"Right. {question.explanation}")
    elif answer is not None:
        notice(f"Not quite. {question.explanation}", "warning")
