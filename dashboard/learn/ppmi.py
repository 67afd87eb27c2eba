"""Lesson 2: from counts to PPMI."""

from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from dashboard.learn import choices, typed_text
from dashboard.learn.figures import BLUE, ORANGE, axis, heat_map, label, log_axis, word_lists
from dashboard.learn.layout import ending, formula, heading, matrix_places, part, tex
from dashboard.learn.study import Study
from dashboard.state.choices import LearnChoice
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.finished import finished
from dashboard.ui.results import latest
from dashboard.ui.style import MUTED
from dashboard.ui.text import notice, plain, small
from dashboard.ui.widgets import chart, new_figure, select
from engine.analysis.comparison import describe
from engine.errors import Error
from engine.lessons import association, plan
from engine.lessons.association import SHIFTS, Cell, Survival, Weighed
from engine.lessons.questions import Question, figure
from engine.settings import SPECS, Settings

_PROSE = """
    Raw counts mostly tell which words are common. The better question is whether two words meet
    **more often than chance** would have them meet. Divide the count by what chance predicts and
    take the logarithm: that is *pointwise mutual information*, PMI, and 0 means no surprise.
    Keeping only the **positive** values gives PPMI. At 1, α and k do nothing; see below for why
    one would move them.
"""
_CORPUS_PROSE = """
    PMI is easily impressed: one meeting with a rare word looks like a great surprise.
    **Smoothing** raises each context's total to a power α below 1, so that rare contexts are
    expected more often and surprise less. The **shift** k keeps a pair only if it beats chance
    k times over.
"""
_HEIGHT = 312


def show(study: Study | None) -> None:
    question = _on_typed_text()
    panels = plan.ppmi_experiment(_on_corpus(study)) if study else []
    ending(question, study, "Does smoothing, or a shift, make better vectors here?", panels)


def _on_typed_text() -> Question | None:
    settings = choices.settings(
        typed_text.settings(), LearnChoice.PPMI_ALPHA, LearnChoice.PPMI_SHIFT
    )
    text, picture = part("Count the surprise, not the meetings", _PROSE)
    with text:
        for choice, column in zip(
            (LearnChoice.PPMI_ALPHA, LearnChoice.PPMI_SHIFT), st.columns(2), strict=True
        ):
            with column:
                choices.setting(choice, settings)
        pickers = st.container()
        typed_text.editor(height=215)
        dropped = ", some words dropped" if settings.subsample or settings.min_count > 1 else ""
        small(
            f"Counted as in lesson 1: window {settings.window}, {settings.weighting} "
            f"weighting{dropped}."
        )
    try:
        counted = typed_text.tally()
        weighed = association.weigh(counted, settings.alpha, settings.value("shift"))
    except Error as error:
        with picture:
            notice(str(error))
        return None

    titles, place = dict(enumerate(weighed.words)), []
    asked = {LearnChoice.PPMI_WORD: "Word w", LearnChoice.PPMI_CONTEXT: "Context c"}
    for choice, opening, column in zip(
        asked, weighed.opening_cell(), pickers.columns(2), strict=True
    ):
        place.append(choice.one_of(titles, opening))
        with column:
            select(asked[choice], choice.value, titles, place[-1], choice.keep)
    cell = weighed.cell(*place)
    with picture:
        weighed_with = replace(counted.settings, alpha=settings.alpha, shift=settings.shift)
        charts_are_about(f"The lesson's typed text: {describe(weighed_with)}.")
        _heat_maps(weighed, counted.shown(place), *place)
        _worked(cell, weighed)
    return association.question(cell)


def _heat_maps(weighed: Weighed, rows: list[int], word: int, context: int) -> None:
    def pick(place: int) -> None:
        row, column = divmod(place, len(rows))
        LearnChoice.PPMI_WORD.keep(rows[row])
        LearnChoice.PPMI_CONTEXT.keep(rows[column])

    words = [weighed.words[row] for row in rows]
    marked = [(rows.index(word), rows.index(context))]
    left = f"{weighed.surviving} of {weighed.seen} cells left"
    if weighed.surviving == weighed.seen:
        left += "; raise k to lose some"
    sides = (
        ("counts", "Before: counts. Click any cell.", weighed.counts),
        ("ppmi", f"After: PPMI. {left}.", weighed.ppmi),
    )
    for (name, title, matrix), column in zip(sides, matrix_places(), strict=True):
        with column.container(gap=None):
            heading(title)
            chart(name, heat_map(matrix[rows][:, rows], words, words, _HEIGHT, marked), title, pick)


def _worked(cell: Cell, weighed: Weighed) -> None:
    plain(
        f"The count of “{cell.word}” with “{cell.context}” is #(w,c) = {figure(cell.count)}. "
        f"Its row adds up to #(w) = {figure(cell.word_total)}, and its column to "
        f"#(c) = {figure(cell.context_total)}. The totals of all columns, each to the power α, "
        f"add up to {figure(cell.smoothed_total)}."
    )
    share, expected = tex(cell.context_share, 4), tex(cell.expected, 3)
    lines = [
        r"\text{context's share } P_\alpha(c) &= \frac{\#(c)^\alpha}{\sum_{c'} \#(c')^\alpha} = "
        rf"\frac{{{tex(cell.context_total)}^{{{weighed.alpha:g}}}}}{{{tex(cell.smoothed_total)}}}"
        f" = {share}",
        rf"\text{{count by chance}} &= \#(w) \cdot P_\alpha(c) = {tex(cell.word_total)} \cdot "
        f"{share} = {expected}",
    ]
    if cell.pmi is None:
        lines.append(r"\text{PPMI} &= 0 \quad \text{(never seen, and 0 has no logarithm)}")
    else:
        lines += [
            r"\text{PMI} &= \ln \frac{\#(w,c)}{\text{count by chance}} = "
            rf"\ln \frac{{{tex(cell.count)}}}{{{expected}}} = \ln {tex(cell.ratio)} = "
            + tex(cell.pmi),
            rf"\text{{PPMI}} &= \max(0,\ \text{{PMI}} - \ln k) = \max(0,\ {tex(cell.pmi)} - "
            rf"{tex(cell.log_shift)}) = \mathbf{{{tex(cell.value)}}}",
        ]
    formula(*lines)


def _on_corpus(study: Study) -> Settings:
    settings = choices.settings(plan.smoothed(study.base), LearnChoice.PPMI_CORPUS_ALPHA)
    text, picture = part("Two cures for flukes, on a real corpus", _CORPUS_PROSE)
    with text:
        left, right = st.columns(2)
        with left:
            choices.setting(LearnChoice.PPMI_CORPUS_ALPHA, settings, "α on the corpus")
        with right:
            about = SPECS["shift"].help
            shift = choices.slider(
                "k on the corpus", LearnChoice.PPMI_CORPUS_SHIFT, SHIFTS, 1, help=about
            )
        word = choices.word_box()
        study.caption(replace(settings, shift=shift))
    with picture:
        slot = study.compute(association.survival, [settings])
        if survival := latest(slot, "Count"):
            _corpus_charts(survival, shift)
        if slot.result:
            _strongest(study, settings, word)
    return replace(settings, shift=shift)


def _corpus_charts(survival: Survival, shift: int) -> None:
    left, right = st.columns(2)
    with left.container(gap=None):
        heading("Rare contexts lose weight" if survival.alpha < 1 else "At α = 1 nothing changes")
        chart("smoothing", _smoothing(survival), "Change in PMI against the context's total")
    with right.container(gap=None):
        heading("The cells that survive the shift")
        chart("survival", _surviving(survival, shift), "Share of cells above 0, for each k")
    left_over = survival.surviving[survival.alpha][SHIFTS.index(shift)]
    plain(
        f"Of {survival.cells:,} cells, {survival.seen:,} hold a count. At k = {shift}, "
        f"{left_over:,} of those ({left_over / survival.seen:.0%}) stay above 0."
    )


@finished
def _smoothing(survival: Survival) -> go.Figure:
    words, totals, changes = zip(*survival.landmarks, strict=True)
    figure = new_figure(
        250,
        margin={"l": 0, "r": 30, "t": 25, "b": 0},
        xaxis=log_axis("The context's total #(c)", totals),
        yaxis=axis("Change in PMI", zerolinecolor=MUTED),
    )
    figure.add_scatter(
        x=totals,
        y=changes,
        text=[label(word) for word in words],
        mode="lines+markers+text",
        textposition=["top center", *["top left"] * (len(words) - 2), "bottom right"],
        line={"color": BLUE},
        cliponaxis=False,
        hovertemplate="%{text}: %{y:+.2f}<extra></extra>",
    )
    return figure


@finished
def _surviving(survival: Survival, shift: int) -> go.Figure:
    figure = new_figure(
        250,
        showlegend=True,
        xaxis=axis("Shift k"),
        yaxis=axis("Share of the seen pairs", tickformat=".0%", range=[0, 1.03]),
    )
    for alpha, cells in survival.surviving.items():
        line = {"color": BLUE} if alpha == survival.alpha else {"color": MUTED, "dash": "dot"}
        shares = (cells / survival.seen).tolist()
        figure.add_scatter(name=f"α = {alpha:g}", x=SHIFTS, y=shares, mode="lines", line=line)
    figure.add_scatter(
        name=f"k = {shift}",
        x=[shift],
        y=[shares[SHIFTS.index(shift)]],
        mode="markers",
        marker={"color": ORANGE, "size": 11},
    )
    return figure


def _strongest(study: Study, settings: Settings, word: str) -> None:
    if strongest := latest(
        study.compute(association.strongest_contexts, [settings], word), "Count"
    ):
        if strongest.example.note:
            notice(strongest.example.note)
        heading(
            f"The contexts of “{strongest.example.word}” with the highest PMI, and their totals"
        )
        lists = {
            f"α = {alpha:g}": [f"{context} ({figure(total, 1)})" for context, total in contexts]
            for alpha, contexts in strongest.contexts.items()
        }
        word_lists("strongest-contexts", lists)
