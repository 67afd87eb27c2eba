"""From indexed pieces of text to a corpus, keeping track of where its sources and texts end."""

import numpy as np

from engine.runtime.fingerprints import fingerprint
from engine.runtime.spool import Spool
from engine.text.corpus import Corpus, Source, ranked
from engine.text.indexing import Indexed, Indexer
from engine.text.options import ReadingOptions


class CorpusBuilder:
    """For each source, `start_source`, `add` its text, and end or discard it; then `finish`."""

    def __init__(self, options: ReadingOptions, longest_token: int) -> None:
        self._options = options
        self._indexer = Indexer(options, longest_token)
        self._tokens = Spool(np.int32)
        self._ends = [np.zeros(1, np.int64)]
        self._text_ends = [np.zeros(1, np.int64)]
        self._row_ends: list[np.ndarray] = []
        self._source_starts: list[tuple[str, int]] = []

    @property
    def source_has_words(self) -> bool:
        return self._tokens.length > self._source_starts[-1][1]

    @property
    def distinct_words(self) -> int:
        return len(self._indexer.type_ids) - 1

    def start_source(self, name: str) -> None:
        self._source_starts.append((name, self._tokens.length))
        self._ends_before_source = len(self._ends)
        self._row_ends = []

    def add(self, text: str) -> None:
        """A newline in it ends a document. It must not stop in the middle of a word."""
        self._append(self._indexer.index(text))

    def end_source(self, has_rows: bool) -> None:
        """Without rows, it is one text."""
        self._ends.append(np.array([self._tokens.length]))
        self._text_ends += self._row_ends if has_rows else self._ends[-1:]

    def discard_source(self) -> None:
        """Take back everything since `start_source`: a file can turn out bad halfway through."""
        self._tokens.cut_back_to(self._source_starts.pop()[1])
        del self._ends[self._ends_before_source :]

    def finish(self, name: str) -> tuple[Corpus, np.ndarray]:
        """The corpus, and the bounds of its texts, of which some may be empty."""
        types, frequencies, tokens = ranked(list(self._indexer.type_ids), self._tokens.array())
        ends = np.concatenate(self._ends, dtype=np.int64)
        self._ends.clear()
        bounds = ends[np.append(True, ends[1:] > ends[:-1])]
        corpus = Corpus(
            name=name,
            options=self._options,
            fingerprint=fingerprint("\n".join(types), tokens, bounds),
            types=types,
            frequencies=frequencies,
            tokens=tokens,
            bounds=bounds,
            sources=tuple(
                Source(name=source, first_document=int(np.searchsorted(bounds, start)))
                for source, start in self._source_starts
            ),
        )
        return corpus, np.concatenate(self._text_ends)

    def _append(self, piece: Indexed) -> None:
        self._ends.append(self._tokens.length + piece.document_ends)
        self._row_ends.append(self._tokens.length + piece.row_ends)
        self._tokens.append(piece.tokens)
