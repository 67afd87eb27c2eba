"""Six short lessons, of which only the open one is drawn."""

from dataclasses import replace
from importlib.resources import files

import streamlit as st

from dashboard.learn import counting, glove, ppmi, scoring, sgns, svd
from dashboard.learn.study import open_study
from dashboard.state.choices import LearnChoice
from dashboard.state.panels import current_corpus, with_suggestions
from dashboard.state.view import View
from dashboard.state.visit import visit
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.status import status
from dashboard.ui.widgets import segments
from engine.experiments.presets import TEXTBOOK
from engine.methods.lookup import plain_source
from engine.settings import METHOD_NAMES, Settings

# The keys stand in links, so they never change.
_LESSONS = {
    "counting": ("Counting", counting),
    "ppmi": ("PPMI", ppmi),
    "svd": ("SVD", svd),
    "sgns": ("SGNS", sgns),
    "glove": ("GloVe", glove),
    "scoring": ("Scoring", scoring),
}
_SOURCES = {name: [name] for name in _LESSONS if name != "scoring"} | {"sgns": ["sgns", "cbow"]}
_BASES = {"defaults": "Default settings", "panel": "My panel's"}
_CSS = (files("dashboard.learn") / "style.css").read_text("utf-8")


def show() -> None:
    st.html(f"<style>{_CSS}</style>")
    lesson = LearnChoice.LESSON.one_of(_LESSONS)
    base = LearnChoice.BASE.one_of(_BASES, "defaults" if _is_untouched() else "panel")
    reading, study = open_study(lesson, from_panel=base == "panel")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        titles = {
            name: f"{n} · {title}" for n, (name, (title, _)) in enumerate(_LESSONS.items(), 1)
        }
        with st.container(width="stretch", key="lessons"):
            _switch("Lesson", LearnChoice.LESSON, titles, lesson)
        with st.container(
            horizontal=True, vertical_alignment="center", width="content", wrap=False
        ):
            corpus_picker()
        _switch("Settings to start from", LearnChoice.BASE, _BASES, base)
    with st.container(key=f"lesson-{lesson}"):
        if study is None:
            status(reading, "Read the corpus")
        # The first two work on typed text, and so have something to show without a corpus.
        if study or lesson in ("counting", "ppmi"):
            _LESSONS[lesson][1].show(study)
        for name in _SOURCES.get(lesson, ()):
            _source(name)


def _source(name: str) -> None:
    title = f"{METHOD_NAMES.get(name, name.title())} in plain NumPy"
    box = st.expander(title, icon=":material/code:", key=f"source-{name}", on_change="rerun")
    if box.open:
        box.caption(f"engine/methods/{name}.py. The fast version is tested against this one.")
        box.code(plain_source(name), line_numbers=True)


def _is_untouched() -> bool:
    """Whether the first panel is as the dashboard opens it, or as it did in older links."""
    panel = visit().view.panels[0]
    is_textbook = all(panel.settings.value(name) == value for name, value in TEXTBOOK.items())
    opening = View().panels[0].own_values
    corpus = current_corpus().result  # A link also holds the settings that its corpus suggests.
    as_linked = corpus and replace(with_suggestions(Settings(), corpus), **opening)
    return is_textbook or panel.own_values == opening or panel.settings == as_linked


def _switch(label: str, choice: LearnChoice, titles: dict[str, str], value: str) -> None:
    segments(label, choice.value, titles, value, choice.keep, label_visibility="collapsed")
