"""Working out which columns of a test set hold the words, and which the rating."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import Error
from engine.evaluation.columns import (
    Column,
    counts_up,
    has_few_values,
    is_part_of_speech,
    is_whole,
    mean_among,
    number,
    numbers_runs,
    recombine_pairs,
    tags_among,
)

Cells = list[str]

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
_PAIR_HEADINGS = ("source target", "question answer", "word answer", "singular plural")
_ADD_HEADER = "add a header with the names word1, word2 and so on, and section or score."
_NO_VALUE = frozenset(("n/a", "na", "nan", "none", "null", "inf", "?", "-", "#n/a"))


@dataclass(frozen=True, kw_only=True)
class Layout:
    words: tuple[int, ...]
    """Two columns for similarity, four for analogy."""
    rating: int | None = None
    has_raters: bool = False
    """The rating is the mean of other columns, of which a row may have more or fewer."""
    section: int | None = None
    width: int
    first_row: int
    """The first row below the header, or 0 if there is none."""
    note: str | None = None
    """What had to be chosen, and how to choose otherwise."""


@dataclass(frozen=True, kw_only=True)
class _Table:
    """A file's first rows. Lists of numbers name its columns."""

    name: str
    headings: Cells
    labels: Cells
    """The headings in lower case."""
    columns: Sequence[Column]
    words: list[int]
    named: list[int]
    """Those of `words` that are headed like word1 or a*, in that order."""
    numbers: list[int]
    """Other than row numbers."""
    sections: list[int]
    first_row: int


def is_item(cells: Cells) -> bool:
    """Whether a row has the shape of a pair with a rating, or of an analogy."""
    numbers = sum(number(cell) is not None for cell in cells)
    words = sum(map(bool, cells)) - numbers
    return words >= 4 or (words >= 2 and numbers >= 1)


def is_heading(cells: Cells) -> bool:
    """Whether a row that is no item has the vocabulary of a title or a header."""
    return not _lacks_value(cells) and (any(map(_is_label, cells)) or _is_numbered(cells))


def is_pair_heading(cells: Cells) -> bool:
    """Whether a row heads two columns of words. A pair such as left right does not."""
    labels = [cell.lower() for cell in cells]
    are_named = all(map(_names_a_word, labels))
    return are_named or _is_numbered(cells) or " ".join(labels) in _PAIR_HEADINGS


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
    # A pair's only number is always its rating.
    may_count = bool(words) and (len(numeric) > 1 or len(words) >= 4)
    numbers = [
        column
        for column in numeric
        if not _INDEX_LABEL.fullmatch(labels[column])
        and not (may_count and column < words[0] and counts_up(columns[column]))
    ]
    named = [column for column in words if _names_a_word(labels[column])]
    table = _Table(
        name=name,
        headings=headings,
        labels=labels,
        columns=columns,
        words=words,
        named=sorted(named, key=labels.__getitem__),
        numbers=numbers,
        sections=[c for c in range(width) if _SECTION_LABEL.fullmatch(labels[c])],
        first_row=header + 1,
    )
    return _analogies(table) if _holds_analogies(table) else _pairs(table, separator)


def _holds_analogies(table: _Table) -> bool:
    """Numbers need not be ratings: they may number the sections."""
    ratings = [column for column in table.numbers if column not in table.sections]
    words = [column for column in table.words if column not in table.sections]
    if not table.numbers or len(table.named) == 4 or (not ratings and len(words) >= 4):
        return True
    if not ratings and len(words) == 3 and all(_is_label(table.labels[c]) for c in words):
        return not any(is_part_of_speech(table.columns[c]) for c in words)  # It lacks a column.
    four = [table.columns[column] for column in words]
    if len(four) != 4 or len(table.named) == 2 or any(map(is_part_of_speech, four)):
        return False
    if len(table.named) == 3 or recombine_pairs(*four):
        return True
    is_rated = any(_names_a_rating(table.labels[column]) for column in ratings)
    are_sections = all(numbers_runs(table.columns[column]) for column in ratings)
    return are_sections and not is_rated and len(_pair_columns(table, ratings[0])) == 4


def _analogies(table: _Table) -> Layout:
    words = [column for column in table.words if column not in table.sections]
    guessed = [
        column
        for column in table.numbers
        if is_whole(table.columns[column])
        and not counts_up(table.columns[column])
        and not _names_a_rating(table.labels[column])
    ]
    if len(table.named) == 4:
        words, guessed = table.named, []
    elif len(words) > 4:
        tags = tags_among({column: table.columns[column] for column in words})
        words, guessed = [column for column in words if column not in tags], tags[::-1]
    if len(words) != 4:
        raise not_a_test_set(table.name)
    if [table.labels[column][-1] for column in table.named] in (list("123"), list("abc")):
        # The answer, headed like target, may stand anywhere.
        words.sort(key=lambda column: (column not in table.named, table.labels[column]))
    section, note = next(iter(table.sections + guessed), None), None
    if not table.sections and section is not None:
        note = f"column {section + 1} was taken as the sections. To choose otherwise, {_ADD_HEADER}"
    elif table.numbers and not table.sections and len(table.named) < 3:
        note = f"it was read as analogies, without its numbers. If they are ratings, {_ADD_HEADER}"
    width, first_row = len(table.columns), table.first_row
    return Layout(words=tuple(words), section=section, width=width, first_row=first_row, note=note)


def _pairs(table: _Table, separator: str) -> Layout:
    mean = mean_among({column: table.columns[column] for column in table.numbers})
    rating, note = _rating(table, mean)
    words = table.named if len(table.named) == 2 else _pair_columns(table, rating)
    if len(words) < 2 or (len(words) > 3 and not table.first_row):
        raise Error(
            f"In {table.name} it is unclear which columns hold the words. Add a header that names "
            "them word1 and word2, and the ratings score."
        )
    if separator == "," and rating != mean:
        _check_not_split(table.name, table.columns[rating : rating + 2], table.labels[rating + 1])
    return Layout(
        words=tuple(words[:2]),
        rating=rating,
        has_raters=rating == mean and rating == table.numbers[0],
        width=len(table.columns),
        first_row=table.first_row,
        note=note,
    )


def not_a_test_set(name: str, sign: str = "") -> Error:
    return Error(
        f"{name} is not a test set{sign and ': '}{sign}. Each line should hold two words and a "
        "rating (cat dog 8), four words (man king woman queen), or one of at least five "
        "pairs that are related alike (cat cats)."
    )


def _headings(header: Cells, numeric: list[int], width: int) -> Cells:
    """One for each column, and one to spare. R writes none above its column of row numbers."""
    is_short = len(header) == width - 1 and 0 in numeric
    if is_short and not any(p.fullmatch(header[0].lower()) for p in (_INDEX_LABEL, _RATING_LABEL)):
        header = ["row number", *header]
    return header + [""] * (width + 1 - len(header))


def _pair_columns(table: _Table, rating: int) -> list[int]:
    """The columns of words, less remarks after the rating and labels such as a part of speech."""
    words = table.words
    for is_likely in (
        lambda column: column not in table.sections[:1],
        lambda column: column < rating,
        lambda column: not has_few_values(table.columns[column]),
    ):
        if len(likely := list(filter(is_likely, words))) >= 2:
            words = likely
    return words


def _check_not_split(name: str, columns: Sequence[Column], next_label: str) -> None:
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


def _rating(table: _Table, mean: int | None) -> tuple[int, str | None]:
    """The column of ratings, and a note if there were others. `mean` is the mean of the rest."""
    name, candidates, labels = table.name, table.numbers, table.labels

    def having(pattern: re.Pattern[str], columns: list[int]) -> list[int]:
        return [c for c in columns if any(map(pattern.fullmatch, _parts(labels[c])))]

    spreads = having(_SPREAD_LABEL, candidates)
    rest = [column for column in candidates if column not in spreads]
    named = [column for column in rest if _names_a_rating(labels[column])]
    if len(candidates) == 1:
        return candidates[0], None
    for choice in (rest, named, having(_AVERAGE_LABEL, named)):
        if len(choice) == 1:
            return choice[0], f"the ratings were taken from “{table.headings[choice[0]][:60]}”."
    if mean is not None:
        return mean, (
            f"the ratings were taken from column {mean + 1}, the mean of the others. To choose "
            "another, give it the heading score."
        )
    listed = ", ".join(labels[column] or str(column + 1) for column in (named or candidates)[:10])
    raise Error(
        f"{name} has several columns that could be the rating: {listed}. Delete the others, or "
        "give only the right one the heading score."
    )


def _names_a_word(label: str) -> bool:
    return bool(_WORD_LABEL.fullmatch(label) or _LETTER_LABEL.fullmatch(label))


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
    stems = {cell[:-1] for cell in cells if len(cell) > 1 and cell[-1] == "2"}
    return any(cell[-1:] == "1" and cell[:-1] in stems and number(cell) is None for cell in cells)


def _parts(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", label)
