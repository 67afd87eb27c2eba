"""The panels' scores: the sentence on top, each panel's headline, and the chart of them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape

import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.panels import PanelState, analogy_slot
from dashboard.state.slots import Area, Place, need, settle
from dashboard.ui.interval_chart import Series, dots, interval_figure
from dashboard.ui.status import watch
from dashboard.ui.text import for_chart, notice, plain, small
from dashboard.ui.widgets import chart, table
from dashboard.ui.window import halves
from engine.analysis.comparison import describe, in_words, verdict, what_differs
from engine.evaluation.differences import Difference, compare_scores
from engine.evaluation.scores import Score, score_titles
from sample_corpora import TEST_SETS

_HEADLINES = 3
_FAVOURITES = ("men", "simlex", "google_add")
_SHORT_TITLES = {"simlex": "SimLex", "google_add": "Google analogies"}
_SIMILARITY = "how well the model ranks pairs of words as people do, from 0 (chance) to 1"
_ANALOGY = "the share of questions like “man is to king as woman is to what?” answered correctly"

Scores = dict[str, Score]


@dataclass(frozen=True, eq=False)
class Board:
    states: Sequence[PanelState]
    scores: dict[int, Scores]
    """For each panel that has a model, the scores that are in so far."""
    titles: dict[str, str]
    """Every score that some panel has or will have."""
    differences: dict[int, dict[str, Difference]]
    """Each later panel minus the first."""
    is_complete: bool

    @property
    def headlines(self) -> list[str]:
        """The user's own test sets first, then the best known, among those that give a score."""

        def gives_score(name: str) -> bool:
            have = [scores[name] for scores in self.scores.values() if name in scores]
            return any(score.value is not None for score in have) or not (have or self.is_complete)

        def rank(name: str) -> tuple[bool, bool]:
            return name.removesuffix("_add") in TEST_SETS, name not in _FAVOURITES

        usable = [name for name in self.titles if gives_score(name) and not name.endswith("_mul")]
        return sorted(usable, key=rank)[:_HEADLINES]


def scoreboard(states: Sequence[PanelState]) -> Board:
    slots = {state.index: analogy_slot(state) for state in states}
    settle(slots.values())
    scores, keys = {}, []
    titles: dict[str, str] = {}
    owners: list[str] = []
    for state in states:
        watch(slots[state.index])
        if trained := state.trained:
            scores[state.index] = trained.similarities | (slots[state.index].result or {})
            keys.append((state.index, trained.key, trained.test_sets, len(scores[state.index])))
            owners += trained.owners
            for test_set in trained.test_sets:
                titles |= score_titles(test_set)
    is_complete = not any(slot.is_working for slot in slots.values())

    def compare(_: object) -> dict[int, dict[str, Difference]]:
        everyone = list(scores.values())
        return {i: compare_scores(scores[0], own, everyone) for i, own in scores.items() if i}

    differences: dict[int, dict[str, Difference]] = {}
    if 0 in scores and len(scores) > 1:
        slot = need(
            Place(Area.PANELS, "differences"),
            Task(("differences", *keys), compare, owners=tuple(owners)),
        )
        watch(slot)
        differences = slot.result or {}
    return Board(states, scores, titles, differences, is_complete)


def show_summary(board: Board) -> None:
    if len(board.states) == 1:
        text = "Add a panel to see what a setting changes, and whether that is more than chance."
    elif failed := [state.letter for state in board.states if state.slot.error]:
        text = f"There is no comparison while panel {failed[0]} has no result. The panel says why."
    elif not all(state.is_current for state in board.states):
        text = "The comparison follows when every panel is up to date."
    else:
        text = " ".join(_sentences(board, brief=len(board.states) > 2)) or "Comparing…"
    changes = [change for panel in board.differences.values() for change in panel.values()]
    has_stars = any(change.beyond_chance for change in changes)
    key = ' <span class="lab-small lab-line">Below, * is beyond chance.</span>' if has_stars else ""
    st.html(f'<div class="lab-text" role="status">{escape(text)}{key}</div>')


def _sentences(board: Board, brief: bool) -> list[str]:
    first, sentences = board.states[0], []
    for index, differences in board.differences.items():
        other = board.states[index]
        assert first.trained and other.trained
        text = verdict(first.letter, other.letter, differences, board.scores[0], brief)
        models = first.trained.model, other.trained.model
        sentences.append(text if brief else f"{text} {what_differs(*models)}")
    return sentences


def show_headline(board: Board, state: PanelState) -> None:
    scores, cells = board.scores.get(state.index), []
    for name in board.headlines if scores is not None else ():
        title = escape(_SHORT_TITLES.get(name, board.titles[name]))
        score, change = (scores or {}).get(name), board.differences.get(state.index, {}).get(name)
        value = score.show() if score else "n/a" if board.is_complete else "…"
        cells.append(
            f'<div title="{escape(_details(score, change))}" data-score="{escape(name)}">'
            f'<div class="lab-line lab-small">{title}</div>'
            f'<div class="lab-line"><b>{value}</b>{_change(score, change)}</div></div>'
        )
    if scores is not None and not cells:
        cells = [
            '<div class="lab-small">No test set applies to this vocabulary. You can add your own '
            "on the Data page.</div>"
        ]
    outdated = "" if state.is_current else " lab-outdated"
    st.html(f'<div class="lab-scores{outdated}">{"".join(cells)}</div>')


def _change(score: Score | None, change: Difference | None) -> str:
    if score is None or change is None:
        return ""
    text = score.show(change.value, signed=True).removesuffix("%")
    if change.beyond_chance:
        return f'<span class="lab-change real">{text}*</span>'
    return f'<span class="lab-change">{text}</span>'


def _details(score: Score | None, change: Difference | None) -> str:
    if score is None or score.note:
        return (score and score.note) or ""
    text = (
        f"{score.title}: {_ANALOGY if score.is_analogy else _SIMILARITY}. "
        f"Its 95% interval is {score.show(score.low)} to {score.show(score.high)}, "
        f"on {score.covered:,} of {score.total:,} items."
    )
    if change:
        judgement = "beyond chance (*)" if change.beyond_chance else "within chance"
        text += f" The difference from A is {judgement}."
    return text


def show_all(board: Board) -> None:
    st.subheader("All scores", anchor=False)
    if not any(score.value is not None for s in board.scores.values() for score in s.values()):
        if board.scores:
            notice("No test set has 20 items that these words cover, so there are no scores.")
        _table(board)
        return
    left, right = halves()
    with left:
        chart("scores", _figure(board), "Every panel's scores, with 95% intervals")
    with right:
        if len(board.states) > 2:
            for sentence in _sentences(board, brief=False):
                plain(sentence)
        _table(board)
        small(
            "Similarity is Spearman's correlation with people's ratings, and analogies are the "
            "share answered correctly. A difference is paired, on the items that all panels cover, "
            "and * marks one beyond chance after Holm's correction. Intervals cover the choice of "
            "test items, not the seed or the corpus."
        )
        if letters := [state.letter for state in board.states if _mul_collapses(board, state)]:
            small(
                f"3CosMul is far below 3CosAdd in {in_words(letters)}. It divides by the cosine "
                "with the question's first word, which in sparse PPMI is near 0 for many rare "
                "words, so those win. Go by 3CosAdd there."
            )


def _mul_collapses(board: Board, state: PanelState) -> bool:
    values = {name: score.value or 0 for name, score in board.scores.get(state.index, {}).items()}
    return bool(state.trained and state.trained.model.is_sparse) and any(
        value < values.get(name.removesuffix("_mul") + "_add", 0) / 2
        for name, value in values.items()
        if name.endswith("_mul")
    )


def _table(board: Board) -> None:
    rows = []
    for name, title in board.titles.items():
        for index, scores in board.scores.items():
            if score := scores.get(name):
                change = board.differences.get(index, {}).get(name)
                rows.append(
                    [
                        title,
                        board.states[index].letter,
                        score.value,
                        score.low,
                        score.high,
                        *((change.value, change.low, change.high) if change else (None,) * 3),
                        change and ("beyond *" if change.beyond_chance else "within"),
                        score.note or f"{score.covered:,} of {score.total:,}",
                    ]
                )
    columns = ["Test set", "Panel", "Score", "Low", "High"]
    columns += ["Minus A", "Its low", "Its high", "Chance?", "Covered"]
    formats = dict.fromkeys(columns[2:5], "%.3f") | dict.fromkeys(columns[5:8], "%+.3f")
    if rows:
        table("scores", columns, rows, formats, in_view=13)
    for test_set in dict.fromkeys(s.test_set for p in board.scores.values() for s in p.values()):
        if test_set.unreadable:
            count = len(test_set.unreadable)
            small(f"{test_set.title}: {count:,} lines could not be read. See the Data page.")


def _figure(board: Board) -> go.Figure:
    series = []
    for index, scores in board.scores.items():
        trained = board.states[index].trained
        settings = trained.model.settings if trained else None
        label = describe(settings) if settings else "imported"
        name = f"{board.states[index].letter}: {label if len(label) < 40 else label[:38] + '…'}"
        series.append(Series(index, name, dots([scores.get(key) for key in board.titles])))
    labels = (
        f"{for_chart(title[:30])}<br><i>{_coverage(board, key)} covered</i>"
        for key, title in board.titles.items()
    )
    return _draw(tuple(labels), tuple(series))


def _coverage(board: Board, name: str) -> str:
    shares = sorted(s[name].covered / s[name].total for s in board.scores.values() if name in s)
    return "–".join(dict.fromkeys(f"{share:.0%}" for share in shares[:1] + shares[-1:])) or "…"


@lru_cache(maxsize=64)
def _draw(labels: tuple[str, ...], series: tuple[Series, ...]) -> go.Figure:
    title = "Score, with its 95% interval"
    return interval_figure(labels, series, 26 + 9 * len(series), title=title)
