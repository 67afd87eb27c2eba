"""Words placed on axes that pairs of words define.

    axis        = Σ over pairs (unit(to) - unit(from))
    position(w) = cos(w, axis)

What the two words of a pair have in common cancels, and more pairs average out their accidents.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.errors import Error
from engine.model import Model
from engine.text.word_lists import split_cells

MOST_PAIRS = 20

Axis = tuple[tuple[str, str], ...]

_NO_LENGTH = 1e-10
_BETWEEN_ENDS = re.compile(r"<?->|[/:→⟷↔–—]| - | vs\.? ")


@dataclass(frozen=True, eq=False)
class Placement:
    axes: tuple[Axis, ...]
    positions: np.ndarray
    """Words by axes."""
    agreement: tuple[float | None, ...]
    """For each axis, the mean cosine between its pairs' offsets; `None` with a single pair."""


def read_axis(text: str) -> Axis:
    """Pairs as in `he she, man woman`. Blank text gives no pairs."""
    cells = split_cells(text)
    if len(cells) == 2 and all(len(_ends(cell)) == 1 for cell in cells):  # he, she
        return ((cells[0], cells[1]),)
    pairs = []
    for cell in cells:
        ends = _ends(cell)
        if len(ends) != 2:
            raise Error(
                f"“{cell[:60]}” is not a pair. Give two words, and put a comma before the "
                "next two: he she, man woman."
            )
        pairs.append((ends[0], ends[1]))
    if len(pairs) > MOST_PAIRS:
        raise Error(f"An axis takes up to {MOST_PAIRS} pairs, not {len(pairs):,}.")
    return tuple(pairs)


def write_axis(axis: Axis) -> str:
    return ", ".join((" / " if " " in "".join(pair) else " ").join(pair) for pair in axis)


def place(model: Model, words: Sequence[str], axes: Sequence[Axis]) -> Placement:
    positions, agreement = [], []
    for axis in axes:
        ends = 2 * len(axis)
        poles = [word for pair in axis for word in pair]
        cosines = model.cosines_among([model.row(word) for word in (*poles, *words)])
        with_offsets = cosines[:, 1:ends:2] - cosines[:, 0:ends:2]
        between_offsets = with_offsets[1:ends:2] - with_offsets[0:ends:2]
        if between_offsets.sum() < _NO_LENGTH:
            raise Error(
                f"The two ends of “{write_axis(axis)[:60]}” lie at the same place, so they give no "
                "direction. Choose words that differ."
            )
        positions.append(with_offsets[ends:].sum(axis=1) / np.sqrt(between_offsets.sum()))
        agreement.append(_mean_cosine(between_offsets) if len(axis) > 1 else None)
    return Placement(tuple(axes), np.column_stack(positions), tuple(agreement))


def _ends(pair: str) -> list[str]:
    """A mark between the two ends is optional, and lets an end be a phrase."""
    words = pair.split()
    if len(words) == 2 and ": " not in pair:
        return words
    ends = [end.strip() for end in _BETWEEN_ENDS.split(pair)]
    return ends if len(ends) == 2 and all(ends) else words


def _mean_cosine(products: np.ndarray) -> float:
    length = np.sqrt(np.maximum(products.diagonal(), _NO_LENGTH))
    return float((products / np.outer(length, length))[np.triu_indices(len(products), 1)].mean())
