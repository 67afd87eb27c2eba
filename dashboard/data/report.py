"""What was read from a corpus, and what training would make of it."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard.data import fields, phrases
from dashboard.server.jobs import Task
from dashboard.server.wording import for_page
from dashboard.state.addresses import base_of
from dashboard.state.choices import DataChoice
from dashboard.state.panels import with_suggestions
from dashboard.state.slots import Area, Place, Slot, enter, need, slot_at
from dashboard.state.sources import owners_of, test_sets_for, title_of
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.status import status
from dashboard.ui.style import MUTED, PANEL_COLORS
from dashboard.ui.text import for_chart, notice, plain, small
from dashboard.ui.widgets import chart, new_figure, table
from engine.analysis.corpus_report import CorpusReport, Dropped, Example, FileSummary, corpus_report
from engine.evaluation.coverage import UNCOVERED, needs_twins
from engine.settings import SPECS, Settings
from engine.text.corpus import Corpus
from engine.text.suggestions import Suggestion, suggest_settings


@dataclass
class _Tried:
    thresholds: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By source, the settings that were tried on its report."""


@dataclass(frozen=True, eq=False)
class _Reported:
    source: str
    corpus: Corpus
    suggestions: dict[str, Suggestion]
    settings: Settings
    report: CorpusReport
    needs_twins: bool


def show(source: str, reading: Slot[Corpus]) -> None:
    """While the corpus is read in another way, the report before stays, marked as out of date."""
    enter(Area.REPORT, base_of(source))
    charts_are_about(title_of(source))
    slot: Slot[_Reported] = slot_at(Place(Area.REPORT, "report"))
    tried = visit().kept(_Tried).thresholds.setdefault(source, {})
    if reading.result:
        need(slot.place, _reporting(source, reading.result, tried))
    step = slot if reading.result else reading
    shown = None if step.error else slot.last
    with st.container(key="progress-report"):
        status(step, "Read", "Out of date. " if shown else "")
    if shown:
        _report(source, shown, tried)


def _reporting(source: str, corpus: Corpus, tried: dict[str, Any]) -> Task[_Reported]:
    settings = dataclasses.replace(with_suggestions(Settings(), corpus), **tried)
    test_sets = test_sets_for(source)
    return Task(
        ("report", source, corpus.fingerprint, corpus.options, settings, test_sets),
        lambda _: _Reported(
            source,
            corpus,
            suggest_settings(corpus),
            settings,
            corpus_report(corpus, settings, test_sets),
            needs_twins(corpus, settings, test_sets),
        ),
        owners=owners_of(source),
    )


def _report(source: str, shown: _Reported, tried: dict[str, Any]) -> None:
    report, settings = shown.report, dataclasses.replace(shown.settings, **tried)
    with st.container(horizontal=True):
        st.metric("Files read" if Panel(source).item_id else "Parts", f"{len(report.files):,}")
        st.metric("Documents", f"{report.documents:,}")
        st.metric("Tokens", f"{report.tokens:,}")
        st.metric("Distinct words", f"{report.distinct_words:,}")
        st.metric("With a vector", f"{report.vocabulary:,}")
    if report.notes:
        notice("\n".join(report.notes))
    _suggestions(shown.suggestions)
    tokens, by_field, joined, files, thresholds, coverage = st.tabs(
        ["Text and tokens", "Fields", "Phrases", "Files", "Thresholds", "Coverage"],
        key="report-tab",
        on_change="rerun",
    )
    if tokens.open:
        tokens.html(_examples(report.examples))
    if by_field.open:
        with by_field:
            fields.show(shown.source, shown.corpus, DataChoice.TEXT.keep)
    if joined.open:
        with joined:
            phrases.show(source, report.phrases, DataChoice.TEXT.keep)
    if files.open:
        with files:
            _files(report)
    if thresholds.open:
        with thresholds:
            _thresholds(report, settings, tried)
    if coverage.open:
        with coverage:
            rows = [
                [c.title, c.covered, c.total, 100 * c.covered / c.total] for c in report.coverage
            ]
            table("coverage", ["Test set", "Covered", "Items", "Share"], rows, {"Share": "%.0f%%"})
            small("An item is covered when each of its words gets a vector. A score needs 20.")
            if shown.needs_twins:
                notice(f"{UNCOVERED} Compare scores it by twins, which need only the text.")


def _suggestions(suggestions: dict[str, Suggestion]) -> None:
    advice = {
        f"{SPECS[name].label} = {SPECS[name].show(suggestion.value)}": suggestion.reason
        for name, suggestion in suggestions.items()
    }
    if advice:
        reasons = [f"**{value}.** {reason}" for value, reason in advice.items()]
        about = "\n\n".join([*reasons, "Training applies each, unless you have set your own."])
        st.markdown(f"Suggested for this corpus: {', '.join(advice)}.", help=about)
    else:
        plain("The default settings suit a corpus of this size.")


def _examples(examples: Sequence[Example]) -> str:
    def chips(example: Example) -> str:
        return " ".join(f"<span>{escape(token)}</span>" for token in example.tokens)

    rows = "".join(
        f'<div><div class="lab-small lab-line">{escape(example.source)}</div>'
        f'<div class="lab-text" dir="auto">{escape(example.text)}</div></div>'
        f'<div dir="auto">{chips(example)}</div>'
        for example in examples
    )
    return f'<div class="lab-tokens">{rows}</div>'


def _files(report: CorpusReport) -> None:
    def row(file: FileSummary) -> list[object]:
        source = file.source
        encoding = (source.encoding or "") + " (guessed)" * source.encoding_guessed
        column = (source.column or "") + " (guessed)" * source.column_guessed
        return [source.name, source.format, encoding, column, file.documents, file.tokens]

    columns = ["File", "Format", "Encoding", "Column", "Documents", "Tokens"]
    table("files", columns, [row(file) for file in report.files])
    if report.skipped:
        st.markdown("**Skipped**")
        table(
            "skipped",
            ["File", "Why"],
            [[file.name, for_page(file.reason)] for file in report.skipped],
        )


def _thresholds(report: CorpusReport, settings: Settings, tried: dict[str, Any]) -> None:
    def loss(dropped: Dropped) -> str:
        if not dropped.words:
            return "nothing"
        return (
            f"{dropped.words:,} words, {dropped.tokens / report.tokens:.1%} of the text, such as "
            + ", ".join(dropped.examples[:4])
        )

    if report.problem:
        notice(report.problem, "warning")
    kept = ", ".join(f"{one.kept_share:.0%} of {one.word}" for one in report.most_thinned[:4])
    thinned = f"about {report.subsampled_tokens / report.tokens:.0%} of the text, and keeps {kept}"
    losses = {
        "min_count": loss(report.below_min_count),
        "max_vocab": loss(report.beyond_max_vocab),
        "subsample": thinned if kept else "nothing",
    }
    inputs, curve, top = st.columns([3, 4, 2])
    with inputs.container(gap="xxsmall"):
        for name, lost in losses.items():
            setting_input(name, settings, f"try-{name}", partial(tried.__setitem__, name))
            small(f"Drops {lost}.")
    with curve:
        chart("frequencies", _curve(report), "How often each word occurs, by its rank")
        small("The boxes only try values out. To train with one, set it under a panel's More.")
    with top:
        table("frequent-words", ["Word", "Count"], report.top_words, in_view=7)


def _curve(report: CorpusReport) -> go.Figure:
    counts = [count for _, _, count in report.curve]
    is_steep = max(counts) >= 100 * min(counts)  # Or powers of ten might label nothing.
    figure = new_figure(
        250,
        xaxis={"title": "Rank", "type": "log", "dtick": 1},
        yaxis={"title": "Count", "type": "log", "dtick": 1 if is_steep else None},
        showlegend=True,
    )
    for name, color, is_kept in (
        ("Gets a vector", PANEL_COLORS[0], True),
        ("Dropped", MUTED, False),
    ):
        points = [point for point in report.curve if (point[0] <= report.vocabulary) == is_kept]
        figure.add_scatter(
            name=name,
            x=[rank for rank, _, _ in points],
            y=[count for _, _, count in points],
            text=[f"{for_chart(word)}: {count:,}" for _, word, count in points],
            hoverinfo="text",
            mode="markers",
            marker={"color": color, "size": 5},
        )
    return figure
