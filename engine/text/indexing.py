"""From a stream of text to token ids, without ever holding the text whole.

Text is first cut at white space and punctuation, which is cheap. Most of those chunks have been
seen before, so the tokeniser proper only meets each distinct chunk once.
"""

from collections import defaultdict
from itertools import count

import numpy as np

from engine.runtime.fingerprints import fingerprint
from engine.runtime.limits import LIMITS
from engine.text.chunks import END_OF_DOCUMENT, END_OF_TEXT, ChunkTable, with_room
from engine.text.corpus import Corpus, Source, ranked
from engine.text.options import ReadingOptions
from engine.text.tokenizer import LINE_BREAK, separators, tokenize_lines

_REMEMBERED_BYTES = 50_000_000


class TokenTooLong(Exception):
    """Its argument is the token."""


class CorpusBuilder:
    """Feed it text with `add`, in which a newline ends a document; then call `finish`."""

    def __init__(self, options: ReadingOptions, longest_token: int = LIMITS.token_length) -> None:
        self._options = options
        self._longest_token = longest_token
        self._type_ids: defaultdict[str, int] = defaultdict(count(1).__next__, {LINE_BREAK: 0})
        self._tokens: list[np.ndarray] = []
        self._ends: list[np.ndarray] = []
        self._length = 0
        self._row_ends: list[np.ndarray] = []
        self._source_starts: list[tuple[str, int]] = []
        self._forget_chunks()

    def start_source(self, name: str) -> None:
        self._ends.append(np.array([self._length]))
        self._source_starts.append((name, self._length))
        self._before_source = len(self._tokens), len(self._ends)
        self._row_ends = []

    def text_ends(self, has_rows: bool) -> np.ndarray:
        """Where each text of the current source ends, in tokens. Without rows it is one text."""
        return np.concatenate(self._row_ends) if has_rows else np.array([self._length])

    @property
    def tokens_in_source(self) -> int:
        return self._length - self._source_starts[-1][1]

    @property
    def distinct_words(self) -> int:
        return len(self._type_ids) - 1

    def discard_source(self) -> None:
        """Take back everything since `start_source`: a file can turn out bad halfway through."""
        _, self._length = self._source_starts.pop()
        del self._tokens[self._before_source[0] :], self._ends[self._before_source[1] :]

    def add(self, text: str) -> None:
        """Append `text`, which must not stop in the middle of a word."""
        if self._chunks.size > _REMEMBERED_BYTES:
            self._forget_chunks()
        known = self._chunks.count
        chunks = self._chunks.numbers(text)
        self._tokenize_chunks_after(known)

        breaks = np.flatnonzero(chunks <= END_OF_DOCUMENT)
        ends_text = chunks[breaks] == END_OF_TEXT
        chunks[breaks] = END_OF_DOCUMENT  # Which expands to no tokens.
        starts = self._expansion_bounds[chunks]
        lengths = self._expansion_bounds[chunks + 1] - starts
        ends = np.cumsum(lengths)
        within = np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())
        self._tokens.append(self._expansions[within])
        self._ends.append(self._length + ends[breaks[~ends_text]])
        self._row_ends.append(self._length + ends[breaks[ends_text]])
        self._length += len(within)

    def finish(self, name: str) -> Corpus:
        joined = np.concatenate([np.zeros(0, np.int32), *self._tokens])
        self._tokens.clear()
        types, frequencies, tokens = ranked(list(self._type_ids), joined)
        ends = np.concatenate([[0], *self._ends, [self._length]]).astype(np.int64)
        bounds = ends[np.diff(ends, prepend=-1) > 0]
        return Corpus(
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

    def _forget_chunks(self) -> None:
        self._chunks = ChunkTable(separators(self._options))
        # Chunk n stands for the tokens _expansions[_expansion_bounds[n]:_expansion_bounds[n + 1]].
        self._expansions = np.zeros(0, np.int32)
        self._expansion_bounds = np.zeros(2, np.int64)

    def _tokenize_chunks_after(self, known: int) -> None:
        unseen = self._chunks.count - known
        if not unseen:
            return
        tokens = tokenize_lines(self._chunks.lines_after(known), self._options)
        if len(longest := max(tokens, key=len)) > self._longest_token:
            self._forget_chunks()
            raise TokenTooLong(longest)
        ids = np.fromiter(map(self._type_ids.__getitem__, tokens), np.int32, len(tokens))
        start = self._expansion_bounds[known + 1]
        ends = start + np.flatnonzero(ids == 0) - np.arange(unseen)
        self._expansions = with_room(self._expansions, ends[-1])
        self._expansions[start : ends[-1]] = ids[ids != 0]
        self._expansion_bounds = with_room(self._expansion_bounds, known + unseen + 2)
        self._expansion_bounds[known + 2 : known + unseen + 2] = ends
