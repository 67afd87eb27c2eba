"""Working out which columns of a test set hold the words, and which the rating."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from engine.errors import Error

Cells = list[str]

# Narrower than float(), to which "nan" and "infinity" are numbers.
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_WORD_LABEL = re.compile(r"(w|word|wort|mot|palabra|parola|term|token|item|concept)\W?_?[1-4a-d]")
_RATING_LABEL = re.compile(
    r"(score|rating|sim|similarity|simlex|relatedness|human|gold|judge?ment|mean|average|avg)s?"
)
_AVERAGE_LABEL = re.compile("mean|average|avg")
_SPREAD_LABEL = re.compile(r"sd|std|stdev|stddev|dev|deviation|var|variance|count|n|rank|min|max")
_INDEX_LABEL = re.compile(r"(pair|item|row)?[ _]?(id|index|no\.?|nr\.?|number|#)")
_SECTION_LABEL = re.compile("section|category|relation|type|group")
_LETTER_LABEL = re.compile(r"[abcd]([*'′]|_?star|_?prime)?")
_OTHER_LABEL = re.compile(
    "words?|first|second|third|fourth|left|right|source|target|pos|pairs?|analog(y|ies)|question|"
    "answer|expected"
)
_REMARK_LABEL = re.compile("(comment|remark|note)s?")
_NO_VALUE = frozenset(("n/a", "na", "nan", "none", "null", "inf", "?", "-", "#n/a"))
_MOST_TAGS = 12


@dataclass(frozen=True, kw_only=True)
class Layout:
    words: tuple[int, ...]
    """Two columns for similarity, four for analogy."""
    rating: int | None = None
    rating_label: str | None = None
    """Its heading, if it was chosen from several columns of numbers."""
    section: int | None = None
    width: int
    first_row: int
    """The first row below the header, or 0 if there is none."""


def number(cell: str) -> float | None:
    """The number in `cell`, with a decimal point or a decimal comma."""
    cell = cell.replace("−", "-").removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def is_item(cells: Cells) -> bool:
    """Whether a row has the shape of a pair with a rating, or of an analogy."""
    numbers = sum(number(cell) is not None for cell in cells)
    words = sum(map(bool, cells)) - numbers
    return words >= 4 or (words >= 2 and numbers >= 1)


def is_heading(cells: Cells) -> bool:
    """Whether a row that is no item has the vocabulary of a title or a header."""
    return not _lacks_value(cells) and (any(map(_is_label, cells)) or _is_numbered(cells))


def find_layout(name: str, rows: list[Cells], separator: str) -> Layout:
    """The layout of `rows`, the first rows of a file, of which at least one is an item."""
    shaped = [cells for cells in rows if is_item(cells)]
    rated = [cells for cells in shaped if any(number(cell) is not None for cell in cells)]
    # Titles and a wide header look like analogies, so a few rated rows can outweigh them.
    body = rated if len(rated) >= min(len(shaped) / 2, max(1, len(shaped) - 3)) else shaped
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    body = [cells for cells in body if len(cells) == width]
    numeric = [
        column
        for column, cells in enumerate(zip(*body, strict=True))
        if sum(number(cell) is not None for cell in cells) > sum(map(bool, cells)) / 2
    ]
    header = _header(rows, numeric, width)
    headings = _headings(rows[header] if header >= 0 else [], numeric, width)
    labels = [heading.lower() for heading in headings]
    if header >= 0:
        body = [cells for cells in body if cells is not rows[header]] or body
    columns = list(zip(*body, strict=True))
    words = [
        column
        for column in range(width)
        if column not in numeric and sum(map(bool, columns[column])) > len(body) / 2
    ]
    ratings = [
        column
        for column in numeric
        if not _INDEX_LABEL.fullmatch(labels[column])
        and not (words and column < words[0] and _counts_up(columns[column], words, numeric))
    ]
    named = sorted(
        (
            c
            for c in words
            if _WORD_LABEL.fullmatch(labels[c]) or _LETTER_LABEL.fullmatch(labels[c])
        ),
        key=labels.__getitem__,
    )
    first_row = header + 1
    section = next((c for c in range(width) if _SECTION_LABEL.fullmatch(labels[c])), None)

    if ratings and len(named) != 4:
        rating = _rating(name, ratings, labels)
        if len(named) != 2:
            named = _pair_columns(words, rating, section, columns)
        if len(named) < 2 or (len(named) > 3 and header < 0):
            raise Error(
                f"In {name} it is unclear which columns hold the words. Add a header that names "
                "them word1 and word2, and the ratings score."
            )
        if separator == ",":
            _check_not_split(name, columns[rating : rating + 2], labels[rating + 1])
        return Layout(
            words=tuple(named[:2]),
            rating=rating,
            rating_label=headings[rating] if len(ratings) > 1 else None,
            width=width,
            first_row=first_row,
        )

    if section is None and len(words) == 5 and len(named) != 4:
        first, last = (len(set(columns[column])) for column in (words[0], words[-1]))
        section = words[0] if first < last else words[-1] if last < first else None
    chosen = named if len(named) == 4 else [column for column in words if column != section]
    if len(chosen) != 4:
        raise not_a_test_set(name)
    return Layout(words=tuple(chosen), section=section, width=width, first_row=first_row)


def not_a_test_set(name: str, sign: str = "") -> Error:
    return Error(
        f"{name} is not a test set{sign and ': '}{sign}. Each line should hold two words and a "
        "rating (cat dog 8), or four words (man king woman queen)."
    )


def _headings(header: Cells, numeric: list[int], width: int) -> Cells:
    """One for each column, and one to spare. R writes none above its column of row numbers."""
    is_short = len(header) == width - 1 and 0 in numeric
    if is_short and not any(p.fullmatch(header[0].lower()) for p in (_INDEX_LABEL, _RATING_LABEL)):
        header = ["row number", *header]
    return header + [""] * (width + 1 - len(header))


def _pair_columns(
    words: list[int], rating: int, section: int | None, columns: list[tuple[str, ...]]
) -> list[int]:
    """The columns of `words`, less remarks after the rating and labels such as a part of speech."""
    for is_likely in (
        lambda column: column != section,
        lambda column: column < rating,
        lambda column: not _is_tag(columns[column]),
    ):
        if len(likely := list(filter(is_likely, words))) >= 2:
            words = likely
    return words


def _check_not_split(name: str, columns: list[tuple[str, ...]], next_label: str) -> None:
    """Unquoted, a decimal comma spills 6,09 over the rating's column and the next."""
    if len(columns) < 2 or not all(cell.isdecimal() for cells in columns for cell in cells):
        return
    if _REMARK_LABEL.fullmatch(next_label) or any(re.match("0[0-9]", c) for c in columns[1]):
        raise Error(
            f"In {name} a decimal comma seems to cut ratings such as {columns[0][0]},"
            f"{columns[1][0]} in two. Use a decimal point, or semicolons between the cells."
        )


def _header(rows: list[Cells], numeric: list[int], width: int) -> int:
    """The last row of labels before the first item, or -1."""
    found = -1
    for index, cells in enumerate(rows):
        if len(cells) < min(width, 3):
            continue
        values = [number(cells[column]) for column in numeric if column < len(cells)]
        labels = sum(map(_is_label, cells))
        if (values and None not in values) or (numeric and _lacks_value(cells[2:])):
            break
        if numeric:
            is_header = _is_numbered(cells) or labels >= 2 or (labels and len(cells) == width)
        else:  # Nothing but its words tells an analogy's header from an analogy.
            later = {cell for row in rows[index + 1 :] for cell in row}
            is_header = (labels >= 4 or _is_numbered(cells)) and later.isdisjoint(
                filter(None, cells)
            )
        if is_header:
            found = index
        elif not numeric and (found >= 0 or index >= 5):
            break
    return found


def _rating(name: str, candidates: list[int], labels: Cells) -> int:
    def having(pattern: re.Pattern[str], columns: list[int]) -> list[int]:
        return [c for c in columns if any(map(pattern.fullmatch, _parts(labels[c])))]

    spreads = having(_SPREAD_LABEL, candidates)
    rest = [column for column in candidates if column not in spreads]
    named = [column for column in rest if _names_a_rating(labels[column])]
    for choice in (candidates, rest, named, having(_AVERAGE_LABEL, named)):
        if len(choice) == 1:
            return choice[0]
    listed = ", ".join(labels[column] or str(column + 1) for column in (named or candidates)[:10])
    raise Error(
        f"{name} has several columns that could be the rating: {listed}. Delete the others, or "
        "give only the right one the heading score."
    )


def _names_a_rating(label: str) -> bool:
    """A mean is one if nothing says of what else: "Human (mean)" is, and "mean RT" is not."""
    parts = _parts(label)
    rest = [part for part in parts if not _AVERAGE_LABEL.fullmatch(part)]
    return any(map(_RATING_LABEL.fullmatch, rest or parts))


def _is_label(cell: str) -> bool:
    label = cell.lower()
    whole = (_WORD_LABEL, _LETTER_LABEL, _INDEX_LABEL, _SECTION_LABEL)
    if any(pattern.fullmatch(label) for pattern in whole):
        return True
    return any(_RATING_LABEL.fullmatch(p) or _OTHER_LABEL.fullmatch(p) for p in _parts(label))


def _lacks_value(cells: Cells) -> bool:
    return any(cell.lower() in _NO_VALUE for cell in cells)


def _is_numbered(cells: Cells) -> bool:
    """Word 1 beside Word 2, in any language."""
    return any(
        len(cell) > 1 and cell[-1] == "1" and cell[:-1] + "2" in cells and number(cell) is None
        for cell in cells
    )


def _parts(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", label)


def _is_tag(cells: tuple[str, ...]) -> bool:
    distinct = len(set(cells))
    return distinct <= _MOST_TAGS and len(cells) > 2 * distinct


def _counts_up(cells: tuple[str, ...], words: list[int], numeric: list[int]) -> bool:
    """Whether a column numbers the rows. A pair's only number is always its rating."""
    if len(numeric) == 1 and len(words) < 4:
        return False
    values = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    return len(values) == len(cells) and values == sorted(set(values))
