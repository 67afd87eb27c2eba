"""What a column of a test set is, going by its cells where no heading says."""

import math
import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from engine.evaluation import endings

Column = Sequence[str]

# Narrower than float(), to which "nan" and "infinity" are numbers.
_NUMBER = re.compile(r"[-+]?([0-9]++([.,][0-9]*+)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_AS_ASCII = str.maketrans("−－．，％０１２３４５６７８９", "--.,%0123456789")
_MOST_TAGS = 12


def number(cell: str) -> float | None:
    """The number in `cell`, with a decimal point or a decimal comma."""
    cell = (cell if cell.isascii() else cell.translate(_AS_ASCII)).removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def has_few_values(cells: Column) -> bool:
    distinct = len(set(cells))
    return distinct <= _MOST_TAGS and len(cells) > 2 * distinct


def is_whole(cells: Column) -> bool:
    return all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells)


def counts_up(cells: Column) -> bool:
    return is_whole(cells) and list(map(int, cells)) == sorted(set(map(int, cells)))


def numbers_runs(cells: Column) -> bool:
    """Whether whole numbers each stand beside one run of rows, as a section's does."""
    runs = [cell for cell, _ in groupby(cells)]
    return is_whole(cells) and len(runs) == len(set(runs)) <= len(cells) / 2


def is_part_of_speech(cells: Column) -> bool:
    return all(endings.split(f"word_{cell}").stem == "word" for cell in cells)


def recombine_pairs(a: Column, a_star: Column, b: Column, b_star: Column) -> bool:
    """Whether the same word pairs stand on both sides, as they do in analogies.

    A word beside its category recurs too, but there many words share one partner.
    """
    left, right = set(zip(a, a_star, strict=True)), set(zip(b, b_star, strict=True))
    partners = min(len(set(b)), len(set(b_star)))
    return not left.isdisjoint(right) and 3 * partners > 2 * len(right)


def mean_among(columns: dict[int, Column]) -> int | None:
    """The one column that is the mean of the others, or of all but one, such as a deviation."""
    values = np.array([list(map(number, cells)) for cells in columns.values()], float)
    if len(values) < 3 or values.shape[1] < 2:
        return None
    is_given, values = ~np.isnan(values), np.nan_to_num(values)
    keys, found = list(columns), set()
    # A mean stands at either end, perhaps with its deviation.
    ends = {0, 1, len(keys) - 2, len(keys) - 1}
    for mean in ends:
        decimals = max(len(re.split("[.,]", f"{cell}.")[1]) for cell in columns[keys[mean]])
        for spare in ends if len(keys) > 4 else [mean]:
            raters = [column for column in range(len(keys)) if column not in (mean, spare)]
            with np.errstate(all="ignore"):
                gaps = values[raters].sum(axis=0) / is_given[raters].sum(axis=0) - values[mean]
            if np.mean(np.abs(gaps) <= min(10.0**-decimals, 0.05) + 1e-6) >= 0.8:
                found.add(keys[mean])
    return found.pop() if len(found) == 1 else None


def tags_among(columns: dict[int, Column]) -> list[int]:
    """Those of five or six columns that are not the four words of an analogy; none if unclear."""

    def unlikeliness(place: int) -> tuple[bool, bool, bool, int, bool]:
        own = set(columns[place])
        others = {cell for other, cells in columns.items() if other != place for cell in cells}
        return (
            len(own & others) > len(own) / 2,
            len(own) > len(columns[place]) / 2,
            not all(re.search(r"[-_:\d]|^[A-Z]{2}", cell) for cell in own if cell),
            len(own),
            min(columns) < place < max(columns),
        )

    ranked = sorted(columns, key=unlikeliness)
    spare = len(columns) - 4
    if spare not in (1, 2) or unlikeliness(ranked[spare - 1]) == unlikeliness(ranked[spare]):
        return []
    # Any line of prose could be six words, so two tags must both plainly be tags.
    is_plain = spare == 1 or not any(unlikeliness(ranked[1])[:2])
    return ranked[:spare] if is_plain else []
