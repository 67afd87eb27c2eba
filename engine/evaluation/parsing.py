"""From the lines of a test set to its items. A line that is no item is reported, never guessed."""

import csv
import re
from collections.abc import Sequence
from operator import itemgetter

from engine.evaluation.layout import (
    Cells,
    Layout,
    find_layout,
    is_heading,
    is_item,
    not_a_test_set,
    number,
)
from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet

_SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", _SPACES)
_SAMPLE_LINES = 100
_LONGEST_LINE = 10_000
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_SECTION = re.compile(r'"?:\s*(.*?)["\s,;|]*')

_Line = tuple[int, str, str]
"""Its number, its text and its section."""


def parse_test_set(lines: Sequence[str], *, name: str, title: str, file: str) -> TestSet:
    """A similarity set or an analogy set, whichever `lines` hold. Messages call them `file`."""
    content = _content(lines)
    sample = [text[:_LONGEST_LINE] for _, text, _ in content[:_SAMPLE_LINES]]
    separator = max(_SEPARATORS, key=lambda one: _fit(sample, one))
    rows = [_cells(text, separator) for text in sample]
    if not any(map(is_item, rows)):
        raise not_a_test_set(file)
    if separator == ",":
        rows = _with_decimal_commas(rows, _narrowest(rows))
    layout = find_layout(file, rows)
    reader = _RowReader(layout, separator, rows)

    items: list[tuple[str, ...]] = []
    ratings, sections, unreadable = [], [], []
    for line, text, section in content[layout.first_row :]:
        cells = _cells(text, separator)
        try:
            words, rating = reader.read(cells, text)
        except ValueError as problem:
            if items or not _is_title(cells, layout, separator):
                unreadable.append((line, str(problem)))
            continue
        items.append(words)
        ratings.append(rating)
        has_column = layout.section is not None and layout.section < len(cells)
        sections.append(cells[layout.section] if has_column else section)  # type: ignore[index]
    if not items or len(unreadable) > max(len(items), 3):
        raise not_a_test_set(file)
    found = {"name": name, "title": title, "items": tuple(items), "unreadable": tuple(unreadable)}
    if layout.rating is None:
        return AnalogySet(**found, sections=tuple(sections))  # type: ignore[arg-type]
    return SimilaritySet(**found, ratings=tuple(ratings))  # type: ignore[arg-type]


class _RowReader:
    def __init__(self, layout: Layout, separator: str, sample: list[Cells]) -> None:
        self._layout, self._separator = layout, separator
        self._words = itemgetter(*layout.words)
        self._needed = max(*layout.words, layout.rating or 0) + 1
        self._expected = "four words" if layout.rating is None else "two words and a rating"
        column = layout.rating
        self._has_points = column is not None and any(
            "." in cells[column] and number(cells[column]) is not None
            for cells in sample
            if column < len(cells)
        )

    def read(self, cells: Cells, text: str) -> tuple[tuple[str, ...], float]:
        """The words and the rating (0 for an analogy), or a `ValueError` that says why not."""
        if len(cells) != self._layout.width:
            cells = self._fitted(cells, text)
        words = self._words(cells)
        if "" in words:
            raise ValueError(f"a word is missing from “{_short(text)}”")
        if self._layout.rating is None:
            return words, 0
        cell = cells[self._layout.rating]
        if (rating := number(cell)) is None:
            raise ValueError(f"the rating “{_short(cell)}” is not a number")
        if self._has_points and _THOUSANDS.fullmatch(cell):
            raise ValueError(f"the comma in “{cell}” is unclear, as other ratings have a point")
        return words, rating

    def _fitted(self, cells: Cells, text: str) -> Cells:
        layout = self._layout
        if self._separator == "," and layout.rating == layout.width - 1:
            cells = _with_decimal_commas([cells], layout.width)[0]
        if len(cells) < self._needed and len(spaced := text.split()) == layout.width:
            return spaced  # Typed by hand, with spaces where the other lines have tabs.
        # Where spaces separate, a spare cell may mean that a phrase has shifted the others.
        is_shifted = self._separator == _SPACES and len(cells) > layout.width
        if is_shifted and layout.rating is not None:
            is_shifted = any(number(cell) is not None for cell in cells[layout.width :])
        if len(cells) < self._needed or is_shifted:
            raise ValueError(f"expected {self._expected}, found “{_short(text)}”")
        return cells


def _content(lines: Sequence[str]) -> list[_Line]:
    """The lines that are not empty, comments or section headings."""
    content, section = [], ""
    for line, text in enumerate(lines, 1):
        start = text[:1]
        if not start.isalnum():
            bare = text.strip().lstrip('\t;,|" \ufeff')
            if not bare or (bare.startswith("#") and not _is_header_of_numbers(bare)):
                continue
            if bare.startswith(":") and (heading := _SECTION.fullmatch(bare[:_LONGEST_LINE])):
                section = heading[1]
                continue
        if "#" in text and len(text) < _LONGEST_LINE:
            text = _COMMENT.sub("", text) or text
        content.append((line, text, section))
    return content


def _is_header_of_numbers(text: str) -> bool:
    """A # can also head the column that numbers the rows."""
    return bool(re.match(r'#"?[\t;,]\s*"?word', text, re.I))


def _cells(text: str, separator: str) -> Cells:
    if '"' in text and len(text) < _LONGEST_LINE:
        text = text.strip() if separator == _SPACES else text
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    elif separator == _SPACES:
        return text.split()
    else:
        cells = text.split(separator)
    cells = [*map(str.strip, cells)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _fit(sample: list[str], separator: str) -> float:
    """How many lines `separator` makes items of. Spaces lose ties, as words may hold spaces."""
    rows = [cells for text in sample if is_item(cells := _cells(text, separator))]
    if separator != _SPACES:
        return len(rows)
    # Spaces cut tab-separated lines too, but only tabs keep empty cells and phrases in place.
    return sum(
        not re.search(r"[\t;|]|,(?![0-9])", text.strip()) and is_item(text.split())
        for text in sample
    ) or len(rows) / (len(sample) + 1)


def _narrowest(rows: list[Cells]) -> int:
    """The width of a comma-separated file's rows, unless decimal commas have widened them."""
    rated = [cells for cells in rows if is_item(cells)]
    headers = [cells for cells in rows[: rows.index(rated[0])] if len(cells) >= 3]
    return len(headers[-1]) if headers else min(map(len, rated))


def _with_decimal_commas(rows: list[Cells], width: int) -> list[Cells]:
    """In cat,dog,7,5 the rating is 7.5, if the header or other rows show that there is one."""
    return [
        [*cells[:-2], joined]
        if len(cells) == width + 1
        and re.fullmatch("-?[0-9]+,[0-9]+", joined := ",".join(cells[-2:]))
        else cells
        for cells in rows
    ]


def _is_title(cells: Cells, layout: Layout, separator: str) -> bool:
    """Whether a line above the first item is a title, and not a first item gone wrong."""
    if layout.first_row:
        return False
    if is_heading(cells) or len(cells) < 2:
        return True
    is_near = len(layout.words) <= len(cells) <= layout.width
    return not is_near or (
        separator == _SPACES and not cells[0].islower() and len(cells) != layout.width
    )


def _short(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 60 else f"{text[:59]}…"
