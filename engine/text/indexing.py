"""From a stream of text to token ids, without ever holding the text whole.

Text is first cut at white space and punctuation, which is cheap. Most of those chunks have been
seen before, so the tokeniser proper only meets each distinct chunk once.
"""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from engine.text.chunks import END_OF_DOCUMENT, END_OF_TEXT, ChunkTable, with_room
from engine.text.options import ReadingOptions
from engine.text.tokenizer import LINE_BREAK, separators, tokenize_lines

_REMEMBERED_BYTES = 50_000_000


class TokenTooLong(Exception):
    """Its argument is the token."""


class Indexed(NamedTuple):
    """A piece of text as ids, and after how many of them each document and each row ends."""

    tokens: np.ndarray
    document_ends: np.ndarray
    row_ends: np.ndarray


class Indexer:
    def __init__(self, options: ReadingOptions, longest_token: int) -> None:
        self.type_ids: defaultdict[str, int] = defaultdict(count(1).__next__, {LINE_BREAK: 0})
        """In order of appearance. Looking up a new token gives it the next id."""
        self._options = options
        self._longest_token = longest_token
        self._forget_chunks()

    def index(self, text: str) -> Indexed:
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
        return Indexed(self._expansions[within], ends[breaks[~ends_text]], ends[breaks[ends_text]])

    def ids_of(self, tokens: list[str]) -> np.ndarray:
        return np.fromiter(map(self.type_ids.__getitem__, tokens), np.int32, len(tokens))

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
        ids = self.ids_of(tokens)
        start = self._expansion_bounds[known + 1]
        ends = start + np.flatnonzero(ids == 0) - np.arange(unseen)
        self._expansions = with_room(self._expansions, ends[-1])
        self._expansions[start : ends[-1]] = ids[ids != 0]
        self._expansion_bounds = with_room(self._expansion_bounds, known + unseen + 2)
        self._expansion_bounds[known + 2 : known + unseen + 2] = ends
