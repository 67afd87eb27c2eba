"""Phrases: runs of words that become one token, such as social_security.

Two adjacent words are a phrase if they occur together `MIN_COUNT` times and their normalised PMI
(Bouma 2009) is above `THRESHOLD`. With N tokens and p = count / N:

    NPMI(a, b) = ln( p(a b) / (p(a) p(b)) ) / -ln p(a b)        0 by chance, 1 if never apart

The text is joined from left to right, and a second pass finds longer phrases. This is gensim's
`Phrases(scoring="npmi")`. No phrase reaches across the end of a document or of a text.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from engine.runtime.compiled import inlined, kernel
from engine.text.corpus import Corpus
from engine.text.fields import some_of
from engine.text.options import AUTO, JOINER, Phrases, ReadingOptions
from engine.text.tokenizer import phrase_tokens, tokenize

MIN_COUNT = 5
THRESHOLD = 0.5
PASSES = 2

_NONE_FOUND = f"No phrases were found. Two words must occur together {MIN_COUNT} times or more."


class _Trie(NamedTuple):
    """Node t is reached by token t. Edge e leads on from a node, to node `len(types) + e`."""

    first_edges: np.ndarray
    """A node's edges are those from `first_edges[node]` to `first_edges[node + 1]`."""
    edge_tokens: np.ndarray
    """Rising among the edges of one node."""
    phrases: np.ndarray
    """For each edge, the type of the phrase that it completes, or -1."""


def with_phrases(corpus: Corpus, phrases: Phrases) -> Corpus:
    """`corpus` with the listed phrases joined, or with those that are found in it."""
    if not phrases:
        return corpus
    joined = corpus
    if phrases == AUTO:
        for _ in range(PASSES):
            joined = _with_found(joined)
        notes = [] if len(joined.tokens) < len(corpus.tokens) else [_NONE_FOUND]
    else:
        joined, notes = _with_listed(corpus, phrases)
    options = replace(corpus.options, phrases=phrases)
    return replace(joined, options=options, notes=(*corpus.notes, *notes))


def joined_as_in(corpus: Corpus, tokens: Sequence[str]) -> list[str]:
    """A few `tokens`, with those runs joined that are phrases of `corpus`."""
    options = corpus.options
    if not options.phrases:
        return list(tokens)
    if options.phrases == AUTO:
        known = {tuple(word.split(JOINER)): word for word, _ in corpus.phrases}
    else:
        known = _by_tokens(options.phrases, options)
    longest, joined, start = max(map(len, known), default=1), [], 0
    while start < len(tokens):
        runs = (tuple(tokens[start : start + length]) for length in range(longest, 1, -1))
        run = next((run for run in runs if run in known), (tokens[start],))
        joined.append(known.get(run, run[0]))
        start += len(run)
    return joined


def _with_found(corpus: Corpus) -> Corpus:
    frequent = int(np.count_nonzero(corpus.frequencies >= MIN_COUNT))
    firsts, seconds, times = _frequent_pairs(
        corpus.tokens, _stretches(corpus), corpus.frequencies[:frequent], MIN_COUNT
    )
    p, p_pair = corpus.frequencies / len(corpus.tokens), times / len(corpus.tokens)
    is_phrase = np.log(p_pair / (p[firsts] * p[seconds])) / -np.log(p_pair) > THRESHOLD
    pairs = zip(firsts[is_phrase].tolist(), seconds[is_phrase].tolist(), strict=True)
    return _joined(corpus, {(a, b): corpus.types[a] + JOINER + corpus.types[b] for a, b in pairs})


def _with_listed(corpus: Corpus, phrases: Sequence[str]) -> tuple[Corpus, list[str]]:
    ids = dict(zip(corpus.types, count()))
    runs = {
        tuple(map(ids.__getitem__, tokens)): name
        for tokens, name in _by_tokens(phrases, corpus.options).items()
        if all(token in ids for token in tokens)
    }
    joined = _joined(corpus, runs)
    single, absent = [], []
    for phrase in phrases:
        if JOINER.join(phrase_tokens(phrase, corpus.options)) not in joined.counts:
            absent.append(phrase)
        if len(_tokens_in_text(phrase, corpus.options)) < 2:
            single.append(phrase)
    absent = sorted(set(absent) - set(single))
    notes = [f"These phrases were not found: {some_of(absent, 10)}."] if absent else []
    if single:
        notes.append(
            f"These are single words, stop words aside, so nothing was joined: "
            f"{some_of(single, 10)}."
        )
    return joined, notes


def _by_tokens(phrases: Sequence[str], options: ReadingOptions) -> dict[tuple[str, ...], str]:
    """Each phrase's token, by the run that it replaces. The token keeps any stop words."""
    runs = ((_tokens_in_text(phrase, options), phrase) for phrase in phrases)
    return {run: JOINER.join(phrase_tokens(phrase, options)) for run, phrase in runs if run[1:]}


def _tokens_in_text(phrase: str, options: ReadingOptions) -> tuple[str, ...]:
    return tuple(tokenize(phrase if " " in phrase else phrase.replace(JOINER, " "), options))


def _stretches(corpus: Corpus) -> np.ndarray:
    return np.union1d(corpus.bounds, corpus.texts.bounds)


def _joined(corpus: Corpus, runs: dict[tuple[int, ...], str]) -> Corpus:
    """Replace each run of types by a token of that name: the leftmost first, then the longest."""
    if not runs:
        return corpus
    ids = dict(zip(corpus.types, count()))
    trie = _trie({run: ids.setdefault(name, len(ids)) for run, name in runs.items()}, corpus)
    stretches = _stretches(corpus)
    tokens, moved = _join(corpus.tokens, stretches, len(corpus.types), *trie)
    texts = replace(corpus.texts, bounds=moved[np.searchsorted(stretches, corpus.texts.bounds)])
    bounds = moved[np.searchsorted(stretches, corpus.bounds)]
    return corpus.derived(list(ids), tokens, bounds, texts=texts, sources=corpus.sources)


def _trie(runs: dict[tuple[int, ...], int], corpus: Corpus) -> _Trie:
    # In this order, the edges of one node lie together, and those of earlier nodes come first.
    paths = {run[:length] for run in runs for length in range(2, len(run) + 1)}
    edges = sorted(paths, key=lambda path: (len(path), path))
    nodes = dict(zip(edges, count(len(corpus.types))))
    parents = np.array([nodes.get(path[:-1], path[0]) for path in edges])
    return _Trie(
        np.searchsorted(parents, np.arange(len(corpus.types) + len(edges) + 1)),
        np.array([path[-1] for path in edges], np.int32),
        np.array([runs.get(path, -1) for path in edges], np.int32),
    )


@kernel
def _frequent_pairs(
    tokens: np.ndarray, stretches: np.ndarray, frequencies: np.ndarray, min_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The adjacent pairs among the first `len(frequencies)` types that occur often enough."""
    words = len(frequencies)
    starts = np.cumsum(frequencies) - frequencies
    stops = starts.copy()
    followers = np.empty(frequencies.sum(), np.int32)  # Grouped by the word that they follow.
    for stretch in range(len(stretches) - 1):
        for place in range(stretches[stretch], stretches[stretch + 1] - 1):
            if tokens[place] < words and tokens[place + 1] < words:
                followers[stops[tokens[place]]] = tokens[place + 1]
                stops[tokens[place]] += 1
    most = len(followers) // min_count
    firsts, seconds = np.empty(most, np.int32), np.empty(most, np.int32)
    times, seen, found = np.empty(most, np.int64), np.zeros(words, np.int64), 0
    for first in range(words):
        for place in range(starts[first], stops[first]):
            seen[followers[place]] += 1
        for place in range(starts[first], stops[first]):
            second = followers[place]
            if seen[second] >= min_count:
                firsts[found], seconds[found], times[found] = first, second, seen[second]
                found += 1
            seen[second] = 0
    return firsts[:found], seconds[:found], times[:found]


@kernel
def _join(
    tokens: np.ndarray,
    stretches: np.ndarray,
    types: int,
    first_edges: np.ndarray,
    edge_tokens: np.ndarray,
    phrases: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The new tokens, and where the bounds of the `stretches` have moved to."""
    joined, moved, length = np.empty_like(tokens), np.zeros_like(stretches), 0
    for stretch in range(1, len(stretches)):
        place, stop = stretches[stretch - 1], stretches[stretch]
        while place < stop:
            joined[length] = tokens[place]
            node, last = int(tokens[place]), place
            for ahead in range(place + 1, stop):
                edge = _edge(edge_tokens, first_edges[node], first_edges[node + 1], tokens[ahead])
                if edge < 0:
                    break
                node = types + edge
                if phrases[edge] >= 0:
                    joined[length], last = phrases[edge], ahead
            place, length = last + 1, length + 1
        moved[stretch] = length
    return joined[:length], moved


@inlined
def _edge(edge_tokens: np.ndarray, low: int, high: int, token: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if edge_tokens[middle] == token:
            return middle
        if edge_tokens[middle] < token:
            low = middle + 1
        else:
            high = middle
    return -1
