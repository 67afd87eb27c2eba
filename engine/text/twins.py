"""A corpus in which some words go by two names, after the pseudo-words of Schütze (1992)."""

import dataclasses
import zlib
from bisect import bisect
from collections.abc import Iterator
from operator import neg
from weakref import WeakKeyDictionary

import numpy as np

from engine.runtime.fingerprints import fingerprint
from engine.runtime.spool import pieces, spooled
from engine.text.corpus import Corpus, ranked
from engine.text.sampling import block_bounds
from engine.text.suggestions import suggested_values

VERSION = 1
"""Raise it when other words are chosen, or dealt differently, to retire what is cached."""

_MOST_WORDS = 800
_RAREST, _COMMONEST = 12, 200
_BEARABLE_MIN_COUNT = 20

_chosen: WeakKeyDictionary[Corpus, list[int]] = WeakKeyDictionary()
_twinned: WeakKeyDictionary[Corpus, Corpus] = WeakKeyDictionary()


def twin_of(word: str) -> str:
    """No token holds a line break."""
    return word + "\n"


def frequency_range(corpus: Corpus) -> tuple[int, int]:
    """How often a chosen word is seen. It rises for text so large that such words get no vector."""
    scale = max(1, suggested_values(corpus).get("min_count", 0) // _BEARABLE_MIN_COUNT)
    return _RAREST * scale, _COMMONEST * scale


def eligible_types(corpus: Corpus) -> range:
    """Types run from frequent to rare, so those in the `frequency_range` stand together."""
    low, high = frequency_range(corpus)
    first, stop = (bisect(corpus.frequencies, -count, key=neg) for count in (high + 1, low))
    return range(first, stop)


def chosen_types(corpus: Corpus) -> list[int]:
    """The words that get a twin. They are drawn by their spelling, so no setting changes them."""

    def lot(each: int) -> int:
        return zlib.crc32(corpus.types[each].encode(errors="replace"))

    if corpus not in _chosen:
        _chosen[corpus] = sorted(sorted(eligible_types(corpus), key=lot)[:_MOST_WORDS])
    return _chosen[corpus]


def stand_in(corpus: Corpus) -> Corpus:
    """Has the cache keys of `twinned(corpus)` and about its costs, but takes no time to make."""
    identity = fingerprint(corpus.fingerprint, "twins", VERSION)
    return dataclasses.replace(corpus, fingerprint=identity, ancestor=corpus.owner)


def twinned(corpus: Corpus) -> Corpus:
    """`corpus`, with each chosen word renamed to its twin in a random half of its documents."""
    if corpus not in _twinned:
        chosen = chosen_types(corpus)
        twins = np.zeros(len(corpus.types), np.int32)
        twins[chosen] = len(corpus.types) + np.arange(len(chosen))
        tokens = spooled(_renamed(corpus, twins), np.int32)
        names = [*corpus.types, *(twin_of(corpus.types[each]) for each in chosen)]
        types, frequencies, tokens = ranked(names, tokens)
        _twinned[corpus] = dataclasses.replace(
            stand_in(corpus), types=types, frequencies=frequencies, tokens=tokens
        )
    return _twinned[corpus]


def _renamed(corpus: Corpus, twins: np.ndarray) -> Iterator[np.ndarray]:
    """The tokens in pieces, with the number in `twins` for those that are dealt to a twin."""
    found = []
    for start, piece in pieces(corpus.tokens):
        within = np.flatnonzero((twins > 0)[piece])
        found.append((start + within, piece[within]))
    places, words = map(np.concatenate, zip(*found, strict=True))
    renamed = places[_dealt_to_twin(corpus, places, words)]
    for start, piece in pieces(corpus.tokens):
        within = renamed[(renamed >= start) & (renamed < start + len(piece))] - start
        tokens = piece.copy()
        tokens[within] = twins[piece[within]]
        yield tokens


def _dealt_to_twin(corpus: Corpus, places: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A word's documents are shuffled and dealt like cards, to it and its twin in turn.

    Tossing a coin for each would often leave one of the two too rare for a vector.
    """
    bounds = block_bounds(corpus)
    documents = np.searchsorted(bounds, places, side="right")
    hands, hand_at = np.unique(
        words.astype(np.int64) * len(bounds) + documents, return_inverse=True
    )
    order = np.lexsort((np.random.default_rng(0).random(len(hands)), hands // len(bounds)))
    return np.asarray(np.argsort(order) % 2 == 1)[hand_at]
