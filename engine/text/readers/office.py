"""Word processors' documents: XML inside a ZIP."""

import re
from collections.abc import Iterator

from engine.files.archives import open_zip_member
from engine.files.decoding import Decoder
from engine.files.streams import Stream, Unreadable
from engine.text.readers.markup import Collector, Dialect, names
from engine.text.readers.reading import Reading
from engine.text.readers.xml_text import collected

_WORD = Dialect(
    skipped=names(
        "del moveFrom rt "
        "instrText delInstrText fldData binData "  # A field's code, such as EndNote's base64.
        "Fallback posOffset align pctWidth pctHeight"  # A drawing's place, and its second copy.
    ),
    paragraphs=names("p"),
    spaces=names("tab ptab noBreakHyphen"),
    line_breaks=names("br cr"),
)
_OPEN_DOCUMENT = Dialect(
    skipped=names("tracked-changes annotation note binary-data"),
    paragraphs=names("p h"),
    spaces=names("s tab"),
    line_breaks=names("line-break"),
)
_WORD_BODY = re.compile(r"word/document\d*\.xml")


def is_word(file: Reading) -> bool:
    return any(map(_WORD_BODY.fullmatch, file.stream.parts))


def read_word(file: Reading) -> Iterator[str]:
    body = _part(file, next(filter(_WORD_BODY.fullmatch, file.stream.parts)))
    return collected(file.name, iter(Decoder(body)), Collector(_WORD))


def read_open_document(file: Reading) -> Iterator[str]:
    has_parts = {"mimetype", "content.xml"} <= set(file.stream.parts)
    if not (has_parts and _part(file, "mimetype").head.endswith(b".text")):
        reason = "is a kind of office file that is not read. Save it as .docx, .xlsx or PDF."
        raise Unreadable(file.name, reason)
    body = _part(file, "content.xml")
    return collected(file.name, iter(Decoder(body)), Collector(_OPEN_DOCUMENT))


def _part(file: Reading, path: str) -> Stream:
    assert file.stream.archive
    return open_zip_member(file.name, file.stream.archive, file.stream.archive.getinfo(path))
