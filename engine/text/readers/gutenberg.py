"""Project Gutenberg's wrapper: the notice before a book, and the licence after it."""

import re
from collections.abc import Iterator
from itertools import chain

from engine.text.readers.reading import Reading

_PATTERN = (
    r"(?im)^ ?(?:(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?"
    r"|\*END\W{1,3}THE SMALL PRINT)"
    r"|(?:\*{3} ?END OF TH(?:E|IS) |End of (?:the |this )?)PROJECT GUTENBERG).{0,300}\n"
)
_MARK = re.compile(_PATTERN.replace(" ", "[ \xa0]"))
_NAMES = ("GUTENBERG", "Gutenberg", "SMALL PRINT")
_LONGEST_MARK = 700
_LONGEST_WRAPPER = 30_000
"""The licence has about 19,000 characters. Anything much longer is other text, and stays."""


def without_wrapper(file: Reading, texts: Iterator[str]) -> Iterator[str]:
    """`texts` less the wrappers of any books in them."""
    held, is_outside, has_ended, keeps = "", True, False, False
    for text in chain(texts, [None]):
        held += "\n" if text is None else text
        done = 0
        # Looking for one character is several times as fast, and most text lacks it.
        may_be_marked = file.column or ("*" in held and ("***" in held or "*END" in held))
        for mark in (
            _MARK.finditer(held) if may_be_marked and any(n in held for n in _NAMES) else ()
        ):
            keeps = file.choose("book", "book and licence") != "book"
            before = held[done : mark.start()]
            is_notice = mark["start"] and "gutenberg" in before[:2000].lower()
            if keeps:
                yield before + mark[0]
            elif not (is_outside and (has_ended or is_notice)) or len(before) > _LONGEST_WRAPPER:
                yield before + "\n"
            done, is_outside = mark.end(), not mark["start"]
            has_ended = is_outside
        held = held[done:]
        if len(held) > _LONGEST_WRAPPER:
            if has_ended and not keeps:
                file.notes.append("the text after a book's END line is long, and was kept.")
            is_outside = has_ended = False
            yield held[:-_LONGEST_MARK]
            held = held[-_LONGEST_MARK:]
    if keeps or not has_ended:
        yield held
