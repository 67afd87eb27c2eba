"""The paper's argument as a guided view: a step at a time, in one chart."""

import streamlit as st

from dashboard.server.jobs import LONG_SECONDS
from dashboard.state import actions
from dashboard.state.choices import SweepChoice
from dashboard.sweep.paper_charts import argument_figure
from dashboard.sweep.studies import KIND_TITLES, Subject, show_notes, side_by_side
from dashboard.ui.results import answer
from dashboard.ui.seed_check import CHECK
from dashboard.ui.status import status
from dashboard.ui.text import plain, small
from dashboard.ui.widgets import chart, segments, select
from dashboard.ui.window import is_phone
from engine.experiments.argument import STEPS, TUNED, models_at, step_before
from engine.experiments.claim import Kind
from engine.experiments.grid import configured
from engine.experiments.standings import Standing, Table, argument
from engine.experiments.wording import (
    coverage_of_intervals,
    method_name,
    what_it_did,
    where_they_stand,
)
from engine.settings import SPECS
from engine.text.corpus import Corpus

_HANDOVER = tuple(name for name in STEPS if name != TUNED)
_HOLM = "“Within chance” also allows for making three comparisons."


def show(source: str, corpus: Corpus) -> None:
    subject, step = Subject.of(source, corpus), SweepChoice.STEP.one_of(STEPS)
    slot = subject.run("argument", argument, _HANDOVER, LONG_SECONDS)
    standings: dict[str, Standing] = {each.step: each for each in slot.parts}
    verb = "Train the models"
    if step == TUNED and slot.result:
        slot, verb = subject.run("tuning", argument, (TUNED,), LONG_SECONDS), "Tune them"
        standings |= {each.step: each for each in slot.parts}
    here, kind = standings.get(step), SweepChoice.KIND.one_of(KIND_TITLES)
    table = here.tables.get(kind) if here else None

    _stepper(step)
    left, right = side_by_side(2.3, 1)
    with left.container(gap="xxsmall"):
        with st.container(key="argument-answer", gap="xxsmall"):
            if table:
                answer(where_they_stand(table))
                plain(what_it_did(step, table) if step_before(step) else "")
            elif here:
                plain(f"No {kind} set gives a score here." if here.tables else "There is no score.")
            else:
                status(slot, verb)
        tables = {
            name: each.tables[kind] for name, each in standings.items() if kind in each.tables
        }
        chart(
            "argument",
            argument_figure(tables, step, is_phone()),
            "Counting against word2vec, as word2vec's settings are handed over one at a time",
            about=f"{KIND_TITLES[kind]}. {subject.about()}\n{_settings(subject)}",
        )
    with right.container(gap="xsmall"):
        st.subheader(STEPS[step].title, anchor=False)
        plain(STEPS[step].text)
        keep = SweepChoice.KIND.keep
        select("Score", "kind", KIND_TITLES, kind, keep, label_visibility="collapsed")
        _open_button(subject, step, here)
        if table:
            _five_seeds(subject, step, kind)
            small(f"{_scores(table)} {coverage_of_intervals(1)} {_HOLM}")
        if here:
            show_notes(here.notes)


def _stepper(step: str) -> None:
    names, keep = list(STEPS), SweepChoice.STEP.keep
    titles = {name: f"{number}&nbsp;{STEPS[name].label}" for number, name in enumerate(names, 1)}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        segments("Step", "step", titles, step, keep, label_visibility="collapsed")
        st.space("stretch")
        for label, key, move in (("Back", "Left", -1), ("Next", "Right", 1)):
            place = names.index(step) + move
            st.button(
                label,
                shortcut=key,
                type="primary" if move > 0 else "secondary",
                disabled=not 0 <= place < len(names),
                on_click=keep,
                args=(names[place % len(names)],),
            )


def _open_button(subject: Subject, step: str, here: Standing | None) -> None:
    base = subject.setup.base
    if step == TUNED:
        models = dict(here.settings) if here else {}
    else:
        points = {m: configured(base, own[0]) for m, own in models_at(step, base).items()}
        models = {method: point.settings for method, point in points.items() if point.settings}
    # word2vec comes first, since Compare measures the other panels against A.
    panels = sorted(models.values(), key=lambda settings: settings.method != "sgns")
    st.button(
        "Open this step on Compare",
        icon=":material/compare_arrows:",
        help="Each method with the settings that do best overall." if step == TUNED else None,
        disabled=not panels,
        on_click=actions.open_on_compare,
        args=(subject.source, panels),
    )


def _five_seeds(subject: Subject, step: str, kind: Kind) -> None:
    slot = subject.run("argument seeds", argument, (step,), five_seeds=True)
    status(slot, CHECK, quiet=True)
    for checked in slot.parts:
        if table := checked.tables.get(kind):
            plain(f"With five seeds: {where_they_stand(table)}")


def _settings(subject: Subject) -> str:
    base = subject.setup.base
    first, last = (models_at(name, base)["svd"][0] for name in (_HANDOVER[0], _HANDOVER[-1]))
    changes = [
        f"{name} {SPECS[name].show(value)} to {SPECS[name].show(last[name])}"
        for name, value in first.items()
        if value != last[name]
    ]
    return f"Handed over: {', '.join(changes)}; for GloVe, unseen pairs in place of the shift."


def _scores(table: Table) -> str:
    scores = (f"{method_name(method)} {100 * score:.1f}" for method, score in table.scores.items())
    return f"Scores in points ({table.scope}): {', '.join(scores)}."
