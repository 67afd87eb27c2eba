"""A lexicon in each panel, grown from the user's seeds for two poles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations

import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.choices import Choice, WordsChoice, choose
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.panels import PanelState, Trained
from dashboard.state.sources import word_groups
from dashboard.ui.chart_files import about_panel
from dashboard.ui.results import answer, latest, on_show
from dashboard.ui.style import FAINT, GROUP_COLORS
from dashboard.ui.text import for_chart, small
from dashboard.ui.widgets import bound, chart, csv_download, new_figure, segments
from dashboard.words import choices, frames, lexicon_gaps
from engine.analysis.lexicon import (
    COLUMNS,
    FREQUENT_WORDS,
    RUNS,
    SEED_SHARE,
    Lexicon,
    Place,
    induce,
    place_of,
    seconds_to_induce,
)
from engine.analysis.neighbors import Unknown
from engine.analysis.seeds import Poles, example_seeds, known_seeds, pole_name, seed_list
from engine.runtime.threads import Workers

_POLES: dict[Choice, str] = {
    WordsChoice.POSITIVE: "Positive pole: seed words",
    WordsChoice.NEGATIVE: "Negative pole: seed words",
}
_EACH = "each"
_EXTREMES = 7
_NAMED = 4
_ROW_HEIGHT = 18


@dataclass(frozen=True, eq=False)
class _Grown:
    names: Poles
    lexicon: Lexicon


def show(states: Sequence[PanelState]) -> None:
    groups, word = word_groups(), choices.current_word(states)
    finding = frames.ask_all("seeds", states, tuple(groups), partial(example_seeds, groups=groups))
    examples = on_show(finding) or [("", "")]
    texts = {pole: pole.text(text) for pole, text in zip(_POLES, examples[0], strict=True)}
    positive, negative = texts.values()
    pairs = {a.letter + b.letter: (a, b) for a, b in combinations(states, 2)}
    view = WordsChoice.LEXICONS.one_of([_EACH, *pairs])

    def growing(_: PanelState, trained: Trained) -> Task[_Grown] | None:
        if finding.is_working and not (positive or negative):
            return None
        model = trained.model
        seeds = known_seeds(model, seed_list(model, positive), seed_list(model, negative))
        names = pole_name(positive), pole_name(negative)

        def grow(workers: Workers) -> _Grown:
            return _Grown(names, induce(model, seeds, workers))

        key = "lexicon", trained.key, seeds, names
        return Task(key, grow, seconds_to_induce(model), trained.owners)

    def placing(state: PanelState, trained: Trained) -> Task[Place | Unknown] | None:
        if (grown := slots[state.index].result) is None:
            return None
        return frames.about_words(
            trained,
            ("polarity", grown.lexicon.seeds),
            [word],
            lambda _: place_of(word, grown.lexicon, trained.model),
        )

    slots = frames.ask_each("lexicons", states, growing)
    places = frames.ask_each("polarities", states, placing)
    _controls(states, texts, examples, list(pairs), view)
    if view in pairs:
        grown = [on_show(slots[state.index]) for state in pairs[view]]
        lexicons = [each.lexicon for each in grown if each]
        names = next((each.names for each in grown if each), ("", ""))
        lexicon_gaps.show(pairs[view], [slots[s.index] for s in pairs[view]], lexicons, names, word)
        return
    for state in frames.frames(states):
        if found := latest(slots[state.index], "Spread the seeds"):
            _lexicon(state, found, latest(places[state.index], "Run"))
    small(
        f"The seeds spread through the {FREQUENT_WORDS:,} most frequent words, from each word to "
        "its nearest (SentProp: Hamilton, Clark, Leskovec and Jurafsky 2016). The lines span 95% "
        f"of {RUNS} runs with {SEED_SHARE:.0%} of the seeds. Guessing would recover half the "
        "held-out seeds. Opposites keep the same company, so some land on the wrong side. The "
        "poles can be anything, in any language; to name one, start its list with “name:”."
    )


def _controls(
    states: Sequence[PanelState],
    texts: dict[Choice, str],
    examples: Sequence[Poles],
    pairs: Sequence[str],
    view: str,
) -> None:
    def set_text(pole: Choice, text: str) -> None:
        choices.edit(texts, pole, text[:LONGEST_TEXT])

    def another() -> None:
        shown = tuple(texts.values())
        turn = (examples.index(shown) + 1) % len(examples) if shown in examples else 0
        choose(dict(zip(_POLES, examples[turn], strict=True)))

    *boxes, rest = st.columns([1, 1, 1.05])
    for (pole, label), box in zip(_POLES.items(), boxes, strict=True):
        binding = bound(pole.value, texts[pole], partial(set_text, pole))
        box.text_area(label, texts[pole], height=104, placeholder="name: a few words", **binding)
    with rest.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices.current_word_input(states)
            is_only = len(examples) == 1 and tuple(texts.values()) == examples[0]
            st.button("Another example", on_click=another, disabled=is_only)
        if pairs:
            options = {_EACH: "Each panel"} | {pair: " against ".join(pair) for pair in pairs}
            keep = WordsChoice.LEXICONS.keep
            segments(
                "Show",
                "words-lexicons-shown",
                options,
                view,
                keep,
                label_visibility="collapsed",
                wrap=True,
            )


def _lexicon(state: PanelState, grown: _Grown, sought: Place | Unknown | None) -> None:
    lexicon, (positive, negative) = grown.lexicon, grown.names
    top, bottom = lexicon.extremes(_EXTREMES)
    first, last = (", ".join(place.word for place in end[:_NAMED]) for end in (top, bottom))
    place = sought if isinstance(sought, Place) else None
    shown = sorted({*top, *bottom, *filter(None, [place])}, key=lambda p: (-p.polarity, p.word))
    with st.container(gap=None):
        if top:
            answer(f"Towards “{positive}”: {first}.\nTowards “{negative}”: {last}.")
        small(" ".join([lexicon.recovery, *lexicon.seeds.notes]))
    chart(
        f"lexicon-{state.letter}",
        _figure(tuple(shown), place, grown.names),
        f"The words nearest each pole in panel {state.letter}, with their intervals",
        on_pick=lambda index: choices.go_to(shown[index].word),
        about=f"{about_panel(state.index)}\n{lexicon_gaps.about_seeds(lexicon)}",
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        small(_standing(place, grown) if place else "")
        label = f"All {len(lexicon.words):,} words"
        csv_download(f"lexicon-{state.letter}", COLUMNS, lexicon.places, label)
    if isinstance(sought, Unknown):
        frames.show_unknown(sought, state, choices.go_to)


def _standing(place: Place, grown: _Grown) -> str:
    below = grown.lexicon.share_below(place.polarity)
    pole, share = (grown.names[0], below) if below >= 0.5 else (grown.names[1], 1 - below)
    return (
        f"“{place.word}” is at {place.polarity:.2f} ({place.low:.2f} to {place.high:.2f}), nearer "
        f"“{pole}” than {int(100 * share)}% of words."
    )


@lru_cache(maxsize=64)
def _figure(places: tuple[Place, ...], sought: Place | None, names: Poles) -> go.Figure:
    rows = list(range(len(places)))
    labels = [for_chart(place.word[:22]) for place in places]
    figure = new_figure(
        44 + _ROW_HEIGHT * len(rows),
        dragmode=False,
        showlegend=False,
        margin={"l": 0, "r": 10, "t": 0, "b": 0},
        xaxis={
            "range": [-0.02, 1.02],
            "title": {
                "text": for_chart(f"Polarity: 0 is “{names[1]}”, 1 is “{names[0]}”"),
                "standoff": 4,
            },
            "dtick": 0.25,
            "showgrid": True,
            "gridcolor": FAINT,
            "zeroline": False,
        },
        yaxis={
            "tickvals": rows,
            "ticktext": [
                f"<b>{x}</b>" if p == sought else x for x, p in zip(labels, places, strict=True)
            ],
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
    figure.add_scatter(
        name="polarity",
        x=[place.polarity for place in places],
        y=rows,
        error_x={
            "array": [place.high - place.polarity for place in places],
            "arrayminus": [place.polarity - place.low for place in places],
            "width": 0,
            "thickness": 1.5,
            "color": GROUP_COLORS[-1],
        },
        customdata=rows,
        text=[
            f"{for_chart(word)}: {at:.2f} ({low:.2f} to {high:.2f})"
            for word, at, low, high in places
        ],
        hoverinfo="text",
        mode="markers",
        marker={
            "size": [13 if place == sought else 9 for place in places],
            "symbol": ["diamond" if place == sought else "circle" for place in places],
            "color": [GROUP_COLORS[3 if p == sought else p.polarity < 0.5] for p in places],
            "opacity": 1,
        },
    )
    return figure
