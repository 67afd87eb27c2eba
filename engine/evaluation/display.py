"""Scores as a notebook shows them."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.runtime.notebook import card


class Line(NamedTuple):
    test_set: str
    value: str
    interval: str
    covered: str
    note: str


def scores_html(title: str, lines: Mapping[str, Line], are_sections: bool) -> str:
    said: dict[str, list[str]] = {}
    for key, line in lines.items():
        if line.note:
            said.setdefault(line.note, []).append(key)
    names = ["Items"] if are_sections else ["Key", "Test set"]
    return card(
        title,
        [
            [*(key, line.test_set)[: len(names)], line.value, line.interval, line.covered]
            for key, line in lines.items()
        ],
        header=[*names, "Score", "95% interval", "Covered"],
        numbers=range(len(names), len(names) + 3),
        notes=[f"{', '.join(keys)}: {note}." for note, keys in said.items()],
    )
