"""Places in a corpus where a word meets a context, rebuilt from its tokens."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from engine.text.corpus import Corpus

_MARGIN = 7
_LONGEST_REACH = 60
_TRIES_PER_PASSAGE = 20


@dataclass(frozen=True)
class Passage:
    tokens: tuple[str, ...]
    word_at: int
    context_at: int
    is_cut: tuple[bool, bool]
    """Whether the document goes on before and after these tokens."""
    source: str
    document: int
    """Counted from 1 within the source."""


@dataclass(frozen=True)
class Meetings:
    word: str
    context: str
    within_window: int
    """How often the context stands within the word's window, in the text as read."""
    passages: tuple[Passage, ...]


def find_meetings(corpus: Corpus, word: str, context: str, window: int, count: int) -> Meetings:
    """Up to `count` different passages, spread evenly over the corpus.

    Dropping rare and frequent words lets a window reach further than it does in the text. Where
    the two never meet within `window`, the passages are those where they come closest.
    """
    places, others = _positions(corpus, word), _positions(corpus, context)
    documents = np.searchsorted(corpus.bounds, places, side="right") - 1
    ends = corpus.bounds[documents], corpus.bounds[documents + 1]
    partners, distances = _nearest(places, others, *ends)
    inside = np.flatnonzero(distances <= window)
    if len(inside):
        spread = (2 * np.arange(count) + 1) * len(inside) // (2 * count)
        candidates = np.concatenate([inside[spread], inside])
    else:
        candidates = np.argsort(distances, kind="stable")[: np.sum(distances <= _LONGEST_REACH)]
    found: dict[int, Passage] = {}
    for index in candidates[: _TRIES_PER_PASSAGE * count].tolist():
        if len(found) == count:
            break
        passage = _passage(corpus, int(places[index]), int(partners[index]))
        # Two occurrences beside one and the same context would quote the same words twice.
        if not any(
            passage.tokens == other.tokens or partners[index] == partners[taken]
            for taken, other in found.items()
        ):
            found[index] = passage
    times = _pairs_within(places, others, *ends, window)
    return Meetings(word, context, times, tuple(found[index] for index in sorted(found)))


def _pairs_within(
    places: np.ndarray, others: np.ndarray, starts: np.ndarray, stops: np.ndarray, window: int
) -> int:
    first = np.searchsorted(others, np.maximum(places - window, starts))
    stop = np.searchsorted(others, np.minimum(places + window + 1, stops))
    return int((stop - first).sum() - np.isin(places, others).sum())


def _nearest(
    places: np.ndarray, others: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each place, the nearest of `others` in its document, and the distance or inf."""
    padded = np.concatenate([[-1], others, [stops.max(initial=0)]])
    # Strictly before and after, since a word can be its own context but not at distance 0.
    before = padded[np.searchsorted(others, places, side="left")]
    after = padded[np.searchsorted(others, places, side="right") + 1]
    back = np.where(before >= starts, places - before, np.inf)
    ahead = np.where(after < stops, after - places, np.inf)
    return np.where(back < ahead, before, after), np.minimum(back, ahead)


def _positions(corpus: Corpus, word: str) -> np.ndarray:
    try:
        return np.flatnonzero(corpus.tokens == corpus.types.index(word))
    except ValueError:
        return np.zeros(0, np.int64)


def _passage(corpus: Corpus, place: int, partner: int) -> Passage:
    document = int(np.searchsorted(corpus.bounds, place, side="right")) - 1
    first, last = corpus.bounds[document : document + 2].tolist()
    start = max(first, min(place, partner) - _MARGIN)
    stop = min(last, max(place, partner) + _MARGIN + 1)
    name, offset = corpus.name, 0
    if index := bisect_right(corpus.sources, document, key=lambda source: source.first_document):
        name, offset = corpus.sources[index - 1].name, corpus.sources[index - 1].first_document
    return Passage(
        tokens=tuple(corpus.types[token] for token in corpus.tokens[start:stop]),
        word_at=place - start,
        context_at=partner - start,
        is_cut=(start > first, stop < last),
        source=name,
        document=document - offset + 1,
    )
