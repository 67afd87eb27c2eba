"""The step and the word that the views look at."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from dashboard.change.setup import Done
from dashboard.server.jobs import Task
from dashboard.state.choices import ChangeChoice, choose
from dashboard.state.slots import Area, Place, Slot, need
from dashboard.state.view import LONGEST_WORD
from dashboard.ui.results import UNFILTERED
from dashboard.ui.widgets import select, text_field
from engine.analysis.change.study import Change
from engine.runtime.threads import Workers

Result = TypeVar("Result")


def ask(name: str, done: Done, key: Hashable, run: Callable[[Workers], Result]) -> Slot[Result]:
    """A slot for quick work on a finished study."""
    return need(Place(Area.CHANGE, name), Task((name, done.key, key), run, owners=done.owners))


def chosen_step(found: Change) -> int | None:
    """Links count steps from 1."""
    number = ChangeChoice.STEP.one_of([0, *range(1, len(found.steps) + 1)])
    return number - 1 if number else None


def current_step(found: Change) -> int:
    if (number := chosen_step(found)) is not None:
        return number
    return max(range(len(found.steps)), key=lambda at: found.steps[at].changed_count)


def keep_step(number: int) -> None:
    ChangeChoice.STEP.keep(number + 1)


def step_input(found: Change, number: int | None) -> None:
    if len(found.steps) > 1:
        arrow = " → " if found.slicing.is_ordered else " and "
        titles = {at: arrow.join(step.labels) for at, step in enumerate(found.steps)}
        select(
            "Between",
            "change-step",
            titles,
            number,
            keep_step,
            label_visibility="collapsed",
            width=235,
        )


def current_word(found: Change) -> str:
    """Until one is chosen, the most changed of those that have a whole path."""
    if word := ChangeChoice.WORD.text().strip()[:LONGEST_WORD]:
        return word
    step = found.steps[current_step(found)]
    changed = step.words[: step.changed_count]
    return next((w for w in changed if all(w in each.index for each in found.steps)), step.words[0])


def go_to(word: str, step: int | None = None, part: str = "word") -> None:
    choose(
        {
            ChangeChoice.PART: part,
            ChangeChoice.WORD: word.strip()[:LONGEST_WORD] or None,
            ChangeChoice.STEP: None if step is None else step + 1,
            ChangeChoice.OTHERS: None,
        }
    )


def word_input(word: str, apply: Callable[[str], None]) -> None:
    text_field(
        "Word",
        "change-word",
        word,
        apply,
        width=170,
        icon=":material/search:",
        placeholder="Find a word",
        autocomplete="off",
        help=UNFILTERED,
        label_visibility="collapsed",
    )
