"""The part of lesson 5 on pairs that never met, and the scores of two GloVe models."""

from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from dashboard.learn import choices
from dashboard.learn.figures import BLUE, ORANGE, axis, log_axis
from dashboard.learn.layout import heading, part
from dashboard.learn.study import Study
from dashboard.state.choices import LearnChoice
from dashboard.ui.finished import finished
from dashboard.ui.results import latest
from dashboard.ui.seed_check import CHECK
from dashboard.ui.status import status
from dashboard.ui.text import small
from dashboard.ui.widgets import chart, new_figure, table
from engine.lessons import log_counts, plan
from engine.lessons.strangers import Beliefs, Strangers, strangers
from engine.settings import SPECS, Settings

_PROSE = """
    The loss has no term for two words that **never met**, so nothing tells GloVe to keep them
    apart. In a small text that is nearly every pair. SGNS has its negative samples for this, and
    GloVe can borrow them: draw pairs at random, and give those that never met a tiny count.
"""
_UNSEEN = (plan.OPENING_UNSEEN, 2, 5, 10)


def show(study: Study, plain: Settings, is_trained: bool) -> None:
    text, picture = part("Keep strangers apart", _PROSE)
    with text:
        spec = SPECS["unseen"]
        unseen = choices.slider(
            spec.title, LearnChoice.GLOVE_UNSEEN, _UNSEEN, plan.OPENING_UNSEEN, help=spec.help
        )
    models = [plain, replace(plain, unseen=unseen)]
    with picture:
        if not is_trained:
            small("This follows when the model is trained.")
            return
        slot = study.compute(strangers, models)
        if found := latest(slot):
            _beliefs(found)
    if slot.result:
        with text, st.container(gap=None):
            score_changes(study, "unseen-scores", models, "Plain", "With unseen")


def score_changes(study: Study, name: str, models: list[Settings], first: str, second: str) -> None:
    sets = study.similarity_sets()
    changes = latest(study.compute(log_counts.score_changes, models, sets, name=name))
    if changes is None:
        return
    heading("Similarity scores")
    if not changes:
        small("No test set applies to this vocabulary, so there are no scores to go by.")
        return
    checked = study.five_seeds(name, models, sets)
    rows = []
    for before, after, change in changes:
        change = (checked.result or [{}])[0].get(before.test_set.name, change)
        shown = before.show(change.value, signed=True) + "*" * change.beyond_chance
        rows.append([before.title, before.value, after.value, shown])
    formats = dict.fromkeys((first, second), "%.3f")
    table(name, ["Test set", first, second, "Change"], rows, formats)
    seeds = " Each change is the mean of five seeds." if checked.result else ""
    small(f"A * marks a change beyond chance.{seeds} Lesson 6 explains the scores.")
    status(checked, CHECK, quiet=True)


def _beliefs(found: Strangers) -> None:
    models = ("Plain GloVe", found.plain), ("With unseen pairs", found.with_unseen)
    for column, (title, beliefs) in zip(st.columns(2), models, strict=True):
        with column.container(gap=None):
            heading(f"{title}: right {beliefs.tells_apart:.0%} of the time")
            name = f"strangers-{title.split()[0].lower()}"
            description = f"{title}: the count that it expects of pairs that did and did not meet"
            chart(name, _histograms(found, beliefs), description)
    small(
        f"Here {found.empty_share:.1%} of all pairs never met. Given one pair that met and one "
        "that did not, a model is right if it expects the higher count of the first. A coin is "
        "right half of the time."
    )


@finished
def _histograms(found: Strangers, beliefs: Beliefs) -> go.Figure:
    counts = found.counts.tolist()
    figure = new_figure(
        280,
        showlegend=True,
        xaxis=log_axis("The count that the model expects", counts),
        yaxis=axis("Share of the pairs", tickformat=".0%"),
    )
    for name, shares, color in (
        ("met", beliefs.met, BLUE),
        ("never met", beliefs.never_met, ORANGE),
    ):
        line = {"color": color, "shape": "hvh"}
        figure.add_scatter(
            name=name, x=counts, y=shares.tolist(), line=line, fill="tozeroy", hoverinfo="skip"
        )
    return figure
