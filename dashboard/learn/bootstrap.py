"""The last part of lesson 6: whether a difference between two scores means anything."""

import plotly.graph_objects as go
import streamlit as st

from dashboard.learn import choices
from dashboard.learn.figures import BLUE, GREEN, ORANGE, axis
from dashboard.learn.layout import heading, part
from dashboard.learn.study import Study
from dashboard.state.choices import LearnChoice
from dashboard.ui.finished import finished
from dashboard.ui.results import answer, latest, progress
from dashboard.ui.seed_check import CHECK
from dashboard.ui.status import status
from dashboard.ui.style import MUTED
from dashboard.ui.text import plain, small
from dashboard.ui.widgets import chart, new_figure, select
from engine.analysis.comparison import describe
from engine.evaluation.test_sets import SimilaritySet
from engine.experiments.wording import over_five_seeds
from engine.lessons import plan, scoring
from engine.lessons.questions import Question
from engine.lessons.scoring import Contest, Trial
from engine.runtime.fingerprints import fingerprint
from engine.settings import Settings

_PROSE = """
    Other pairs would have given another score. To see by how much, draw a new test set from the
    old one, with repeats, and score both models again, a thousand times: a **bootstrap**. Unless
    the middle 95% of the redraws all have the same winner, the difference may be luck. The fewer
    the pairs, and the less alike the two models, the larger it has to be.
"""
_BETS = {"a": "A wins", "b": "B wins", "neither": "Too close to call"}


def change() -> str:
    """In what model B differs from model A."""
    return LearnChoice.SCORING_RIVAL.one_of(plan.RIVALS, plan.OPENING_RIVAL)


def show(study: Study, panels: list[Settings], test_set: SimilaritySet | None) -> Question | None:
    """There is no `test_set` until model A has been scored."""
    text, picture = part("A small difference may be luck", _PROSE)
    with text:
        keep = LearnChoice.SCORING_RIVAL.keep
        select("Model B is model A with", "scoring.rival", plan.RIVALS, change(), keep)
    with picture:
        if test_set is None:
            small("This follows when the model is trained.")
            return None
        slot = study.compute(scoring.contest, panels, test_set)
        if (bet := _bet(study, panels, test_set)) is None:
            progress(slot, "Train", stale=False)
            return None
        if (contest := latest(slot)) is None:
            return None
        if slot.result:
            answer(f"You bet “{_BETS[bet]}”. {scoring.outcome(contest)}")
            checked = study.five_seeds("contest", panels, [test_set])
            status(
                checked, CHECK, "Redrawing the pairs leaves out the luck of training.", quiet=True
            )
            for differences in checked.result or ():
                plain(over_five_seeds("A", "B", differences, {test_set.name: test_set.title}))
    with text:
        sizes = list(contest.trials)
        size = choices.slider("Pairs in the test", LearnChoice.SCORING_PAIRS, sizes, sizes[-1])
    with picture:
        _redraws(contest, size)
    return scoring.question(contest, size) if slot.result else None


def _bet(study: Study, panels: list[Settings], test_set: SimilaritySet) -> str | None:
    """The bet on this contest, or else the buttons to place it. Another contest needs its own."""
    contest = fingerprint(study.source, repr(panels), test_set.name)[:6]
    bet, _, placed_on = LearnChoice.SCORING_BET.text().partition(".")
    if placed_on == contest and bet in _BETS:
        return bet
    answer(f"Which model agrees better with the people who rated {test_set.title}?")
    plain(f"A is {describe(panels[0])}. B is {describe(panels[1])}. Bet to see the result.")
    with st.container(horizontal=True, gap="xsmall"):
        for name, title in _BETS.items():
            st.button(title, on_click=LearnChoice.SCORING_BET.keep, args=(f"{name}.{contest}",))
    return None


def _redraws(contest: Contest, size: int) -> None:
    trial, shown = contest.trials[size], contest.first.show
    left, right = st.columns(2)
    with left.container(gap=None):
        heading(f"A thousand redraws of {size:,} pairs")
        chart("bootstrap", _histogram(trial), "B's score minus A's in each resample")
    with right.container(gap=None):
        heading("The middle 95% of the redraws")
        chart("intervals", _intervals(contest.trials, size), "The interval for each size of test")
    plain(
        f"On all the pairs, A scores {shown()} and B {contest.second.show()}. Of the redraws of "
        f"{size:,} pairs, A wins {trial.losses:,} and B wins {trial.wins:,}"
        + (f"; {trial.ties:,} are ties." if trial.ties else ".")
    )


@finished
def _histogram(trial: Trial) -> go.Figure:
    figure = new_figure(
        280,
        bargap=0.05,
        barmode="overlay",
        showlegend=True,
        xaxis=axis("B's score minus A's", rangemode="tozero"),
        yaxis=axis("Redraws"),
    )
    for name, color, side in (
        ("A ahead", BLUE, trial.bars < 0),
        ("B ahead", ORANGE, trial.bars > 0),
    ):
        x, y = trial.bars[side].tolist(), trial.heights[side].tolist()
        figure.add_bar(name=name, x=x, y=y, marker={"color": color})
    figure.add_vline(0, line={"color": MUTED})
    return figure


@finished
def _intervals(trials: dict[int, Trial], chosen: int) -> go.Figure:
    figure = new_figure(
        280,
        showlegend=False,
        xaxis=axis("Pairs in the test", type="category"),
        yaxis=axis("B's score minus A's", zerolinecolor=MUTED, rangemode="tozero"),
    )
    for size, trial in trials.items():
        change, color = trial.difference, GREEN if size == chosen else MUTED
        line = {"color": color, "width": 4 if size == chosen else 2}
        figure.add_scatter(
            x=[f"{size:,}"] * 3,
            y=[change.low, change.value, change.high],
            mode="lines+markers",
            line=line,
            marker={"size": [0, 11, 0], "opacity": 1},
            hovertemplate="%{y:+.3f}<extra></extra>",
        )
    return figure
