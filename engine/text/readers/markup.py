"""The running text of HTML and of XML, which includes TEI and word processors' documents.

Both are parsed as they stream past, without building a tree.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5
from html.parser import HTMLParser

from engine.files.streams import Unreadable
from engine.files.tables import check_record
from engine.runtime.limits import LimitError
from engine.text.documents import whole_words
from engine.text.readers.reading import Reading

HTML_OPENING = r"(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html[\s>])"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """What elements mean for the text."""

    skipped: frozenset[str]
    inline: frozenset[str] = frozenset()
    """If any are named, every other element is a paragraph."""
    paragraphs: frozenset[str] = frozenset()
    spaces: frozenset[str] = frozenset()
    line_breaks: frozenset[str] = frozenset()


HTML = Dialect(
    skipped=_names("script style title template noscript nav svg select iframe rt rp"),
    paragraphs=_names(
        "address article aside blockquote body caption dd details div dl dt fieldset figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary "
        "table tr ul"
    ),
    spaces=_names("td th img button input label textarea sup"),
    line_breaks=_names("br"),
)
TEI = Dialect(
    skipped=_names("teiHeader facsimile standOff fw del note figDesc rdg gap"),
    paragraphs=_names(
        "ab argument body byline closer dateline div div1 div2 div3 epigraph head item lg list "
        "opener p row salute signed sp speaker stage text titlePart trailer u"
    ),
    spaces=_names("w pc cell lb pb cb space s"),
    line_breaks=_names("l"),
)
WORD = Dialect(
    # A drawing is stored twice, once as a fallback for older programs.
    skipped=_names("del moveFrom instrText Fallback rt posOffset align pctWidth pctHeight"),
    paragraphs=_names("p"),
    spaces=_names("tab ptab noBreakHyphen"),
    line_breaks=_names("br cr"),
)
OPEN_DOCUMENT = Dialect(
    skipped=_names("tracked-changes annotation note"),
    paragraphs=_names("p h"),
    spaces=_names("s tab"),
    line_breaks=_names("line-break"),
)
OTHER_XML = Dialect(
    skipped=frozenset(),
    inline=_names("a b i u em strong span hi emph italic bold sub sup ref link"),
)
_BY_ROOT = {"TEI": TEI, "TEI.2": TEI, "teiCorpus": TEI, "html": HTML}

# Within TEI's <choice>, each of these stands beside an editor's reading of the same words.
_ALTERNATIVES = _names("sic orig abbr")
_HTML_CONTAINERS = _names("ruby div header footer body")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
_JOIN = "\0"
_JOINED = re.compile(rf"[-\xad]? *{_JOIN} *")


class _Collector:
    """Receives a parser's events, and keeps what a reader would see."""

    def __init__(self, dialect: Dialect | None) -> None:
        self.dialect = dialect
        self._text: list[str] = []
        self._skipping: list[str] = []
        self._choices = self._preformatted = 0

    def start(self, tag: str, attributes: dict[str, str | None]) -> None:
        tag = tag.rpartition("}")[2]
        dialect = self.dialect = self.dialect or _BY_ROOT.get(tag, OTHER_XML)
        if self._skipping or tag in dialect.skipped or (self._choices and tag in _ALTERNATIVES):
            self._skipping.append(tag)
        elif attributes.get("break") == "no":  # TEI's line break within a word.
            self._text.append(_JOIN)
        else:
            self._edge(tag, dialect, +1)

    def end(self, tag: str) -> None:
        tag = tag.rpartition("}")[2]
        if tag in self._skipping[-100:]:
            while self._skipping.pop() != tag:  # HTML may leave inner elements unclosed.
                pass
        elif self.dialect and (not self._skipping or tag in _HTML_CONTAINERS):
            self._skipping.clear()
            self._edge(tag, self.dialect, -1)

    def data(self, text: str) -> None:
        if not self._skipping and not (self._choices and text.isspace()):
            self._text.append(text if self._preformatted else _WHITE_SPACE.sub(" ", text))

    def close(self) -> None:
        """lxml asks every receiver for this."""

    def take(self, *, final: bool = False) -> str:
        """The text so far, less its end, to which the next text may still be joined."""
        text = "".join(self._text)
        kept = len(text) if final else len(text.rstrip(f" -\xad{_JOIN}"))
        text, self._text = text[:kept], [text[kept:][-100:]]
        return _JOINED.sub("", text) if _JOIN in text else text

    def _edge(self, tag: str, dialect: Dialect, step: int) -> None:
        if tag == "choice" and dialect is TEI:
            self._choices += step
        elif tag == "pre":
            self._preformatted = max(0, self._preformatted + step)
        if tag in dialect.spaces:
            # An empty element such as <lb/> has been dealt with at its start.
            self._text.append("" if step < 0 and tag in ("lb", "pb", "cb") else " ")
        elif tag in dialect.line_breaks:
            self._text.append("\n" if step > 0 else "")
        elif tag in dialect.paragraphs or (dialect.inline and tag not in dialect.inline):
            self._text.append("\n\n")


class _HtmlParser(HTMLParser):
    """Unlike libxml2's, this parser does not give up on tags that are left open."""

    def __init__(self, collector: _Collector) -> None:
        super().__init__()
        self._collector = collector

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._collector.start(tag, {})

    def handle_endtag(self, tag: str) -> None:
        self._collector.end(tag)

    def handle_data(self, data: str) -> None:
        self._collector.data(data.replace(_JOIN, " "))


def read_html(file: Reading) -> Iterator[str]:
    name, texts = file.name, file.texts()
    collector = _Collector(HTML)
    parser = _HtmlParser(collector)
    try:
        for text in texts:
            parser.feed(text)
            check_record(name, len(parser.rawdata))
            yield collector.take()
        parser.close()
    except AssertionError as error:  # How some versions of Python report a malformed <![ section.
        raise Unreadable(name, "is HTML too malformed to read. Save it as plain text.") from error
    yield collector.take(final=True)


def read_xml(file: Reading) -> Iterator[str]:
    # Whole words, so that no entity's name is cut in two.
    return xml_text(file.name, whole_words(file.texts()))


def xml_text(name: str, texts: Iterator[str], dialect: Dialect | None = None) -> Iterator[str]:
    """Without a `dialect`, the root element chooses one. Nothing outside the file is ever read."""
    from lxml import etree

    collector = _Collector(dialect)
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
    yield collector.take(final=True)


def _spelled_out(entity: re.Match[str]) -> str:
    """Names such as &eacute; come from a DTD in another file, which is never fetched."""
    return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]
