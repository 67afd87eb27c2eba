"""Saying that an action was refused: beside its control, and for as long as that holds."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dashboard.state.visit import visit
from dashboard.ui.text import notice
from engine.errors import Error


@dataclass
class Refusal:
    message: str
    typed: str | None = None
    """What the user typed, which stays in the field to be corrected."""
    instead_of: str | None = None
    """The value that is still in effect."""
    is_drawn: bool = False


@dataclass
class _Refusals:
    by_control: dict[str, Refusal] = field(default_factory=dict)


def refusals() -> dict[str, Refusal]:
    """By the name of the control."""
    return visit().kept(_Refusals).by_control


def attempt(action: Callable[[], object], near: str | None = None) -> Callable[[], None]:
    """`action` as a callback. Its refusal shows at `show_refusal(near)`, or at the page's top."""

    def callback() -> None:
        visit().messages = []
        refusals().pop(near or "", None)
        try:
            action()
        except Error as error:
            if near:
                refusals()[near] = Refusal(str(error))
            else:
                visit().messages = [str(error)]

    return callback


def show_refusal(control: str) -> None:
    if refusal := refusals().get(control):
        refusal.is_drawn = True
        notice(refusal.message, "warning")


def finish_run() -> None:
    """Drop the refusals whose controls are gone.

    A click outside a popover both enters a value and hides its field, so that is said here instead.
    """
    for control, refusal in list(refusals().items()):
        if not refusal.is_drawn:
            refusals().pop(control, None)
            if refusal.typed is not None:
                visit().messages.append(f"{refusal.message} Nothing was changed.")
        refusal.is_drawn = False
