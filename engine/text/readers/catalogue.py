"""The corpus formats, declared once. A new one is a module beside this one, and a row here."""

import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from engine.files.streams import Unreadable
from engine.files.workbooks import WORKBOOK_PART
from engine.text.readers import (
    delimited,
    gutenberg,
    office,
    pdf,
    records,
    subtitles,
    treebank,
    vertical,
    web_page,
    wikipedia,
    workbook,
    xml_text,
)
from engine.text.readers.reading import Reading


@dataclass(frozen=True)
class Reader:
    name: str
    read: Callable[[Reading], Iterator[str]]
    suffixes: str = ""
    opening: str | None = None
    """Matches the start of the text, in a file whose suffix no reader claims."""
    recognises: Callable[[Reading], bool] | None = None
    """A sure sign, which outranks any suffix."""
    may_be_a_book: bool = False


READERS = (
    Reader("XLSX", workbook.read, recognises=lambda file: WORKBOOK_PART in file.stream.parts),
    Reader("DOCX", office.read_word, recognises=office.is_word),
    Reader("ODT", office.read_open_document, recognises=lambda file: bool(file.stream.archive)),
    Reader("PDF", pdf.read, recognises=pdf.recognises),
    Reader("CoNLL-U", treebank.read, recognises=treebank.recognises),
    Reader("vertical", vertical.read, ".vert .vrt .conll", recognises=vertical.recognises),
    Reader("SRT", subtitles.read, ".srt", subtitles.SRT_OPENING),
    Reader("VTT", subtitles.read, ".vtt", r"(?-i:WEBVTT)\b"),
    Reader("WikiExtractor", wikipedia.read, opening=wikipedia.OPENING),
    Reader("CSV", delimited.read, ".csv"),
    Reader("TSV", delimited.read, ".tsv .tab"),
    Reader("JSON", records.read, ".jsonl .ndjson .json", records.OPENING),
    Reader("HTML", web_page.read, ".html .htm .xhtml", web_page.OPENING, may_be_a_book=True),
    Reader("XML", xml_text.read, ".xml .tei", xml_text.OPENING),
)
_PLAIN = Reader("text", delimited.read_plain, may_be_a_book=True)
_NEVER_TEXT = {".docx": "Word", ".xlsx": "Excel", ".pdf": "PDF", ".zip": "ZIP"}


def extract(file: Reading) -> Generator[str, None, None]:
    """The running text of a file in any format."""
    reader = _reader_for(file)
    file.format = reader.name
    texts = reader.read(file)
    yield from gutenberg.without_wrapper(file, texts) if reader.may_be_a_book else texts


def _reader_for(file: Reading) -> Reader:
    if sure := next((one for one in READERS if one.recognises and one.recognises(file)), None):
        return sure
    suffix, opening = file.stream.suffix, file.sample.lstrip()[:1000]
    if kind := _NEVER_TEXT.get(suffix):
        raise Unreadable(file.name, f"is not a real {kind} file. If it is text, rename it to .txt.")
    named = (one for one in READERS if suffix in one.suffixes.split())
    opened = (one for one in READERS if one.opening and re.match(one.opening, opening, re.I))
    return next(named, None) or next(opened, _PLAIN)
