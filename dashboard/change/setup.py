"""From the choices in the link to a corpus, its slices, and the study of them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.addresses import base_of
from dashboard.state.choices import ChangeChoice
from dashboard.state.links import decode_panel
from dashboard.state.slots import Area, Place, Slot, need, slot_at
from dashboard.state.sources import (
    corpus_slot,
    corpus_titles,
    fields_slot,
    may_have_fields,
    title_of,
)
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from engine.analysis.change.plan import EXAMPLE, MOST_SLICES, Plan, fields_to_slice_by, plan
from engine.analysis.change.study import Change
from engine.analysis.comparison import describe
from engine.errors import Error
from engine.runtime.threads import Workers
from engine.settings import SPECS, Settings
from engine.text.corpus import Corpus
from engine.text.fields import Field

PERIODS = range(2, MOST_SLICES + 1)

_OF_A_STUDY = (ChangeChoice.FIELD, ChangeChoice.PERIODS, ChangeChoice.BREAKS, ChangeChoice.SETTINGS)
_NO_FIELDS = (
    "This corpus has nothing to slice by. On the Data page, add a table with a column such as year "
    "beside its text, or files with years in their names. “Two panels” needs no fields."
)


@dataclass
class Setup:
    """As far as it has got."""

    source: str
    step: Slot[Any]
    """The step that it is at, for its progress or its error."""
    problem: str = ""
    fields: list[Field] = field(default_factory=list)
    by: Field | None = None
    plan: Plan | None = None


@dataclass(frozen=True, eq=False)
class Done:
    key: object
    source: str
    plan: Plan
    change: Change

    @property
    def owners(self) -> tuple[str, ...]:
        return _owners(self.source)

    @property
    def about(self) -> str:
        slicing = self.change.slicing
        return f"{title_of(self.source)}, by {slicing.field}: {describe(self.change.settings)}"


def prepare() -> Setup:
    """Until a corpus is chosen here it is the panels', if that can be sliced, or the example."""
    if ChangeChoice.TEXT.is_made:
        return _prepared(decode_panel(ChangeChoice.TEXT.text())[0].source)
    if may_have_fields(in_use := visit().view.corpus):
        setup = _prepared(in_use)
        if setup.fields or setup.step.is_working:
            return setup
    return _prepared(EXAMPLE)


def chosen_settings() -> dict[str, Any]:
    """Spelled as a panel's are, as in `method-sgns~dim-50`. What cannot be read is passed over."""
    chosen: dict[str, Any] = {}
    for part in ChangeChoice.SETTINGS.text().split("~"):
        name, _, text = part.partition("-")
        with suppress(KeyError, Error):
            Settings(**(more := chosen | {name: SPECS[name].parse(text)}))
            chosen = more
    return chosen


def keep_settings(chosen: dict[str, Any]) -> None:
    parts = (f"{name}-{SPECS[name].show(v)}" for name, v in chosen.items() if v is not None)
    ChangeChoice.SETTINGS.keep("~".join(parts) or None)


def chosen_groups(by: Field) -> list[str] | None:
    if not ChangeChoice.GROUPS.is_made:
        return None
    known = set(by.labels)
    return [each for each in dict.fromkeys(ChangeChoice.GROUPS.text().split("\n")) if each in known]


def study_slot(setup: Setup) -> tuple[Slot[Done], Done | None]:
    """With the latest result, which may be out of date."""
    slot: Slot[Done] = slot_at(Place(Area.CHANGE, "study"))
    try:
        if setup.plan and setup.step.task:
            need(slot.place, _studying(setup.source, setup.plan, ("change", setup.step.task.key)))
        else:
            slot.refuse(None)
    except Error as error:
        slot.refuse(str(error))
    is_example = setup.source == EXAMPLE and not any(each.is_made for each in _OF_A_STUDY)
    # The example needs no button, however slow the machine.
    if is_example and slot.awaits_start and not slot.is_cancelled:
        slot.start()
    # What was deleted must not linger as an out-of-date result.
    return slot, slot.last if slot.last and base_of(slot.last.source) in corpus_titles() else None


def _prepared(source: str) -> Setup:
    # By source, so that falling back on the example does not read the panels' corpus again.
    name = "corpus" if source != EXAMPLE else "example"
    setup = Setup(source, corpus_slot(source, Place(Area.CHANGE, name)))
    if not (corpus := setup.step.result):
        return setup
    setup.step = fields_slot(source, corpus, Place(Area.CHANGE, f"{name} fields"))
    if setup.step.result is None:
        return setup
    setup.fields = fields_to_slice_by(setup.step.result)
    if not setup.fields:
        setup.problem = _NO_FIELDS
        return setup
    names = {each.name: each for each in setup.fields}
    setup.by = names[ChangeChoice.FIELD.one_of(names)]
    setup.step = need(Place(Area.CHANGE, "plan"), _planning(source, corpus, setup.by))
    setup.plan = setup.step.result
    return setup


def _planning(source: str, corpus: Corpus, by: Field) -> Task[Plan]:
    asked: dict[str, Any] = {"chosen": chosen_settings()}
    if by.kind == "category":
        asked["groups"] = chosen_groups(by)
    else:
        asked["breaks"] = ChangeChoice.BREAKS.text()
        asked["periods"] = ChangeChoice.PERIODS.one_of([0, *PERIODS])
    key = "slices", source, corpus.fingerprint, corpus.options, by.name, repr(asked)
    return Task(key, lambda _: plan(corpus, by, lab().cache, **asked), owners=_owners(source))


def _studying(source: str, planned: Plan, key: tuple[object, ...]) -> Task[Done]:
    study, seconds = planned.study, 0.0
    if not lab().queue.has(key):
        study.check_memory(lab().job_bytes)
        seconds = study.seconds()

    def run(workers: Workers) -> Done:
        return Done(key, source, planned, study.run(workers))

    return Task(key, run, seconds, _owners(source))


def _owners(source: str) -> tuple[str, ...]:
    return tuple(filter(None, [Panel(source).item_id]))
