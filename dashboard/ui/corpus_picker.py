"""The select box that puts all panels on one corpus."""

import streamlit as st

import sample_corpora
from dashboard.state import actions
from dashboard.state.sources import corpus_titles
from dashboard.state.visit import visit
from dashboard.ui.widgets import select


def corpus_picker() -> None:
    view = visit().view
    used = {panel.source for panel in view.panels if not panel.is_read_only}
    source = view.corpus if len(used) == 1 else None
    sample = sample_corpora.CORPORA.get(source or "")
    st.markdown(
        "Corpus",
        width="content",
        help=f"{sample.description}\n\n{sample.credit}" if sample else None,
    )
    select(
        "Corpus",
        "corpus",
        corpus_titles(),
        source,
        actions.use_corpus,
        placeholder="Several" if len(used) > 1 else "Choose one",
        label_visibility="collapsed",
        width=230,
    )
