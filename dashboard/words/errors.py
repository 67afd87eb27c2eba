"""Where a model errs: people's ratings against its cosines, and the worst pairs."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.choices import WordsChoice, choose
from dashboard.state.panels import PanelState, Trained
from dashboard.ui.results import latest, on_show
from dashboard.ui.style import PANEL_COLORS
from dashboard.ui.text import for_chart, notice, small
from dashboard.ui.widgets import chart, select, table
from dashboard.ui.window import panel_width
from dashboard.words import choices, frames
from dashboard.words.scatter import Extent, extent_of, labelled_scatter
from engine.analysis.misjudged import Judgements, judge_pairs
from sample_corpora import TEST_SETS

_LISTED = 100
_IN_VIEW = 8
_PIXELS_PER_LABEL = 60
_PLOT_HEIGHT = 320


def show(states: Sequence[PanelState]) -> None:
    scores = [pair for s in states if s.trained for pair in s.trained.similarities.items()]
    titles = {name: score.title for name, score in scores}
    # The user's own set comes first. Then SimLex, where the errors teach most: opposites.
    ranked = sorted(scores, key=lambda pair: (pair[0] in TEST_SETS, pair[0] != "simlex"))
    covered = (name for name, score in ranked if score.value is not None)
    name = WordsChoice.SIMILARITY_SET.one_of(titles, next(covered, None)) if titles else ""

    def judging(state: PanelState, trained: Trained) -> Task[Judgements] | None:
        if (score := trained.similarities.get(name)) is None:
            return None
        return Task(
            ("judgements", trained.key, score.test_set),
            lambda _: judge_pairs(score),
            owners=frames.owners([state]),
        )

    slots = frames.ask_each("errors", states, judging)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        select(
            "Test set",
            "words-similarity-set",
            titles,
            name,
            WordsChoice.SIMILARITY_SET.keep,
            width=200,
        )
        small(
            "Each dot is a pair of words. Click one to see why the model puts them where it does."
        )
    for state in frames.frames(states):
        found = latest(slots[state.index], "Run")
        if found and found.pairs:
            alike = (
                _points(each)
                for each in map(on_show, slots)
                if each and each.pairs and each.score.test_set == found.score.test_set
            )
            _pairs(state, found, panel_width(len(states)), extent_of(*alike))
        elif found:
            notice(
                f"No pair of {found.score.title} has both words in this vocabulary. You can add "
                "your own ratings on the Data page."
            )
        elif state.trained and name not in state.trained.similarities:
            notice("This panel is not scored on that test set. Choose another.")
    small(
        "The agreement is Spearman's correlation between two rankings of the pairs, by rating and "
        "by cosine. “Off by” is how many places higher (+) or lower (−) the model ranks a pair "
        "than people do."
    )


def _pairs(state: PanelState, found: Judgements, width: int, extent: Extent) -> None:
    def explain(index: int) -> None:
        first, second = found.pairs[index]
        choices.go_to(first)
        choose({WordsChoice.OTHER: second, WordsChoice.PART: "why"})

    score = found.score
    frames.figures(
        ("Agreement with people (1 is perfect)", score.show()),
        ("Pairs covered", f"{score.covered:,} of {score.total:,}"),
    )
    chart(
        f"ratings-{state.letter}",
        _figure(found, PANEL_COLORS[state.index], width, extent),
        f"People's ratings against the cosines of panel {state.letter}",
        on_pick=explain,
    )
    pairs = map(" – ".join, found.pairs[:_LISTED])
    rows = list(zip(pairs, found.ratings, found.cosines, found.gaps, strict=False))
    table(
        f"worst-pairs-{state.letter}",
        ["Worst pairs", "Rating", "Cosine", "Off by"],
        rows,
        {"Rating": "%.2f", "Cosine": "%.3f", "Off by": "%+.0f"},
        on_pick=explain,
        in_view=_IN_VIEW,
    )


def _points(found: Judgements) -> np.ndarray:
    return np.column_stack([found.ratings, found.cosines])


@lru_cache(maxsize=32)
def _figure(found: Judgements, color: str, width: int, extent: Extent) -> go.Figure:
    names = [" – ".join(pair) for pair in found.pairs]
    worst = min(len(names), width // _PIXELS_PER_LABEL)
    points = _points(found)
    figure = labelled_scatter(
        points,
        dict(enumerate(names[:worst])),
        ("People's rating", "Cosine"),
        (width, _PLOT_HEIGHT),
        extent,
        text=[for_chart(name) for name in names],
        marker={"color": color, "size": 5, "opacity": 0.4 if len(names) < 500 else 0.25},
    )
    x, y = points[:worst].T.tolist()
    figure.add_scatter(
        x=x, y=y, mode="markers", marker={"color": color, "size": 8}, hoverinfo="skip"
    )
    return figure
