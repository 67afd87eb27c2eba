"""Vertical files, as the Corpus Workbench, Sketch Engine, TreeTagger and CoNLL's tasks have them.

A line holds a token and its tags. A blank line or a line such as </s> ends a sentence.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from engine.text.readers.reading import Reading

_STRUCTURE = re.compile(r"</?([A-Za-z][\w.:-]*)(\s[^<>]*)?/?>|<[!?].*>|-DOCSTART-.*|# .*")
_SENTENCES = ("s", "sentence", "seg", "u", "l")
_PARAGRAPHS = ("p", "paragraph", "head", "div", "doc", "text", "article", "chapter")
_FULL_STOPS = (".", "!", "?", "。")
_TAG = re.compile(r"[A-Z]([A-Z0-9$:+_.()-]\S*)?|[BI]-\S+|[^\w\s]{1,2}")
_SAMPLE_CHARACTERS = 5000
_LONG_WORD = 12


def recognises(file: Reading) -> bool:
    lines = [line.strip() for line in file.sample[:_SAMPLE_CHARACTERS].split("\n")[:-1]]
    if sum(line.count(" ") > 4 and line[0] not in "<#" for line in lines[:20]) > 1:
        return False  # Prose, which is told apart at once.
    rows = _sample_rows(lines)
    if len(rows) < max(3, len(lines) / 2):
        return False
    width, alike = Counter(map(len, rows)).most_common(1)[0]
    words = sum(0 < len(row[0]) <= _LONG_WORD and " " not in "".join(row) for row in rows)
    if alike < 0.75 * len(rows) or words < 0.75 * len(rows):
        return False
    first, *others = list(zip_longest(*rows, fillvalue=""))[:width]
    if _are_tags(first) or sum(map(str.isdecimal, first)) > len(first) / 2:
        return False
    is_tagged = any(map(_are_tags, others))
    if any(found and found[1] == "s" for found in map(_structure, lines)):
        return is_tagged or width == 1 or _separator(lines) == "\t"
    # Without <s>, only a column of tags and the ends of sentences tell it from a word list.
    return is_tagged and ("" in lines[2:] or any(word in _FULL_STOPS for word in first))


def read(file: Reading) -> Iterator[str]:
    sample = [line.strip() for line in file.sample.strip().split("\n")]
    separator = _separator(sample)
    rows = _sample_rows(sample) or [[""]]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    columns = [str(number) for number in range(1, min(width, 100) + 1)]
    is_numbered = width > 1 and all(row[0].isdecimal() for row in rows)
    column = int(file.choose(*columns[is_numbered:])) - 1
    marked = {found[1] for found in map(_STRUCTURE.fullmatch, sample) if found}
    stops = sum(line.startswith(_FULL_STOPS) for line in sample)
    has_sentences = sample.count("") > stops / 2 or not marked.isdisjoint(_SENTENCES)
    ending = "\n\n" if marked.isdisjoint(_PARAGRAPHS) else "\n"
    is_open = False
    for line in file.lines():
        line, name = line.strip(" \n"), "s" if has_sentences or line.strip() else ""
        if structure := _structure(line):
            name = structure[1]
        elif line.strip():
            cells = line.split(separator)
            word = cells[column] if column < len(cells) and cells[column] != "<unknown>" else ""
            yield html.unescape(word or cells[min(is_numbered, len(cells) - 1)]) + " "
            is_open = True
            if has_sentences or cells[0] not in _FULL_STOPS:
                continue
        if name in _PARAGRAPHS or (is_open and name in _SENTENCES):
            yield "\n\n" if name in _PARAGRAPHS else ending
            is_open = False


def _are_tags(cells: tuple[str, ...]) -> bool:
    return sum(map(bool, map(_TAG.fullmatch, cells))) > 0.75 * len(cells)


def _structure(line: str) -> re.Match[str] | None:
    return _STRUCTURE.fullmatch(line) if line[:1] in "<-#" and "\t" not in line else None


def _separator(lines: list[str]) -> str:
    return "\t" if any("\t" in line.strip() for line in lines) else " "


def _sample_rows(lines: list[str]) -> list[list[str]]:
    separator = _separator(lines)
    return [
        [*map(str.strip, line.split(separator))] for line in lines if line and not _structure(line)
    ]
