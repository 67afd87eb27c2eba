"""What a reader would see of marked-up text, gathered as a parser's events stream past."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_DEEPEST_UNCLOSED = 100


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """What elements mean for the text."""

    skipped: frozenset[str]
    inline: frozenset[str] = frozenset()
    """If any are named, every other element is a paragraph."""
    paragraphs: frozenset[str] = frozenset()
    spaces: frozenset[str] = frozenset()
    line_breaks: frozenset[str] = frozenset()


class Collector:
    """A target for lxml. No tree is built, so a file may be of any size."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.text: list[str] = []
        self.skipping: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if self.skipping or tag in self.dialect.skipped:
            self.skipping.append(tag)
        else:
            self.opened(tag, attributes)

    def end(self, tag: str) -> None:
        tag = tag.rpartition("}")[2]
        if not self.skipping:
            self.closed(tag)
        elif tag in self.skipping[-_DEEPEST_UNCLOSED:]:
            while self.skipping.pop() != tag:  # HTML may leave inner elements unclosed.
                pass

    def data(self, text: str) -> None:
        if not self.skipping:
            self.text.append(_WHITE_SPACE.sub(" ", text))

    def close(self) -> None:
        """lxml asks every target for this."""

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.text.append("\n" if tag in self.dialect.line_breaks else self.gap(tag))

    def closed(self, tag: str) -> None:
        self.text.append(self.gap(tag))

    def gap(self, tag: str) -> str:
        """What either end of an element puts between words."""
        dialect = self.dialect
        if tag in dialect.spaces:
            return " "
        is_paragraph = tag in dialect.paragraphs or (dialect.inline and tag not in dialect.inline)
        return "\n\n" if is_paragraph else ""

    def take(self) -> str:
        text, self.text = "".join(self.text), []
        return text
