"""The row above the panels: the corpus, the question, the word to follow."""

import streamlit as st

from dashboard.compare import presenting, search
from dashboard.compare.scores import Board
from dashboard.state import actions
from dashboard.state.view import LETTERS, LONGEST_WORD
from dashboard.state.visit import visit
from dashboard.ui.corpus_picker import can_slice, corpus_picker
from dashboard.ui.widgets import bound, select
from engine.experiments.questions import QUESTIONS

_ROOM_FOR_ALL = 1360


def show(board: Board) -> None:
    view, question = visit().view, actions.current_question()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        if presenting.shows("corpus"):
            corpus_picker()
        if presenting.shows("question"):
            _question(question)
        elif question:
            st.subheader(QUESTIONS[question].title, anchor=False, width="content")
        if presenting.shows("word"):
            _word(view.word)
        st.space("stretch")
        presenting.switch()
        if not presenting.is_on():
            search.button(board)
            st.button(
                "Panel",
                icon=":material/add:",
                help="Add a copy of the last panel. Four is the most.",
                disabled=len(view.panels) == len(LETTERS),
                on_click=lambda: actions.put_panel(len(view.panels), visit().view.panels[-1]),
            )


def _question(current: str | None) -> None:
    about = "Sets up the panels, and finds the word and the score that show the answer best."
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", wrap=False
    ):
        st.markdown(
            "Question", width="content", help=QUESTIONS[current].description if current else about
        )
        select(
            "Question",
            "question",
            {name: question.title for name, question in QUESTIONS.items()},
            current,
            actions.ask,
            placeholder="Your own; or choose one",
            label_visibility="collapsed",
            filter_mode=None,
            width=245,
        )


def _word(word: str) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", wrap=False
    ):
        is_tight = can_slice() and visit().width < _ROOM_FOR_ALL
        st.markdown("Follow" if is_tight else "Follow the word", width="content")
        st.text_input(
            "Follow the word",
            word,
            autocomplete="off",
            label_visibility="collapsed",
            width=115,
            **bound("followed", word, lambda new: visit().change(word=new.strip()[:LONGEST_WORD])),
        )
