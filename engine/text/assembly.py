"""Joining the text of many files into one corpus, and keeping the record of how it was read."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

import sample_corpora
from engine.files.streams import Unreadable
from engine.runtime.limits import LimitError, Limits
from engine.text import documents, unspaced
from engine.text.building import CorpusBuilder
from engine.text.corpus import Corpus, Skipped
from engine.text.fields import Texts
from engine.text.gathering import MOST_FIELDS, Gathering
from engine.text.indexing import TokenTooLong
from engine.text.languages import ELISIONS
from engine.text.links import without_links
from engine.text.options import ReadingOptions
from engine.text.readers.reading import Findings

_EXCERPT_CHARACTERS = 300
_SAMPLE_CHARACTERS = 50_000
_NAMES_SHOWN = 3
_ELIDED = re.compile(r"(?i)(l|d|qu|un|\w{1,3}ll)'[aeiouhàéè]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
# What UTF-8 turns into when some earlier program has read it as Windows-1252.
_GARBLED = re.compile("Ã[\xa1-\xbf]|â€[™œ\x9d“”]")

Builder = Callable[[ReadingOptions, int], CorpusBuilder]


class NoWords(Unreadable):
    """The file was read, and gave no tokens."""


class Assembly:
    def __init__(
        self, options: ReadingOptions, limits: Limits, builder: Builder = CorpusBuilder
    ) -> None:
        self._options, self._limits = options, limits
        self._builder = builder(options, limits.token_length)
        self._details: list[dict[str, Any]] = []
        self._notes: defaultdict[str, list[str]] = defaultdict(list)
        self._fields = Gathering()
        self.skipped: list[Skipped] = []

    @property
    def is_empty(self) -> bool:
        return not self._details

    def skip(self, problem: Unreadable) -> None:
        self.skipped.append(Skipped(problem.name, problem.reason))

    def add(
        self,
        name: str,
        texts: Iterable[str],
        findings: Findings,
        tick: Callable[[], object],
        *,
        folder: str | None = None,
        fields: Mapping[str, str] | None = None,
    ) -> None:
        """Add all of one file, or nothing of it if it turns out to be `Unreadable`.

        A file's `name` starts in some `folder`. What is not a file may have `fields` instead.
        """
        self._builder.start_source(name)
        try:
            excerpt = self._feed(name, texts, findings, tick)
        except Unreadable:
            self._builder.discard_source()
            raise
        first_text, cells = self._fields.length, findings.cells
        self._builder.end_source(has_rows=bool(cells.rows))
        if folder is None:
            self._fields.add(cells, fields or {})
        else:
            self._fields.add_file(cells, name, folder)
        if cells.is_overfull:
            findings.notes.append(f"only the first {MOST_FIELDS} fields were kept.")
        decoder = findings.decoder
        if decoder and decoder.guessed:
            findings.notes.append(
                f"the encoding was guessed to be {decoder.encoding}. If the text looks wrong, "
                "choose another."
            )
        if findings.column_guessed:
            findings.notes.append(f"the text was guessed to be in column “{findings.column}”.")
        for note in (*(decoder.notes if decoder else ()), *findings.notes):
            self._notes[note].append(name)
        self._details.append(
            {
                "first_text": first_text,
                "rows": cells.rows,
                "format": findings.format,
                "encoding": decoder and decoder.encoding,
                "encoding_guessed": bool(decoder and decoder.guessed),
                "column": findings.column,
                "column_guessed": findings.column_guessed,
                "columns": findings.columns,
                "excerpt": excerpt,
            }
        )

    def finish(self, name: str, sample: str | None = None) -> Corpus:
        corpus, ends = self._builder.finish(name)
        sources = zip(corpus.sources, self._details, strict=True)
        has_words = np.diff(ends) > 0
        numbers = np.flatnonzero(has_words).astype(np.int32)
        columns = self._fields.columns(sample_corpora.NAMES_OF_PEOPLE if sample else ())
        return dataclasses.replace(
            corpus,
            texts=Texts(np.append(0, ends[1:][has_words]), numbers, columns),
            sources=tuple(dataclasses.replace(source, **details) for source, details in sources),
            notes=(
                *(f"{_some_of(names)}: {note}" for note, names in self._notes.items()),
                *self._general_notes(corpus),
            ),
            skipped=tuple(self.skipped),
            sample=sample,
        )

    def _feed(
        self, name: str, texts: Iterable[str], findings: Findings, tick: Callable[[], object]
    ) -> str:
        excerpt, links = "", 0
        for piece in documents.whole_words(texts):
            if not excerpt:
                excerpt = _excerpt(piece, 0)
                findings.notes += self._warnings(piece[:_SAMPLE_CHARACTERS], findings.format)
            is_guessed = findings.decoder and findings.decoder.guessed
            if is_guessed and excerpt.isascii() and (telling := _NOT_ASCII.search(piece)):
                excerpt = _excerpt(piece, telling.start())
            if self._options.tokenizer != "spaces":
                piece, found = without_links(piece)
                links += found
            if self._options.tokenizer == "words":
                unspaced.require_dictionary(name, piece)
            try:
                self._builder.add(documents.as_documents(piece, self._options))
            except TokenTooLong as error:
                raise Unreadable(
                    name,
                    f"has a token of more than {self._limits.token_length:,} characters, starting "
                    f"“{error.args[0][:20]}”. Remove it, or choose another tokenizer.",
                ) from None
            if self._builder.distinct_words > self._limits.distinct_words:
                raise LimitError(
                    f"{name} takes the corpus past {self._limits.distinct_words:,} different "
                    "words, the limit here. If it holds ids, codes or measurements, take those out."
                )
            tick()
        if not self._builder.source_has_words:
            left = " other than stop words" if self._options.stop_words else ""
            raise NoWords(name, f"has no words{left}." if excerpt else "holds no text.")
        if links:
            findings.notes.append("links were left out. The tokenizer “spaces” keeps them whole.")
        return excerpt

    def _warnings(self, sample: str, format: str) -> Iterable[str]:
        unit = self._options.documents
        if format in ("text", "PDF") and unit == "line" and documents.looks_wrapped(sample):
            yield (
                "the text looks hard-wrapped, so sentences and hyphenated words are cut where "
                "lines end. Set documents to “paragraph” or “file”."
            )
        if format == "text" and unit == "paragraph" and documents.lacks_paragraphs(sample):
            yield "no blank lines were seen, so the lines all join into one paragraph."
        if len(_GARBLED.findall(sample)) > 1:
            yield "the text looks garbled, with Ã© for é or the like. Check its encoding."

    def _general_notes(self, corpus: Corpus) -> Iterable[str]:
        options = self._options
        if self.skipped:
            yield f"Skipped: {_some_of([file.name for file in self.skipped])}."
        if options.column and not any(details["column"] for details in self._details):
            yield f"Column “{options.column}” was not used, since no file is a table."
        if options.encoding and not any(details["encoding"] for details in self._details):
            yield f"The encoding {options.encoding} was not used, since no file needed one."
        if options.tokenizer == "words":
            if options.language in ELISIONS:
                yield "Elided words were split off, as in l | eau. With no language they stay on."
            elif options.language is None and _has_elisions(corpus):
                yield "Forms like l'eau are one word. Set language to “fr” or “it” to split them."
            words = "".join(corpus.types)
            if not words.isascii() and not unspaced.word_breaker() and unspaced.RUN.search(words):
                yield f"Some Chinese, Japanese or Thai was not split into words. {unspaced.REMEDY}"


def _has_elisions(corpus: Corpus) -> bool:
    """Whether they are a habit of the text, and not the odd coup d'état."""
    common = corpus.types[:2000]
    elided = sum(map(bool, map(_ELIDED.match, common)))
    return elided >= max(2, len(common) / 200)


def _excerpt(piece: str, around: int) -> str:
    """Whole words from shortly before `around`."""
    start = max(0, around - _EXCERPT_CHARACTERS // 3)
    if start:
        start = piece.rfind("\n", start, around) + 1 or piece.find(" ", start, around) + 1 or start
    text = re.sub(r"\s*\n\s*", "\n", piece[start:].lstrip()[: _EXCERPT_CHARACTERS * 4]).strip()
    if len(text) > _EXCERPT_CHARACTERS:
        text = text[:_EXCERPT_CHARACTERS]
        text = text[: max(text.rfind(" "), text.rfind("\n"), 0) or None]
    return text.encode("utf-8", "replace").decode()


def _some_of(names: list[str]) -> str:
    shown = ", ".join(names[:_NAMES_SHOWN])
    return f"{shown} and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else shown
