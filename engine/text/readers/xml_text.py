"""The running text of XML. Nothing outside the file is ever read."""

import re
from collections.abc import Iterator
from html.entities import html5

from engine.files.streams import Unreadable
from engine.runtime.limits import LimitError
from engine.text.documents import whole_words
from engine.text.readers.editions import OtherXml, Tei
from engine.text.readers.markup import Collector
from engine.text.readers.reading import Reading
from engine.text.readers.web_page import HTML

OPENING = r"<\?xml\s|<tei(corpus|\.2)?[\s>]"

_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "bncDoc")
_PROLOGUE = re.compile(r"(?s)<!--.*?(-->|\Z)|<!ENTITY\s+\S+\s+(\"[^\"]*\"|'[^']*')")
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def read(file: Reading) -> Iterator[str]:
    pieces = whole_words(file.texts())  # So that no entity's name is cut in two.
    root = _ROOT.search(_PROLOGUE.sub("", file.sample))
    if root and root[1] == "html":
        yield from collected(file.name, pieces, Collector(HTML))
        return
    collector = (Tei if root and root[1] in _TEI_ROOTS else OtherXml)(file.options.column)
    yield from collected(file.name, pieces, collector)
    file.choose(*collector.readings)


def collected(name: str, texts: Iterator[str], collector: Collector) -> Iterator[str]:
    from lxml import etree

    parser = etree.XMLParser(
        target=collector, encoding="utf-8", resolve_entities="internal", no_network=True
    )
    try:
        for index, text in enumerate(texts):
            parser.feed(_ENTITY.sub(_spelled_out, text if index else text.lstrip()).encode())
            yield collector.take()
        parser.close()
    except etree.XMLSyntaxError as error:
        if re.search("amplification|entity (reference loop|nesting)", error.msg, re.I):
            raise LimitError(
                f"{name} defines XML entities that expand past the limit. Remove its DOCTYPE."
            ) from error
        raise Unreadable(name, f"is not well-formed XML: {error.msg[:150].strip()}.") from error
    yield collector.take()


def _spelled_out(entity: re.Match[str]) -> str:
    """Names such as &eacute; come from a DTD in another file, which is never fetched."""
    return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]
