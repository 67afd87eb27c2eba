"""Finding a table's header and its column of text."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import regex

from engine.files.streams import Unreadable
from engine.files.tables import Row, filled
from engine.text import unspaced
from engine.text.readers.reading import Findings, Reading

SAMPLE_ROWS = 200
_HEADER_WITHIN = 30
_SAMPLE_CHARACTERS = 2000
_USUAL_NAMES = frozenset(
    """text texts texte texto testo tekst body content contents sentence sentences document
    review comment message tweet paragraph article abstract transcript utterance""".split()  # noqa: SIM905
)
_SURE_NAMES = ("text", "full_text", "tweet.full_text")
_WITHDRAWN = ("[deleted]", "[removed]")  # What Reddit leaves of a post.
_TAG = r"(?i)</?({})(\s+[\w-]+=[^<>]{{1,2000}})?\s?/?>"
_INLINE_TAG = regex.compile(_TAG.format("a|b|i|u|em|strong|span|font"))
_BREAKING_TAG = regex.compile(_TAG.format("br|p|div|li|ul|ol|h[1-6]|hr|img|blockquote|pre|code"))
_ENTITY = regex.compile(r"&#?[A-Za-z0-9]{2,8};")
_LETTER = regex.compile(r"\p{L}")
_LABEL = regex.compile(r"(?=.*[\p{L}#])(?!.*[.!?。]$)\S+( \S+){0,3}")


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    first_row: int
    """Where the data starts, below any title and header; 0 if there is no header."""
    column: int


def is_column_name(cell: str, column: str | None) -> bool:
    return _key(cell) in _USUAL_NAMES or (column is not None and _key(cell) == _key(column))


def column_text(file: Reading, rows: Iterator[Row], sheet: str | None = None) -> Iterator[str]:
    """The cells of the chosen or guessed column, each as a paragraph. The others are fields."""
    rows, column = filled(rows), file.options.column
    sample = list(islice(rows, SAMPLE_ROWS))
    layout = find_layout(file.name, sample, column)
    record(file, layout.names, layout.column, guessed=column is None)
    names, width, overlong = distinct(layout.names), len(layout.names), 0
    rows = chain(sample[layout.first_row :], rows)
    while batch := list(islice(rows, SAMPLE_ROWS)):
        # Other programs write empty cells at the end of a row, but never full ones.
        if layout.first_row and max(map(len, batch)) > width:
            for index, row in enumerate(batch):
                if any(row[width:]):
                    overlong += 1
                    if layout.column == width - 1 and file.decoder:
                        # Text with separators, left unquoted.
                        batch[index] = [*row[: width - 1], ", ".join(row[width - 1 :])]
        cells = list(islice(zip_longest(*batch, fillvalue=""), width))
        texts = cells[layout.column] if layout.column < len(cells) else [""] * len(batch)
        fields = [(names[at], one) for at, one in enumerate(cells) if at != layout.column]
        if sheet and "sheet" not in names:
            fields.append(("sheet", (sheet,)))
        yield file.cells.keep([*map(as_paragraph, texts)], fields)
    if overlong and file.decoder:
        file.notes.append(
            f"some rows ({overlong:,}) have more cells than the header. Check that text with "
            "a separator in it is quoted."
        )


def distinct(names: Sequence[str]) -> list[str]:
    """A name for each column, even if its label is empty or was used before."""
    found: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or str(number)
        while name in found:
            name = f"{name} {number}"
        found[name] = None
    return list(found)


def as_paragraph(cell: str) -> str:
    """Text that was collected from the web often has bits of HTML left in it."""
    if cell in _WITHDRAWN:
        return ""
    if "<" in cell:
        cell = _BREAKING_TAG.sub(" ", _INLINE_TAG.sub("", cell))
    if "&" in cell:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    return cell.replace("\n", " ") + "\n\n"


def record(findings: Findings, names: Sequence[str], index: int, guessed: bool) -> None:
    findings.columns, findings.column = tuple(filter(None, names)), names[index]
    findings.column_guessed = guessed and len(findings.columns) > 1


def find_layout(name: str, sample: list[Row], column: str | None) -> Layout:
    if not sample:
        raise Unreadable(name, "is a table with nothing in it.")
    header = _header(sample, column)
    first_row = 0 if header is None else header + 1
    body = sample[first_row:]
    labels = [] if header is None else [" ".join(cell.split()) for cell in sample[header]]
    while labels and not labels[-1]:
        labels.pop()
    # A column without a label counts if most rows have it; otherwise it is overflow.
    width = max(len(labels), sorted(map(len, body))[len(body) // 2] if body else 0)
    if header is None:
        width = max(map(len, body))
    elif is_column_name(labels[-1], column):
        width = len(labels)
    names = tuple(
        (labels[index] if index < len(labels) else "")
        or (str(index + 1) if any(_cells(body, index)) else "")
        for index in range(width)
    )
    return Layout(names, first_row, choose_column(name, names, body, column))


def choose_column(name: str, names: Sequence[str], body: list[Row], column: str | None) -> int:
    if column is not None:
        for spellings, wanted in ((names, column), ([*map(_key, names)], _key(column))):
            if wanted in spellings:
                return spellings.index(wanted)
        if regex.fullmatch("[1-9][0-9]{0,5}", column) and int(column) <= len(names):
            return int(column) - 1
        offered = ", ".join(label[:40] for label in islice(filter(None, names), 20))
        raise Unreadable(name, f"has no column “{column}”. Choose one of: {offered}.")
    amounts = [text_amount(body, index) for index in range(len(names))]
    if "text" in (keys := [*map(_key, names)]) and not amounts[keys.index("text")]:
        label = names[keys.index("text")]
        raise Unreadable(name, f"has no text in its column “{label}”. Choose another column.")
    if not any(amounts):
        raise Unreadable(name, "is a table with no column of text.")
    # A telling name decides between columns of text, but does not make one out of labels.
    weights = [20 if key in _SURE_NAMES else 2 if key in _USUAL_NAMES else 1 for key in keys]
    return max(range(len(names)), key=lambda index: amounts[index] * weights[index])


def text_amount(body: list[Row], index: int) -> float:
    """Letters in the column. Addresses and codes are long too, but have no spaces."""
    return sum(
        len(_LETTER.findall(cell)) * (1 if " " in cell or unspaced.RUN.search(cell) else 0.02)
        for cell in _cells(body, index)
    )


def _header(sample: list[Row], column: str | None) -> int | None:
    counts = [sum(bool(cell.strip()) for cell in row) for row in sample]
    usual = max(Counter(counts).items(), key=lambda count: count[::-1])[0]
    # Titles and comments above a header fill fewer cells than the table does.
    candidates = [
        index
        for index, count in enumerate(counts[:_HEADER_WITHIN])
        if (count >= min(2, usual) or _heads_numbered_rows(sample[index], usual))
        and not sample[index][0].startswith("# ")
    ]
    if column is not None and not column.isdecimal():
        for index in candidates:
            if _key(column) in map(_key, sample[index]):
                return index
    for index in candidates:
        keys = [*map(_key, sample[index])]
        if sum(count >= usual for count in counts[:index]) > 1:
            break
        # A name such as "review" that comes again in its column is the rows' category.
        if ("text" in keys or _are_labels(sample[index])) and any(
            key in _USUAL_NAMES and [*map(_key, _cells(sample, place))].count(key) == 1
            for place, key in enumerate(keys)
        ):
            return index
    first = next((index for index in candidates if counts[index] >= usual / 2), None)
    if first is None:
        return None
    body = sample[first + 1 :]
    headed = [(label.strip(), _cells(body, index)) for index, label in enumerate(sample[first])]
    questions = [label for label, cells in headed if _is_asked(label, cells)]
    others = [label for label, _ in headed if label and label not in questions]
    if questions and len(headed) > 1 and _are_labels(others):
        return first
    # A survey heads its columns with whole sentences, so then it takes more to be sure.
    stands_out = _unlike if _are_labels(sample[first]) else _plainly_heads
    return first if any(stands_out(label, cells) for label, cells in headed) else None


def _heads_numbered_rows(row: Row, usual: int) -> bool:
    """pandas and R leave the column of row numbers without a label."""
    return len(row) == usual == 2 and not row[0].strip()


def _are_labels(row: Row) -> bool:
    return all(len(cell) <= 60 and _LABEL.fullmatch(cell.strip()) for cell in row if cell.strip())


def _unlike(label: str, cells: list[str]) -> bool:
    """Whether `label` stands out from the cells below: as a word over numbers or sentences."""
    if not label.strip() or not cells:
        return False
    numbers = sum(not _LETTER.search(cell) for cell in cells)
    sentences = sum(" " in cell or len(cell) > 2 * len(label) for cell in cells)
    return max(numbers, 0 if " " in label.strip() else sentences) > len(cells) / 2


def _is_asked(label: str, cells: list[str]) -> bool:
    """Whether it is a question over its answers."""
    return label.endswith("?") and len(cells) >= 2 and not any(c.endswith("?") for c in cells[:10])


def _plainly_heads(label: str, cells: list[str]) -> bool:
    """Whether it is a name over nothing but numbers or dates."""
    is_name = _LABEL.fullmatch(label) and not any(map(str.isdigit, label))
    return bool(is_name) and len(cells) >= 2 and all(cell[0].isdigit() for cell in cells)


def _cells(body: list[Row], index: int) -> list[str]:
    cells = (row[index].strip()[:_SAMPLE_CHARACTERS] for row in body if index < len(row))
    return list(filter(None, cells))


def _key(label: str) -> str:
    return " ".join(label.split()).casefold()
