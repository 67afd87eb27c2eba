"""Two panels' lexicons against each other."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import plotly.graph_objects as go

from dashboard.state.panels import PanelState
from dashboard.state.slots import Slot
from dashboard.ui.chart_files import about_panel
from dashboard.ui.panel_headings import heading, mark_stale_panels
from dashboard.ui.results import answer, is_stale, mark_stale, progress
from dashboard.ui.style import GROUP_COLORS
from dashboard.ui.text import for_chart, notice, small
from dashboard.ui.widgets import chart, csv_download, table
from dashboard.ui.window import panel_columns, panel_width
from dashboard.words import choices
from dashboard.words.scatter import extent_of, labelled_scatter
from engine.analysis.lexicon import Lexicon
from engine.analysis.lexicon_gaps import Gaps, compare_lexicons
from engine.analysis.seeds import Poles
from engine.errors import Error

_LISTED = 100
_LABELLED = 14
_MOST_DOTS = 1200
_SEEDS_NAMED = 30
_PLOT_HEIGHT = 340


def about_seeds(lexicon: Lexicon) -> str:
    """For the caption of a saved chart."""
    positive, negative = (
        ", ".join(pole[:_SEEDS_NAMED]) + ", …" * bool(pole[_SEEDS_NAMED:])
        for pole in (lexicon.seeds.positive, lexicon.seeds.negative)
    )
    return f"SentProp, from the seeds {positive}; against {negative}."


def show(
    pair: Sequence[PanelState],
    slots: Sequence[Slot[Any]],
    lexicons: Sequence[Lexicon],
    names: Poles,
    word: str,
) -> None:
    for state, slot, column in zip(pair, slots, panel_columns(2), strict=True):
        with column.container(gap="xxsmall"):
            heading(state)
            progress(slot, "Spread the seeds", stale=False)
    mark_stale_panels("lexicon models", pair)
    mark_stale("lexicon gaps", any(map(is_stale, slots)))
    if len(lexicons) < 2:
        return
    try:
        gaps = _compared(*lexicons)
    except Error as error:
        notice(str(error))
        return
    letters = pair[0].letter, pair[1].letter
    agreement = (
        "" if gaps.correlation is None else f", with a correlation of {gaps.correlation:z.2f}"
    )
    answer(
        f"{' and '.join(letters)} both place {len(gaps.words):,} words{agreement}. "
        f"They put {gaps.opposed:,} on opposite sides, intervals and all."
    )
    left, right = panel_columns(2)
    with left:
        _table(gaps, letters, names)
    with right:
        model = pair[0].trained.model if pair[0].trained else None
        spelled = model.words[row] if model and (row := model.find(word)) >= 0 else word
        sought = gaps.words.index(spelled) if spelled in gaps.words else None
        shown, figure = _figure(gaps, letters, names, sought, panel_width(2))
        chart(
            "lexicon-gaps",
            figure,
            f"Each word's polarity in panels {' and '.join(letters)}",
            on_pick=lambda index: choices.go_to(gaps.words[shown[index]]),
            about="\n".join([*(about_panel(s.index) for s in pair), about_seeds(lexicons[0])]),
        )
    small(
        "Polarities are in standard deviations from each panel's mean, since two models' raw ones "
        "do not share a scale. The words whose two intervals lie furthest apart come first. "
        "Intervals cover the choice of seeds only: two samples of one text would differ too."
    )


@lru_cache(maxsize=8)
def _compared(first: Lexicon, second: Lexicon) -> Gaps:
    return compare_lexicons(first, second)


def _table(gaps: Gaps, letters: tuple[str, str], names: Poles) -> None:
    ends = [f"{name} in {letter}" for letter in letters for name in ("polarity", "low", "high")]
    scores = gaps.scores.reshape(len(gaps.words), -1).tolist()
    rows = [(word, *row) for word, row in zip(gaps.words, scores, strict=True)]
    table(
        "lexicon-gaps",
        [
            "Placed most differently",
            *(f"In {letter}" for letter in letters),
            f"Nearer “{names[0]}” in",
        ],
        [(row[0], row[1], row[4], letters[row[4] > row[1]]) for row in rows[:_LISTED]],
        {f"In {letter}": "%+.1f" for letter in letters},
        on_pick=lambda row: choices.go_to(gaps.words[row]),
        in_view=8,
    )
    csv_download("lexicons", ["word", *ends], rows, f"All {len(rows):,} words, with intervals")


@lru_cache(maxsize=16)
def _figure(
    gaps: Gaps, letters: tuple[str, str], names: Poles, sought: int | None, width: int
) -> tuple[list[int], go.Figure]:
    """The numbers of the words that are drawn, and the figure."""
    count = len(gaps.words)
    named = [*([] if sought is None else [sought]), *range(min(_LABELLED, count))]
    shown = list(dict.fromkeys([*named, *range(0, count, -(-count // _MOST_DOTS))]))
    points = gaps.scores[shown, :, 0]
    return shown, labelled_scatter(
        points,
        {at: gaps.words[index] for at, index in enumerate(shown) if index in named},
        [f"{names[1][:16]}  ⟷  {names[0][:16]}, in {letter}" for letter in letters],
        (width, _PLOT_HEIGHT),
        extent_of(points),
        text=[for_chart(gaps.words[index]) for index in shown],
        marker={
            "size": [12 if i == sought else 7 if i in named else 4 for i in shown],
            "color": [GROUP_COLORS[3 if i == sought else i in named] for i in shown],
            "opacity": [1 if index in named else 0.35 for index in shown],
            "line": {"width": 0},
        },
    )
