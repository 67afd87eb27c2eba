"""From the lines of a test set to its items. A line that is no item is reported, never guessed."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from engine.evaluation import related_pairs
from engine.evaluation.columns import number
from engine.evaluation.layout import (
    Cells,
    Layout,
    find_layout,
    is_heading,
    is_item,
    is_pair_heading,
    not_a_test_set,
)
from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet
from engine.files.tables import best_separator, sample_rows, trimmed

_SPACES = " "
_SEPARATED = re.compile(r"[\t;|]|,(?![0-9])")
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 50_000
_LONGEST_LINE = 10_000
_COMMENT = re.compile(r"(?<!\s)\s++#(\s.*)?$")
_MOST_TITLES = 8
_LINES_A_CELL = 5
_OPEN_CELL = re.compile(r'(^|[\t;,])"[^"\t;,][^"]*$')
_CLOSED_CELL = re.compile(r'[^"]*[^"\t;,]"([\t;,]|$)')
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\0-\x08\x1a\ufeff]")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")

_Line = tuple[int, str, str]
"""Its number, its text and its section."""


def parse_test_set(lines: Sequence[str], *, name: str, title: str, file: str) -> TestSet:
    """A similarity set or an analogy set, whichever `lines` hold. Messages call them `file`."""
    content = _content(lines)
    sample = [text[:_LONGEST_LINE] for _, text, _ in content[:_SAMPLE_LINES]]
    while len(sample) > _MOST_TITLES and sum(map(len, sample)) > _SAMPLE_CHARACTERS:
        sample.pop()
    separator = _separator(sample)
    rows = [_cells(text, separator) for text in sample]
    if sum(map(is_item, rows)) < len(rows) / 2 and (between := _separator_of_bare_pairs(sample)):
        return _bare_pairs(content, between, name=name, title=title, file=file)
    if not any(map(is_item, rows)):
        raise not_a_test_set(file, _example(content))
    if separator == ",":
        rows = _with_decimal_commas(rows, _narrowest(rows))
    layout = find_layout(file, rows, separator)
    reader = _RowReader(layout, separator, rows)

    items: list[tuple[str, ...]] = []
    sections: list[str] = []
    ratings, unreadable = [], []
    for place, (line, text, section) in enumerate(content[layout.first_row :]):
        cells = _cells(text, separator)
        try:
            words, rating = reader.read(cells, text)
        except ValueError as problem:
            is_above = not items and not section and place < _MOST_TITLES
            if not (is_above and _is_title(cells, layout)):
                unreadable.append((line, str(problem)))
            continue
        items.append(words)
        ratings.append(rating)
        if layout.section is not None and layout.section < len(cells):
            # Merged cells name a section on its first row only.
            section = cells[layout.section] or (sections[-1] if sections else "")
        sections.append(section)
    if not items or len(unreadable) > max(len(items), 3):
        raise not_a_test_set(file, "in line {}, {}".format(*unreadable[0]) if unreadable else "")
    found: dict[str, Any] = {"items": tuple(items), "unreadable": tuple(unreadable)}
    found |= {"name": name, "title": title, "note": layout.note}
    if layout.rating is None:
        return AnalogySet(**found, sections=tuple(sections))
    return SimilaritySet(**found, ratings=tuple(ratings))


def _separator_of_bare_pairs(sample: list[str]) -> str | None:
    """What separates the lines' two words, if that is all that they hold."""

    def share(separator: str) -> float:
        return sum(_is_bare_pair(_cells(text, separator)) for text in sample) / len(sample)

    return next((separator for separator in "\t;,| " if share(separator) >= 0.7), None)


def _is_bare_pair(cells: Cells) -> bool:
    return len(cells) == 2 and all(cell and number(cell) is None for cell in cells)


def _bare_pairs(content: list[_Line], separator: str, **names: str) -> AnalogySet:
    pairs: list[tuple[str, str, str]] = []
    unreadable = []
    for place, (line, text, section) in enumerate(content):
        cells = _cells(text, separator)
        if not pairs and place < _MOST_TITLES and (len(cells) < 2 or is_pair_heading(cells)):
            continue
        if not _is_bare_pair(cells) and len(spaced := text.split()) == 2:
            cells = spaced
        if _is_bare_pair(cells):
            pairs.append((section, cells[0], cells[1]))
        else:
            unreadable.append((line, f"expected two words, found “{_short(text)}”"))
    if len(pairs) < related_pairs.FEWEST or len(unreadable) > len(pairs):
        raise not_a_test_set(names["file"], _example(content))
    return related_pairs.analogies(pairs, tuple(unreadable), **names)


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
            is_shifted &= not layout.has_raters  # A shift still shows: the rating is a word.
        if len(cells) < self._needed or is_shifted:
            raise ValueError(f"expected {self._expected}, found “{_short(text)}”")
        return cells


def _content(lines: Sequence[str]) -> list[_Line]:
    """The lines that are not empty, comments or section headings."""
    content, section = [], ""
    for line, text in _records(lines):
        start = text[:1]
        if not start.isalnum():
            bare = text.strip().lstrip('\t;,|" \ufeff')
            if not bare or (bare.startswith(("#", "```")) and not _is_header_of_numbers(bare)):
                continue
            if bare.startswith(":"):
                section = bare[1:_LONGEST_LINE].lstrip().rstrip('",;| \t\xa0')
                continue
        if "#" in text and len(text) < _LONGEST_LINE:
            text = _COMMENT.sub("", text) or text
        content.append((line, text, section))
    return content


def _records(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Numbered lines. Those that one quoted cell spans are joined."""
    index = 0
    while index < len(lines):
        first, text = index, lines[index]
        if '"' in text and _OPEN_CELL.search(text[:_LONGEST_LINE]):
            following = enumerate(lines[first + 1 : first + _LINES_A_CELL], first + 1)
            closing = next((later for later, more in following if '"' in more), first)
            if _CLOSED_CELL.match(lines[closing]):
                index, text = closing, " ".join(lines[first : closing + 1])
        yield first + 1, text if text.isprintable() else _CONTROLS.sub("", text)
        index += 1


def _is_header_of_numbers(text: str) -> bool:
    """A # can also head the column that numbers the rows."""
    return bool(re.match(r'#"?[\t;,]\s*"?word', text, re.I))


def _cells(text: str, separator: str) -> Cells:
    if '"' in text and len(text) < _LONGEST_LINE:
        text = text.strip() if separator == _SPACES else text
        cells = next(iter(sample_rows([text], separator)), [])
    elif separator == _SPACES:
        return text.split()
    else:
        cells = text.split(separator)
    return trimmed([*map(str.strip, cells)])


def _separator(sample: list[str]) -> str:
    """Whichever makes items of the most lines.

    Spaces would cut tab-separated lines too, but only tabs keep phrases and empty cells in place.
    So they compete with just the lines that have no other separator.
    """

    def items(lines: list[str], separator: str) -> int:
        return sum(is_item(_cells(text, separator)) for text in lines)

    spaced = items([text for text in sample if not _SEPARATED.search(text.strip())], _SPACES)
    best = best_separator(lambda separator: (items(sample, separator), separator != "|"))
    return best if items(sample, best) >= max(spaced, items(sample, _SPACES) / 2, 1) else _SPACES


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


def _is_title(cells: Cells, layout: Layout) -> bool:
    """Whether a line above the first item is a title, and not a first item gone wrong."""
    if layout.first_row:
        return False
    is_sentence = len(cells) != layout.width and "".join(cells)[:1].isupper()
    return len(cells) < 2 or is_heading(cells) or (is_sentence and number(cells[-1]) is None)


def _example(content: list[_Line]) -> str:
    """A line from below any title and header."""
    return "".join(f"line {line} is “{_short(text)}”" for line, text, _ in content[:4][-1:])


def _short(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 60 else f"{text[:59]}…"
