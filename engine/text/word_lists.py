"""Lists of words, as people type or paste them.

    pets: cat dog         pets:             cat, ice cream, tea         - cat
    drinks: tea wine      cat               ["cat", "dog"]              - ice cream
                          guinea pig                                    - tea

Line ends, commas, semicolons and tabs always separate. A space does too, except in a list whose
other items are single words: there, "ice cream" can only be meant as one entry.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

import regex

IsEntry = Callable[[str], bool]
"""Says that a text is one entry whatever it looks like, as when a model has a vector for it."""

_LONGEST_PHRASE = 3
_BULLET = regex.compile(r"^(?:[-*•–]|\d+[.)])\s+(?=.*\p{L})")
# A name has a letter, so that 10:30 has none.
_HEADING = regex.compile(r"([^:：,\p{L}]*\p{L}[^:：,]*)[:：](?!//)(.*)")
_BRACKETED = regex.compile(r"""[\[({]\s*(["'].*["']),?\s*[\])}]""")
_QUOTED = regex.compile(r"""["'“‘]([^"“”]*\p{L}[^"“”]*)["'”’]""")


@dataclass(frozen=True)
class _Line:
    heading: str | None
    cells: list[str]


def read_groups(text: str, is_entry: IsEntry = lambda _: False) -> dict[str, list[str]]:
    """Entries by group. A heading names what follows it; without one, each row is a group."""
    lines = [_line(line.strip(), is_entry) for line in text.splitlines() if split_cells(line)]
    groups: dict[str, list[str]] = {}
    for section in _sections(lines):
        is_column = _are_single_words(_lone_cells(section if len(section) > 2 else lines))
        name, is_open = section[0].heading, is_column or not section[0].cells
        for line in section:
            if name is None or not (is_open or line.heading):
                name = f"group {len(groups) + 1}"
            if len(line.cells) > 1:
                has_phrases = _are_single_words(line.cells)
            else:
                has_phrases = is_column and not line.heading
            for cell in line.cells:
                groups.setdefault(name, []).extend(_entries(cell, has_phrases, is_entry))
    return groups


def read_entries(text: str, is_entry: IsEntry = lambda _: False) -> list[str]:
    """Each entry once, whatever its group."""
    groups = read_groups(text, is_entry).values()
    return list(dict.fromkeys(entry for group in groups for entry in group))


def split_words(text: str) -> list[str]:
    """For lists that can hold neither phrases nor groups, such as stop words or numbers."""
    return [word for cell in split_cells(text) for word in cell.split()]


def split_phrases(text: str) -> list[str]:
    """For lists of phrases, in which a space separates nothing unless they have underscores."""
    phrases: list[str] = []
    for line in text.splitlines():
        line = _BULLET.sub("", line.strip())
        for cell in split_cells(
            bracketed[1] if (bracketed := _BRACKETED.fullmatch(line)) else line
        ):
            if quoted := regex.findall(r'["“„]([^"“”]+)["”“]', cell):
                phrases += quoted
            elif all("_" in word for word in cell.split()):
                phrases += cell.split()
            elif regex.search(r"\p{L}", cell):  # Lists often have a column of counts.
                phrases.append(quoted[1] if (quoted := _QUOTED.fullmatch(cell)) else cell)
    return phrases


def split_cells(text: str) -> list[str]:
    """The pieces between line ends, commas, semicolons and tabs."""
    cells: list[str] = []
    for piece in regex.split(r"[,，、،\t]", "\t".join(text.splitlines())):
        # On its own a semicolon separates nothing, and is listed: it may be a stop word.
        cells += [piece] if piece.strip() == ";" else regex.split("[;；؛]", piece)
    return [" ".join(cell.split()) for cell in cells if cell.strip()]


def _line(text: str, is_entry: IsEntry) -> _Line:
    heading, text = None, _BULLET.sub("", text)
    named = _HEADING.fullmatch(text)
    # Tagged words, such as run:VERB, look like headings.
    if named and not (named[2][:1].strip() and is_entry(split_words(text)[0])):
        heading, text = named[1].strip(), named[2].strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1]
    return _Line(heading, split_cells(text))


def _sections(lines: Sequence[_Line]) -> list[list[_Line]]:
    sections: list[list[_Line]] = []
    for line in lines:
        if line.heading or not sections:
            sections.append([])
        sections[-1].append(line)
    return sections


def _lone_cells(lines: Sequence[_Line]) -> list[str]:
    return [line.cells[0] for line in lines if len(line.cells) == 1 and not line.heading]


def _are_single_words(cells: Sequence[str]) -> bool:
    return bool(cells) and median(len(cell.split()) for cell in cells) < 2


def _entries(cell: str, has_phrases: bool, is_entry: IsEntry) -> list[str]:
    if is_entry(cell):
        return [cell]
    if quoted := _QUOTED.fullmatch(cell):
        return [quoted[1].strip()]
    if has_phrases and len(cell.split()) <= _LONGEST_PHRASE:
        return [cell]
    return [phrase or word for phrase, word in regex.findall(r'["“]([^"“”]+)["”]|(\S+)', cell)]
