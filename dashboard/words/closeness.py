"""Why two words are close: the contexts that they share, and passages that show them."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.choices import WordsChoice, choose
from dashboard.state.panels import PanelState, Trained, corpus_of
from dashboard.ui.passages import passage_html
from dashboard.ui.results import answer, latest
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, table
from dashboard.words import choices, frames
from engine.analysis.comparison import in_words
from engine.analysis.examples import partners
from engine.analysis.neighbors import Unknown
from engine.analysis.passages import Meetings, find_meetings
from engine.analysis.shared_contexts import Closeness, explain_closeness, seconds_to_explain
from engine.text.corpus import Corpus

_OFFERED_PARTNERS = 10
_LISTED = 200
_NAMED = 3
_IN_VIEW = 6
_PASSAGES = 2


def show(states: Sequence[PanelState]) -> None:
    word = choices.current_word(states)
    offered = frames.ask_all(
        "why partners", states, word, lambda models: partners(models, word, _OFFERED_PARTNERS)
    ).result
    other = choices.chosen_word(WordsChoice.OTHER) or next(iter(offered or ()), "")

    def explaining(state: PanelState, trained: Trained) -> Task[Any] | None:
        if not other and offered is None:  # The neighbours are still being looked up.
            return None
        model, corpus, cache = trained.model, _text(state), lab().cache
        if corpus is None or model.settings is None:
            return frames.about_words(
                trained, "cosine", [word, other], lambda _: model.similarity(word, other)
            )
        is_known = min(model.find(word), model.find(other)) >= 0
        return frames.about_words(
            trained,
            "closeness",
            [word, other],
            lambda workers: explain_closeness(model, corpus, word, other, cache, workers),
            seconds_to_explain(corpus, model.settings, cache) if is_known else 0,
        )

    def finding(state: PanelState, trained: Trained) -> Task[list[Meetings]] | None:
        found, corpus, settings = slots[state.index].result, _text(state), trained.model.settings
        if not (isinstance(found, Closeness) and found.contexts and corpus and settings):
            return None
        context = WordsChoice.CONTEXT.one_of(context.word for context in found.contexts)
        return Task(
            ("passages", trained.source, corpus.fingerprint, settings.window, found.words, context),
            lambda _: [
                find_meetings(corpus, each, context, settings.window, _PASSAGES)
                for each in dict.fromkeys(found.words)
            ],
            owners=trained.owners,
        )

    slots = frames.ask_each("why", states, explaining)
    passages = frames.ask_each("why passages", states, finding)
    _controls(states, other, offered or ())
    for state in frames.frames(states):
        found = latest(slots[state.index], "Count the pairs")
        if isinstance(found, Unknown):
            is_first = found.word == word
            frames.show_unknown(found, state, choices.go_to if is_first else _choose_other)
        elif isinstance(found, float):
            frames.figures(("Cosine here", f"{found:z.3f}"))
            if state.panel.is_read_only:
                notice(
                    "Saved and imported vectors come without their text, so the reasons are lost."
                )
        elif found:
            _contexts(state, found)
            for meetings in latest(passages[state.index], "Run") or ():
                _passages(state, meetings)
    small(
        "Words are close when they keep the same company. The PPMI cosine is a sum with one term "
        "for each context that both words meet more often than by chance; “Adds” is that term, and "
        "the last two columns are each word's PPMI with the context. Other methods learn from the "
        "same pairs, so for them this is the evidence and not the arithmetic. Passages are rebuilt "
        "from the whole corpus's tokens, without punctuation."
    )


def _controls(states: Sequence[PanelState], other: str, offered: Sequence[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices.current_word_input(states)
        options = [*offered, other] if other and other not in offered else offered
        st.selectbox(
            "and a neighbour, or any word",
            options,
            options.index(other) if other else None,
            accept_new_options=True,
            placeholder="Type a word",
            width=220,
            **bound("words-other", other or None, _choose_other),
        )
        small("Click a context to read passages in which each word meets it.")


def _choose_other(word: str | None) -> None:
    choose({WordsChoice.OTHER: word or None, WordsChoice.CONTEXT: None})


def _text(state: PanelState) -> Corpus | None:
    """The whole corpus, under which the counts are cached, even if the model saw only a share."""
    model = state.trained.model if state.trained else None
    if model is None or model.corpus is None or model.origin is None:
        return None
    candidates = model.corpus, corpus_of(state.index)
    return next((c for c in candidates if c and c.fingerprint == model.origin.fingerprint), None)


def _contexts(state: PanelState, found: Closeness) -> None:
    if leading := [f"“{context.word}”" for context in found.contexts[:_NAMED]]:
        answer(f"Both keep company with {in_words(leading)}.")
    frames.figures(
        ("Cosine here", f"{found.cosine:z.3f}"),
        ("PPMI cosine", f"{found.ppmi_cosine:.3f}"),
        ("Shared contexts", f"{len(found.contexts):,}"),
    )
    first, second = found.words
    if not found.contexts:
        notice(
            f"“{first}” and “{second}” share no context more often than by chance. Any closeness "
            "comes from contexts that are themselves alike, or from noise."
        )
        return
    contexts = found.contexts[:_LISTED]
    # Quoted, and told apart by a space, so that no word can clash with another heading.
    words = [f"“{first}”", f"“{second}”" + " " * (first == second)]
    table(
        f"contexts-{state.letter}",
        ["Context", "Adds", *words],
        [(context.word, context.contribution, *context.associations) for context in contexts],
        {"Adds": "%.4f"} | dict.fromkeys(words, "%.2f"),
        on_pick=lambda row: WordsChoice.CONTEXT.keep(contexts[row].word),
        in_view=_IN_VIEW,
    )
    if len(contexts) > _IN_VIEW:
        share = found.share_of_first(_IN_VIEW)
        small(f"The first {_IN_VIEW} make up {share:.0%} of the PPMI cosine.")


def _passages(state: PanelState, meetings: Meetings) -> None:
    pair = f"“{meetings.word}” has “{meetings.context}” in its window"
    if meetings.within_window:
        opening = f"{pair} {frames.times(meetings.within_window)}"
    else:
        opening = f"{pair} only after rare or frequent words are dropped"
    reading = state.trained.model.reading if state.trained else None
    quoted = "".join(passage_html(passage, reading) for passage in meetings.passages)
    st.html(f'<div class="lab-passage"><b>{escape(opening)}</b></div>{quoted}')
