"""Lesson 6: a score, its coverage, and whether a difference means anything."""

import plotly.graph_objects as go
import streamlit as st

from dashboard.learn import bootstrap, choices
from dashboard.learn.figures import BLUE, axis, is_narrow, label
from dashboard.learn.layout import ending, formula, heading, part, tex
from dashboard.learn.study import Study
from dashboard.state.choices import LearnChoice
from dashboard.state.view import DEFAULT_CORPUS
from dashboard.state.visit import visit
from dashboard.ui.finished import finished
from dashboard.ui.results import latest
from dashboard.ui.style import FAINT
from dashboard.ui.text import for_chart, notice, plain, small
from dashboard.ui.widgets import chart, new_figure, select, table
from engine.evaluation.scores import FEWEST_ITEMS
from engine.evaluation.test_sets import SimilaritySet
from engine.lessons import plan, scoring
from engine.lessons.scoring import Coverage, Handful
from engine.settings import SPECS

_SPEARMAN = """
    A test set is a list of word pairs, each rated for how alike the two words are. A model has
    its own opinion: the **cosine** of the two vectors, which is 1 if they point the same way.
    The scales differ, so only the **order** is compared. *Spearman's correlation* ρ is 1 for the
    same order, about 0 for an unrelated one and −1 for the reverse.
"""
_COVERAGE = f"""
    A pair is scored only if both words have a vector. The share of such pairs is the
    **coverage**. A model that knows fewer words sits a different exam, so compare scores only on
    the same pairs. Below {FEWEST_ITEMS} pairs there is no score at all.
"""
_ROOM_FOR_LONG_BARS = 900
_INVITATION = "Compare runs this test on every test set, and stars the differences that pass it."


def show(own: Study) -> None:
    counting = plan.for_method(own.base, "ppmi")
    slot = own.compute(scoring.coverage, [counting], own.similarity_sets(), trains=False)
    latest(slot, "Count")
    if (coverage := slot.result) is None:
        return
    usable = [each.test_set for each in coverage if each.applies(own.base.min_count)]
    study = own if usable else own.on_sample(DEFAULT_CORPUS)
    if study is None:
        return
    if not usable:
        notice(
            f"No test set has {FEWEST_ITEMS} pairs that {own.corpus.name} covers with these "
            f"settings, so the scores below are from {study.corpus.name} at the defaults. You can "
            "add a test set on the Data page."
        )
    first = plan.for_method(study.base, "svd")
    panels = [first, plan.rival(first, bootstrap.change())]

    text, picture = part("A score compares two rankings", _SPEARMAN)
    with text:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            test_set = _test_set(usable or list(study.similarity_sets()))
            seed = choices.draw_again("Other pairs", LearnChoice.SCORING_DRAW)
        study.caption(first)
    with picture:
        scored = study.compute(scoring.score, [first], test_set)
        if score := latest(scored):
            _spearman(scoring.handful(score, seed))
            small(f"On all {score.covered:,} pairs that the model covers, ρ is {score.show()}.")

    _coverage(own, coverage)

    question = bootstrap.show(study, panels, test_set if scored.result else None)
    ending(question, study, _INVITATION, panels)


def _test_set(usable: list[SimilaritySet]) -> SimilaritySet:
    by_name = {test_set.name: test_set for test_set in reversed(usable)}
    name = LearnChoice.SCORING_SET.one_of(by_name, scoring.opening_set(usable).name)
    titles = {test_set.name: by_name[test_set.name].title for test_set in usable}
    select("Test set", "scoring.set", titles, name, LearnChoice.SCORING_SET.keep)
    return by_name[name]


def _spearman(few: Handful) -> None:
    # The table's six columns need the whole width of a small window.
    left, right = (st.container(), st.container()) if is_narrow() else st.columns([4, 5])
    with left.container(gap=None):
        heading("Each crossing is a disagreement")
        chart("ranks", _slopes(few), "Each pair's rank by rating and by cosine")
    with right.container(gap=None):
        heading(f"{len(few.pairs)} pairs, ranked twice")
        numbers = few.ratings, few.rating_ranks, few.cosines, few.cosine_ranks, few.squared_gaps
        rows = [
            [", ".join(pair), *map(float, values)]
            for pair, *values in zip(few.pairs, *numbers, strict=True)
        ]
        columns = ["Pair", "Rating", "Rank a", "Cosine", "Rank b", "(a − b)²"]
        table("handful", columns, rows, {"Cosine": "%.3f"})
    size = len(few.pairs)
    if few.correlation is None:
        plain("One side has these pairs all tied, so there is no order to compare. Try others.")
    elif few.has_ties:
        both, first, second = map(tex, few.sums)
        small("Tied pairs share a rank, which calls for the long formula. A bar means the mean.")
        formula(
            r"\rho &= \frac{\sum (a - \bar a)(b - \bar b)}{\sqrt{\sum (a - \bar a)^2 \sum (b - \bar"
            rf" b)^2}}}} = \frac{{{both}}}{{\sqrt{{{first} \cdot {second}}}}} = "
            + tex(few.correlation)
        )
    else:
        formula(
            r"\rho &= 1 - \frac{6 \sum (a - b)^2}{n\,(n^2 - 1)} = 1 - "
            rf"\frac{{6 \cdot {tex(few.squared_gaps.sum())}}}{{{size} \cdot ({size}^2 - 1)}} = "
            + tex(few.correlation)
        )


@finished
def _slopes(few: Handful) -> go.Figure:
    ranks = list(zip(few.rating_ranks.tolist(), few.cosine_ranks.tolist(), strict=True))
    sides = {"tickvals": [0, 1], "ticktext": ["by rating", "by cosine"], "side": "top"}
    figure = new_figure(
        235,
        showlegend=False,
        xaxis=sides | {"range": [-0.25, 2.3], "zeroline": False, "fixedrange": True},
        yaxis=axis("Rank", range=[len(ranks) + 0.4, 0.6], dtick=1, showgrid=False),
    )
    for pair, (a, b) in zip(few.pairs, ranks, strict=True):
        figure.add_scatter(
            x=[0, 1],
            y=[a, b],
            text=["", " " + ", ".join(map(label, pair))],
            textposition="middle right",
            mode="lines+markers+text",
            line={"color": BLUE},
            hoverinfo="skip",
            cliponaxis=False,
        )
    return figure


def _coverage(study: Study, coverage: list[Coverage]) -> None:
    text, picture = part("A score covers only the words it knows", _COVERAGE)
    own, spec = study.base.min_count, SPECS["min_count"]
    with text:
        options = scoring.min_counts(own)
        low = choices.slider(
            spec.title, LearnChoice.SCORING_MIN_COUNT, options, own, help=spec.help
        )
    rows = [(each.test_set.title, each.covered[low], len(each.test_set.items)) for each in coverage]
    with picture:
        heading(f"Pairs that {study.corpus.name} covers at a minimum count of {low:,}")
        figure = _coverage_bars(rows, [each.share(low) for each in coverage])
        chart("coverage", figure, "The share of each test set's pairs that is covered")


@finished
def _coverage_bars(rows: list[tuple[str, int, int]], shares: list[float]) -> go.Figure:
    """A row has a test set's title, the pairs that are covered and all of them."""
    places = list(range(len(rows)))
    room = 1.25 if visit().width >= _ROOM_FOR_LONG_BARS else 1.6
    titles = [for_chart(title[:30]) for title, _, _ in rows]
    figure = new_figure(
        70 + 30 * len(rows),
        barmode="overlay",
        showlegend=False,
        xaxis={"tickformat": ".0%", "range": [0, room], "tickvals": [0, 0.5, 1]},
        yaxis={"tickvals": places, "ticktext": titles, "autorange": "reversed"},
        dragmode=False,
    )
    bars = {"y": places, "orientation": "h", "hoverinfo": "skip"}
    figure.add_bar(
        x=[1] * len(places),
        text=[f"{covered:,} of {total:,}" for _, covered, total in rows],
        textposition="outside",
        cliponaxis=False,
        marker={"color": FAINT},
        **bars,
    )
    figure.add_bar(name="covered", x=shares, marker={"color": BLUE}, **bars)
    return figure
