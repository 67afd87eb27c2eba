"""What the elements of TEI mean for its text, and those of XML with an element for each word."""

import re
from collections.abc import Mapping

from engine.text.documents import HYPHENS, dehyphenated, hyphen_before
from engine.text.readers.columns import as_paragraph
from engine.text.readers.markup import Collector, Dialect, names

TEI = Dialect(
    skipped=names("teiHeader facsimile standOff fw del note figDesc rdg gap"),
    paragraphs=names(
        "ab argument body byline closer dateline div div1 div2 div3 epigraph head item lg list "
        "opener p row salute signed sp speaker stage text titlePart trailer u"
    ),
    spaces=names("w pc cell space s pause"),
    line_breaks=names("l"),
)
OTHER_XML = Dialect(
    skipped=frozenset(),
    inline=names("a b i u em strong span hi emph italic bold sub sup ref link"),
)

_EVENTS = names("kinesic vocal incident event shift")
# Within <choice>, what the source has stands beside an editor's reading of the same words.
_SOURCE, _EDITED = names("sic orig abbr"), names("corr reg expan")
_LINE_END, _JOIN = "\1", "\0"  # XML can hold neither.
_JOINED = re.compile(f"[{HYPHENS}⸗]? ?{_LINE_END}?{_JOIN}")
_HYPHENATED = hyphen_before(_LINE_END)

_WORDS = names("w wf tok token word terminal")
_PUNCTUATION = names("c pc punc punct")
_SENTENCES = names("s sent sentence")
_ANNOTATIONS = names(
    "lemma lem pos POS NER NormalizedNER Timex Speaker CharacterOffsetBegin CharacterOffsetEnd "
    "tag tags morph msd ana lex feat parse dependencies coreference"
)


class _Annotated(Collector):
    """Text whose words may carry their lemmas."""

    def __init__(self, dialect: Dialect, column: str | None) -> None:
        super().__init__(dialect)
        self.column = column and column.casefold()
        self.readings = {"text": None}
        """Those that the file turns out to offer."""

    def took_lemma(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if lemma := attributes.get("lemma") or attributes.get("lem") or attributes.get("hw"):
            self.readings["lemma"] = None
            if self.column == "lemma":
                self.text.append(f" {lemma} ")
                self.skipping.append(tag)
        return bool(self.skipping)


class Tei(_Annotated):
    def __init__(self, column: str | None) -> None:
        super().__init__(TEI, column)
        self._open = [""]
        self._words = 0
        self._after_segment = self._at_line_start = False

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        if parent == "choice" and tag in _SOURCE | _EDITED:
            self.readings["original"] = None
            if tag in (_EDITED if self.column == "original" else _SOURCE):
                self.skipping.append(tag)
                return
        if tag in _EVENTS:
            self.text.append(" ")
            self.skipping.append(tag)
            return
        if tag == "w" and self.took_lemma(tag, attributes):
            return
        is_inside_word = attributes.get("break") == "no" or attributes.get("type") == "inWord"
        if tag in ("lb", "pb", "cb"):
            ends_word = attributes.get("break") == "yes"
            self._end_line(_JOIN if is_inside_word or self._words else _LINE_END, ends_word)
        elif tag == "seg" and not self._words and (parent == "u" or self._after_segment):
            self.text.append(" ")
        elif tag == "pc" and (self._words or attributes.get("force") == "weak"):
            tag = "weak pc"
        else:
            super().opened(tag, attributes)
        self._open.append(tag)
        self._words += tag == "w"

    def closed(self, tag: str) -> None:
        tag = self._open.pop()
        self._words -= tag == "w"
        self._after_segment = tag == "seg"
        super().closed(tag)

    def data(self, text: str) -> None:
        if self._at_line_start or self._open[-1] == "choice":
            text = text.lstrip()
        if text and not self.skipping:
            self._after_segment = self._at_line_start = False
            super().data(text)

    def take(self) -> str:
        """The text so far, less its last word, to which the next text may still be joined."""
        text = super().take()
        if self._open[1:]:
            tail = text[-200:].rstrip(f" {HYPHENS}{_LINE_END}{_JOIN}")
            cut = max(0, len(text) - 200) + max(tail.rfind(" "), tail.rfind("\n"), 0)
            text, self.text = text[:cut], [text[cut:]]
        text = _JOINED.sub("", text) if _JOIN in text else text
        return dehyphenated(text, _HYPHENATED).replace(_LINE_END, " ")

    def _end_line(self, mark: str, ends_word: bool) -> None:
        while self.text and not self.text[-1].strip(" "):
            self.text.pop()
        if self.text:
            self.text[-1] = self.text[-1].rstrip(" ")
        if mark == _JOIN or not self._at_line_start:
            self.text.append(" " if ends_word else mark)
        self._at_line_start = True


class OtherXml(_Annotated):
    """Every element is a paragraph, unless it is a word or lies in a sentence of such words."""

    def __init__(self, column: str | None) -> None:
        super().__init__(OTHER_XML, column)
        self._has_words, self._sentences = False, 0

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        form = attributes.get("form") or attributes.get("word")
        if tag in _ANNOTATIONS and self._has_words and self._sentences:
            self.skipping.append(tag)
            return
        if tag in _WORDS or (form and self._sentences):
            self._has_words = True
            if self.took_lemma(tag, attributes):
                return
        self._sentences += tag in _SENTENCES
        super().opened(tag, attributes)
        if form and self._has_words:
            self.text.append(form)
        elif tag == "row":  # Stack Exchange keeps each post in an attribute.
            self.text.append(as_paragraph(attributes.get("Body") or attributes.get("Text", "")))

    def closed(self, tag: str) -> None:
        self._sentences -= tag in _SENTENCES
        super().closed(tag)

    def gap(self, tag: str) -> str:
        is_within = tag in _PUNCTUATION or (self._sentences and tag not in _SENTENCES)
        if tag in _WORDS or (self._has_words and is_within and tag not in OTHER_XML.inline):
            return " "
        return super().gap(tag)
