"""A sweep: its picture as the points arrive, which choices mattered, and the best settings."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from dashboard.server.jobs import LONG_SECONDS, Task
from dashboard.server.lab import lab
from dashboard.state import actions
from dashboard.state.choices import SweepChoice
from dashboard.state.slots import Area, Place, need
from dashboard.state.sources import owners_of, test_sets_for
from dashboard.state.view import Panel
from dashboard.sweep import figures, form
from dashboard.sweep.running import experiment
from dashboard.ui.downloads import download_button
from dashboard.ui.status import status, watch
from dashboard.ui.text import line, notice, small
from dashboard.ui.widgets import chart, select, table
from engine.errors import Error
from engine.evaluation.scores import score_titles
from engine.experiments.grid import Point, describe, grid
from engine.experiments.results import Average, over_seeds
from engine.experiments.sweep import Sweep
from engine.experiments.tidy import tidy_csv
from engine.experiments.tuning import Best, best_settings
from engine.experiments.variance import Shares, variance_shares
from engine.settings import METHOD_NAMES, Settings
from engine.text.corpus import Corpus

_LISTED_FAILURES = 3


@dataclass(frozen=True)
class _Summary:
    key: object
    averages: list[Average]
    shares: Shares | None
    best: dict[str, Best]


def show(source: str, corpus: Corpus) -> None:
    left, right = st.columns([1, 3.4], gap="medium")
    try:
        with left.container(gap="xsmall"):
            asked = form.show(corpus)
    except Error as error:
        with right:
            notice(str(error), "warning")
        return
    with right.container(gap="xsmall"):
        _results(source, corpus, asked)


def _results(source: str, corpus: Corpus, asked: form.Request) -> None:
    test_sets = test_sets_for(source)
    key = ("sweep", source, corpus.fingerprint, corpus.options, asked, test_sets)

    def plan() -> Sweep:
        return Sweep(corpus, grid(asked.base, dict(asked.values)), test_sets, lab().cache)

    slot = experiment("sweep", key, source, plan, lambda w: plan().run(w), LONG_SECONDS)
    points: list[Point] = slot.parts
    titles = {name: title for each in test_sets for name, title in score_titles(each).items()}
    scored = [name for name in titles if not points or any(_has(p, name) for p in points)]
    usual = "men" if "men" in scored else next(iter(scored or titles))
    score = SweepChoice.SCORE.one_of(titles, usual)

    with st.container(horizontal=True, vertical_alignment="center"):
        choose = SweepChoice.SCORE.keep
        select("Score", "score", titles, score, choose, label_visibility="collapsed", width=220)
        with st.container(key="status-sweep", vertical_alignment="center"):
            if status(slot, "Run the sweep", f"{len(points)} finished. " if points else ""):
                line(f"{len(points):,} configurations. Click one to open it on Compare.")
        download_button(
            "All scores as CSV",
            "all-scores",
            "sweep.csv",
            lambda: tidy_csv(points),
            icon=":material/download:",
            disabled=not points,
        )

    summary = _summary((key, score), source, points, score, slot.result is not None)
    chart(
        "sweep",
        figures.sweep_figure(asked, summary.averages, titles[score]),
        "The score at each value of the varied settings",
        on_pick=lambda index: _open(source, summary.averages[index].settings),
    )
    _problems(points, score)
    if summary.best:
        _conclusions(source, summary)


def _summary(key: object, source: str, points: list[Point], score: str, is_whole: bool) -> _Summary:
    def summarize(_: object) -> _Summary:
        averages = over_seeds(points, score)
        if not is_whole:  # Shares of half a grid would mislead.
            return _Summary(key, averages, None, {})
        return _Summary(key, averages, variance_shares(points, score), best_settings(points, score))

    finished = frozenset(describe(point.choices) for point in points)
    task = Task(("summary", key, finished, is_whole), summarize, owners=owners_of(source))
    slot = need(Place(Area.SWEEP, "summary"), task)
    watch(slot)
    return slot.last if slot.last and slot.last.key == key else _Summary(key, [], None, {})


def _has(point: Point, score: str) -> bool:
    return score in point.scores and point.scores[score].value is not None


def _open(source: str, settings: Settings) -> None:
    actions.open_beside(Panel(source, settings))


def _problems(points: Sequence[Point], score: str) -> None:
    failures = [f"{p.label}: {p.error}" for p in points if p.error]
    notes = [f"{p.label}: {note}" for p in points for note in p.notes]
    for title, found in (("These could not be trained:", failures), ("These have notes:", notes)):
        if lines := list(dict.fromkeys(found)):
            more = len(lines) - _LISTED_FAILURES
            lines = [*lines[:_LISTED_FAILURES], *([f"And {more} more."] if more > 0 else [])]
            notice("\n".join([title, *lines]), "warning")
    trained = [point for point in points if not point.error]
    if trained and not any(_has(point, score) for point in trained):
        notice(
            f"This test set gives no score here ({trained[0].scores[score].note}). Choose another, "
            "or add your own on the Data page."
        )


def _conclusions(source: str, summary: _Summary) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left.container(gap="xxsmall"):
        st.markdown("**Which choices mattered**")
        if summary.shares:
            chart("variance", figures.shares_figure(summary.shares), "Shares of the variance")
            small("Each choice's share of the variance in this score over the sweep.")
        else:
            small("Every model scored the same.")
    with right.container(gap="xxsmall"):
        st.markdown("**Best settings**")
        bests = list(summary.best.items())
        table(
            "best-settings",
            ["Method", "Best settings", "Cross-validated", "Best on test"],
            [
                [METHOD_NAMES[m], describe(b.choices), b.cross_validated, b.on_test]
                for m, b in bests
            ],
            {"Cross-validated": "%.3f", "Best on test": "%.3f"},
            on_pick=lambda row: _open(source, bests[row][1].settings),
        )
        small(
            "Best on test is optimistic, since the same items chose the winner. Cross-validation "
            "chooses on one half and scores on the other, both ways round. Its items are not quite "
            "the same, so it can still come out a little higher."
        )
