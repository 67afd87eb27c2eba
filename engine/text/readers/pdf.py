"""The text layer of a PDF."""

import logging
import re
from collections.abc import Iterator
from typing import IO

from engine.files.streams import Unreadable, parsing
from engine.runtime.limits import LimitError
from engine.text.readers.reading import Findings, Reading

_KIND = "a PDF"
# The rest of the word moves up, since a PDF's lines are an accident of the page's width.
_BROKEN_WORD = re.compile(r"\xad *\n *(\S+) *")


def recognises(file: Reading) -> bool:
    head = file.stream.head
    return head.startswith(b"%PDF-") or (file.stream.suffix == ".pdf" and b"%PDF-" in head)


def read(file: Reading) -> Iterator[str]:
    with file.stream.random_access() as whole:
        yield from _pages(file.name, whole, file)


def _pages(name: str, file: IO[bytes], findings: Findings) -> Iterator[str]:
    """A page at a time. PDF does not record paragraphs, so each page counts as one."""
    import pypdf
    from pypdf.errors import DependencyError, LimitReachedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each fault that it mends.
    locked = Unreadable(name, "is an encrypted PDF. Save a copy without the protection.")
    with parsing(name, _KIND):
        try:
            reader = pypdf.PdfReader(file)
            if reader.is_encrypted and not reader.decrypt(""):
                raise locked
            pages = len(reader.pages)
        except DependencyError as error:
            raise locked from error

    blank = 0
    for number in range(pages):
        with parsing(name, _KIND):
            try:
                text = reader.pages[number].extract_text().strip()
            except DependencyError as error:
                raise locked from error
            except LimitReachedError as error:
                raise LimitError(
                    f"Page {number + 1} of {name} unpacks to more than the limit for a PDF. "
                    "Save its text as a plain text file."
                ) from error
        blank += not text
        ending = "\n" if text.endswith(("-", "\xad")) else "\n\n"
        yield _BROKEN_WORD.sub("\\1\n", text) + ending
    if blank == pages:
        raise Unreadable(
            name, "is a PDF with no text layer, such as a scan. Run text recognition (OCR) on it."
        )
    if blank:
        findings.notes.append(f"no text layer on {blank:,} of {pages:,} pages.")
