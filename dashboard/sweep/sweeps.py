"""A sweep: its picture as the points arrive, which choices mattered, and the best settings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboard.server.jobs import LONG_SECONDS, Task
from dashboard.server.lab import lab
from dashboard.state import actions
from dashboard.state.choices import SweepChoice
from dashboard.state.slots import Area, Place, Slot, need, slot_at
from dashboard.state.sources import owners_of, test_sets_for, title_of
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from dashboard.sweep import figures, form
from dashboard.sweep.running import NOTHING_LEFT, experiment, look_in_cache
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.downloads import download_button
from dashboard.ui.results import answer, mark_stale, progress
from dashboard.ui.seed_check import CHECK, seed_check
from dashboard.ui.status import status, watch
from dashboard.ui.style import PAGE_MARGIN
from dashboard.ui.text import notice, plain, small
from dashboard.ui.widgets import chart, select, table
from dashboard.ui.window import is_phone
from engine.analysis.comparison import in_words, short_name
from engine.errors import Error
from engine.evaluation.coverage import needs_twins
from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import TWINS, TestSet
from engine.evaluation.twins import WHAT_IT_FAVOURS, WHAT_IT_IS
from engine.experiments.grid import Point, describe, effective_choices, grid
from engine.experiments.results import Average, over_seeds
from engine.experiments.sweep import Sweep
from engine.experiments.tidy import tidy_csv
from engine.experiments.tuning import Best, best_settings
from engine.experiments.variance import Shares, variance_shares
from engine.experiments.wording import over_five_seeds
from engine.runtime.fingerprints import fingerprint
from engine.settings import METHOD_NAMES, SPECS, Settings, changed
from engine.text.corpus import Corpus

_LISTED_FAILURES = 3
_COLUMNS = (1, 3.4)
_FIVE_SEEDS = Place(Area.SWEEP, "five seeds")
_SUMMARY = Place(Area.SWEEP, "summary")


@dataclass(frozen=True)
class _Subject:
    """What a picture is of."""

    key: Hashable
    source: str
    asked: form.Request
    score: str
    title: str


@dataclass(frozen=True)
class _Summary:
    subject: _Subject
    averages: list[Average]
    is_whole: bool = False
    shares: Shares | None = None
    best: dict[str, Best] = field(default_factory=dict)


@dataclass
class _Finished:
    """The open sweep's points by their choices. They outlast a run that is started again."""

    key: Hashable = None
    points: dict[str, Point] = field(default_factory=dict)


def show(source: str, corpus: Corpus) -> None:
    left, right = (
        [st.expander("What to vary"), st.container()]
        if is_phone()
        else st.columns(_COLUMNS, gap="medium")
    )
    try:
        with left.container(gap="xsmall"):
            asked = form.show(corpus)
    except Error as error:
        with right.container(gap="xsmall"):
            notice(str(error), "warning")
            if before := slot_at(_SUMMARY).last:
                mark_stale("sweep", True)
                _picture(before)
        return
    with right.container(gap="xsmall"):
        _results(source, corpus, asked)


def _results(source: str, corpus: Corpus, asked: form.Request) -> None:
    test_sets = _test_sets(source, corpus, asked.base)
    key = ("sweep", source, corpus.fingerprint, corpus.options, asked, test_sets)

    def plan() -> Sweep:
        return Sweep(corpus, grid(asked.base, dict(asked.values)), test_sets, lab().cache)

    earlier = look_in_cache("sweep earlier", key, source, lambda: plan().cached_points())
    slot = _running(key, source, asked, plan)
    finished = visit().kept(_Finished)
    if finished.key != key:
        finished.key, finished.points = key, {}
    for point in (*(earlier.result or ()), *slot.parts):
        finished.points[describe(point.choices)] = point
    points = list(finished.points.values())
    titles, own = score_titles(*test_sets_for(source), TWINS), score_titles(*test_sets)
    scored = [name for name in own if not points or any(_has(p, name) for p in points)]
    usual = "men" if "men" in scored else next(iter(scored or own))
    score = SweepChoice.SCORE.one_of(titles, usual)

    with st.container(horizontal=True, vertical_alignment="center"):
        choose = SweepChoice.SCORE.keep
        select("Score", "score", titles, score, choose, label_visibility="collapsed", width=220)
        with st.container(key="status-sweep", vertical_alignment="center"):
            if status(slot, "Run the sweep", f"{len(points)} finished. " if points else ""):
                small(f"{len(points):,} configurations. Click one to open it on Compare.")
        download_button(
            "All scores as CSV",
            "all-scores",
            "sweep.csv",
            lambda: tidy_csv(points),
            icon=":material/download:",
            disabled=not points,
        )

    subject = _Subject(key, source, asked, score, titles[score])
    summarizing = slot_at(_SUMMARY)
    if not earlier.is_working:  # Until then the picture stays, and does not empty and fill again.
        summarizing = _summarizing(subject, points, slot.result is not None)
    summary = summarizing.last or _Summary(subject, [])
    if summarizing.last and summary.subject == subject:
        mark_stale("sweep", False)
        watch(summarizing)
        watch(earlier)
    else:
        waited_for = earlier if earlier.is_working else summarizing
        progress(waited_for, "Draw", stale=summarizing.last is not None)
    _picture(summary)
    if score == TWINS.name:
        small(f"For twins, {WHAT_IT_IS}. {WHAT_IT_FAVOURS}")
    _five_seeds(summary, corpus)
    _problems(points, score)
    if summary.best:
        _conclusions(summary.subject.source, summary)


def _test_sets(source: str, corpus: Corpus, base: Settings) -> tuple[TestSet, ...]:
    """Twins are swept alone, and only when on show: beside the others they double the time."""
    others = test_sets_for(source)
    chosen = SweepChoice.SCORE.one_of(score_titles(*others, TWINS), "")
    is_twins = chosen == TWINS.name or (not chosen and needs_twins(corpus, base, others))
    return (TWINS,) if is_twins else others


def _running(
    key: Hashable, source: str, asked: form.Request, plan: Callable[[], Sweep]
) -> Slot[Any]:
    """The link names a sweep that was cancelled, so that a reload does not start it again."""
    name = fingerprint(source, repr(asked))[:6]
    was_stopped = SweepChoice.STOPPED.text() == name
    start_below = NOTHING_LEFT if was_stopped else LONG_SECONDS
    slot = experiment("sweep", key, source, plan, lambda w: plan().run(w), start_below)
    stopped = name if slot.is_cancelled or (was_stopped and not slot.parts) else ""
    if stopped != SweepChoice.STOPPED.text():
        SweepChoice.STOPPED.keep(stopped or None)
    return slot


def _summarizing(subject: _Subject, points: list[Point], is_whole: bool) -> Slot[_Summary]:
    score = subject.score

    def summarize(_: object) -> _Summary:
        averages = over_seeds(points, score)
        if not is_whole:  # Shares of half a grid would mislead.
            return _Summary(subject, averages)
        shares, best = variance_shares(points, score), best_settings(points, score)
        return _Summary(subject, averages, True, shares, best)

    key = "summary", subject, frozenset(describe(point.choices) for point in points), is_whole
    return need(_SUMMARY, Task(key, summarize, owners=owners_of(subject.source)))


def _picture(summary: _Summary) -> None:
    subject = summary.subject
    charts_are_about(_about(subject))
    answer(_leader(summary))
    chart(
        "sweep",
        figures.sweep_figure(subject.asked, summary.averages, subject.title, _picture_width()),
        "The score at each value of the varied settings",
        on_pick=lambda index: _open(subject.source, summary.averages[index].settings),
    )


def _about(subject: _Subject) -> str:
    asked = subject.asked
    varied = "; ".join(f"{n} = {', '.join(map(SPECS[n].show, v))}" for n, v in asked.values)
    others = {name: value for name, value in changed(asked.base).items() if name not in asked.axes}
    rest = f"the defaults, with {describe(others)}" if others else "the defaults"
    return f"{title_of(subject.source)}, scored on {subject.title}. Varied: {varied}. Else {rest}."


def _five_seeds(summary: _Summary, corpus: Corpus) -> None:
    """Whether the leader's place is safe from the runner-up."""
    subject, ranked = summary.subject, sorted(summary.averages, key=lambda each: -each.value)
    models = {_name(each): each.settings for each in ranked}  # Ignored settings make twins.
    if not summary.is_whole or len(models) < 2 or subject.source != visit().view.corpus:
        slot_at(_FIVE_SEEDS).refuse(None)
        return
    leader, runner_up = list(models)[:2]
    pair = [(corpus, models[runner_up]), (corpus, models[leader])]
    test_sets = (TWINS,) if subject.score == TWINS.name else test_sets_for(subject.source)
    slot = seed_check(_FIVE_SEEDS, pair, test_sets, owners_of(subject.source))
    status(slot, CHECK, f"Is its lead over {runner_up} real?", quiet=True)
    for differences in slot.result or ():
        plain(over_five_seeds(runner_up, leader, differences, {subject.score: subject.title}))


def _picture_width() -> int:
    room = visit().width - 2 * PAGE_MARGIN
    return room if is_phone() else int(room * _COLUMNS[1] / sum(_COLUMNS))


def _leader(summary: _Summary) -> str:
    if not summary.averages:
        return "No scores yet."
    best, worst = (pick(summary.averages, key=lambda each: each.value) for pick in (max, min))
    gap = 100 * (best.value - worst.value)
    return (
        f"{_name(best)} does best{'' if summary.is_whole else ' so far'}: {best.value:.3f} on "
        f"{summary.subject.title}" + (f", {gap:.1f} points above the worst." if gap else ".")
    )


def _name(average: Average) -> str:
    varied = effective_choices(Point(average.choices, average.settings))
    details = [f"{short_name(n)} = {SPECS[n].show(v)}" for n, v in varied.items() if n != "method"]
    return METHOD_NAMES[average.settings.method] + (f" with {in_words(details)}" if details else "")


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
