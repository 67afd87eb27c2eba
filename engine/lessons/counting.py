"""Lesson 1: a typed text, the window at each of its words, and the matrix that they fill."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
from scipy import sparse

import sample_corpora
from engine.errors import Error
from engine.lessons.questions import Question, figure, numeric_question
from engine.methods.counting import window_weights
from engine.methods.fast.counting import count_pairs
from engine.methods.fast.stream import kept_tokens, token_stream
from engine.runtime.threads import Workers
from engine.settings import SPECS, Settings
from engine.text import unspaced
from engine.text.corpus import Corpus
from engine.text.loading import corpus_from_text
from engine.text.options import ReadingOptions
from engine.text.vocabulary import keep_probabilities, vocabulary_size

LONGEST_TEXT = 1000
MOST_WORDS_SHOWN = 14

_MARGIN = 6
"""How many words of a long line are shown on each side of the window."""

Role = Literal["centre", "context", "outside", "rare", "subsampled"]


@dataclass(frozen=True)
class Token:
    word: str
    role: Role
    weight: float
    is_centre: bool
    """True also where the word at the centre was dropped, and so has no window."""


@dataclass(frozen=True, eq=False)
class Tally:
    corpus: Corpus
    settings: Settings
    words: list[str]
    counts: sparse.csr_array
    kept: np.ndarray
    links: sparse.csr_array
    """Position by position: the weight that one token has in another's window."""

    def line_at(self, centre: int) -> list[Token]:
        """The line around the token at `centre`, with each word's part in that token's window."""
        weights = self.links[[centre]].toarray()[0]
        reach = [centre, *np.flatnonzero(weights)]
        line = np.searchsorted(self.corpus.bounds, centre, side="right")
        first = max(self.corpus.bounds[line - 1], min(reach) - _MARGIN)
        stop = min(self.corpus.bounds[line], max(reach) + _MARGIN + 1)

        def token(position: int) -> Token:
            word, weight = self.corpus.tokens[position], float(weights[position])
            role: Role = "centre" if position == centre else "context" if weight else "outside"
            if not self.kept[position]:
                role = "rare" if word >= len(self.words) else "subsampled"
            return Token(self.corpus.types[word], role, weight, position == centre)

        return [token(position) for position in range(first, stop)]

    def added(self, first: int, last: int) -> np.ndarray:
        """What the windows at positions `first` to `last` add to the matrix."""
        links, tokens = self.links[first : last + 1].tocoo(), self.corpus.tokens
        matrix = np.zeros(self.counts.shape)
        np.add.at(matrix, (tokens[first + links.row], tokens[links.col]), links.data)
        return matrix

    def shown(self, wanted: list[int]) -> list[int]:
        """The rows that fit in a picture: those `wanted`, then the most frequent words."""
        return sorted(list(dict.fromkeys([*wanted, *range(len(self.words))]))[:MOST_WORDS_SHOWN])

    def commonest_survival(self) -> float:
        """The chance that subsampling keeps a token of the most frequent word."""
        frequencies = self.corpus.frequencies[: len(self.words)]
        return float(keep_probabilities(frequencies, self.settings.subsample)[0])


@cache
def blackboard_text() -> str:
    parts = sample_corpora.CORPORA["blackboard"].parts
    assert callable(parts)
    return "\n".join(text for _, text in parts()).strip()


def read_text(text: str) -> Corpus:
    """A document for each line of what a student typed."""
    text = text[:LONGEST_TEXT]
    try:
        unspaced.require_dictionary("The text", text)
        options = ReadingOptions()
    except Error:  # A lesson has no reading options with which to follow that error's advice.
        options = ReadingOptions(tokenizer="characters")
    corpus = corpus_from_text(text, options, "The text")
    if len(corpus.types) < 2:
        raise Error(
            "There is nothing to count yet. Type a sentence of two different words or more."
        )
    return corpus


def tally(corpus: Corpus, settings: Settings) -> Tally:
    vocabulary = vocabulary_size(corpus, settings.min_count, settings.max_vocab)
    stream = token_stream(corpus, vocabulary, settings)
    kept = kept_tokens(corpus, vocabulary, settings)
    weights = window_weights(settings.window, settings.weighting)
    # Counting again with each token as a word of its own tells which window gave what.
    positions = stream.copy()
    positions[stream >= 0] = np.flatnonzero(kept)
    return Tally(
        corpus,
        settings,
        corpus.types[:vocabulary],
        count_pairs(stream, vocabulary, weights, Workers()),
        kept,
        count_pairs(positions, len(kept), weights, Workers()),
    )


def opening_centre(corpus: Corpus) -> int:
    """Early in a longest line, where a window has room to grow."""
    lengths = np.diff(corpus.bounds)
    line = np.flatnonzero(lengths == lengths.max())[-1]
    return int(corpus.bounds[line] + min(1, lengths[line] - 1))


def question(counted: Tally, rows: list[int]) -> Question:
    """Predict, for another window, the cell among `rows` that it changes most."""
    settings = counted.settings
    widest = SPECS["window"].slider[1]  # type: ignore[index]
    window = settings.window + (1 if settings.window < widest else -1)

    def block(**changes: object) -> np.ndarray:
        other = tally(counted.corpus, replace(settings, **changes))  # type: ignore[arg-type]
        return other.counts.toarray()[np.ix_(rows, rows)].astype(np.float64)

    before, after = block(), block(window=window)
    # A word with itself is counted twice over, which is beside the point here.
    interest = (np.abs(after - before) + 1e-3 * after) * (1 - np.eye(len(rows)))
    cell = np.unravel_index(np.argmax(interest - np.eye(len(rows))), interest.shape)
    word, context = (counted.words[rows[index]] for index in cell)
    meetings = block(window=window, weighting="flat")[cell]
    return numeric_question(
        f"Over the whole text, the cell in row “{word}” and column “{context}” holds "
        f"{figure(before[cell])}. What will it hold with a window of {window}?",
        after[cell],
        [before[cell], meetings, 2 * after[cell], after[cell] / 2],
        f"With a window of {window}, “{context}” falls in the window of “{word}” "
        f"{'once' if meetings == 1 else f'{meetings:.0f} times'}, and with {settings.weighting} "
        f"weighting that adds up to {figure(after[cell])}. Move the slider to check.",
    )
