"""A question with a computed answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count

_OPTIONS = 4


@dataclass(frozen=True)
class Question:
    prompt: str
    options: tuple[str, ...]
    """Numbers, or phrases of our own. Only the prompt and the explanation quote a user's words."""
    answer: str
    explanation: str


def numeric_question(
    prompt: str, right: float, slips: Iterable[float], explanation: str, decimals: int = 2
) -> Question:
    """The wrong options are what the likely `slips` give, as far as they differ visibly."""
    options = [round(right, decimals)]
    spares = (right + step * max(1, round(abs(right) / 2)) for step in count(1))
    for slip in chain(slips, spares):
        value = round(slip, decimals)
        # Options a rounding error apart would fail a student who did the sum correctly.
        if all(abs(value - other) > max(0.02, 0.05 * abs(other)) for other in options):
            options.append(value)
        if len(options) == _OPTIONS:
            break
    spelled = tuple(figure(option, decimals) for option in sorted(options))
    return Question(prompt, spelled, figure(options[0], decimals), explanation)


def figure(value: float, decimals: int = 2) -> str:
    """`value` without trailing zeros: 3, 0.5 or 1,204.67."""
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
