"""Places in a corpus where a word meets a context, rebuilt from its tokens."""

import re
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from engine.text.conditions import RANGE
from engine.text.corpus import Corpus, Source

_MARGIN = 7
_LONGEST_REACH = 60
_TRIES_PER_PASSAGE = 20
_FIELDS_TRIED, _FIELDS_NAMED = 30, 4
_LONGEST_VALUE = 40
_NEEDS_ITS_NAME = re.compile(r"(?i)(?!(1\d|20)\d\d$)[-+]?\d+([.,]\d+)?|true|false|yes|no|.")


@dataclass(frozen=True)
class Passage:
    tokens: tuple[str, ...]
    word_at: int
    context_at: int
    is_cut: tuple[bool, bool]
    """Whether the document goes on before and after these tokens."""
    source: str
    """Its fields, as in "1841 · John Tyler · Whig"; without any, its file."""
    document: int
    """Counted from 1 within the file. In a table it is the row, whatever the slice."""
    unit: str = "document"

    @property
    def citation(self) -> str:
        return f"{self.source}, {self.unit} {self.document:,}"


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
        passage = passage_at(corpus, int(places[index]), int(partners[index]))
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


def passage_at(corpus: Corpus, place: int, partner: int) -> Passage:
    """The words round two tokens of one document, which may be one and the same."""
    document = int(np.searchsorted(corpus.bounds, place, side="right")) - 1
    first, last = corpus.bounds[document : document + 2].tolist()
    start = max(first, min(place, partner) - _MARGIN)
    stop = min(last, max(place, partner) + _MARGIN + 1)
    name, number, unit = corpus.name, document + 1, "document"
    if index := bisect_right(corpus.sources, document, key=lambda source: source.first_document):
        source = corpus.sources[index - 1]
        name, number = source.name, number - source.first_document
        if len(corpus.texts):
            text = int(corpus.texts.numbers[corpus.texts.at(np.array(place))])
            name = _by_fields(corpus, text, source)
            if source.rows:
                number, unit = (
                    text - source.first_text + 1,
                    "record" if source.format == "JSON" else "row",
                )
    return Passage(
        tokens=tuple(corpus.types[token] for token in corpus.tokens[start:stop]),
        word_at=place - start,
        context_at=partner - start,
        is_cut=(start > first, stop < last),
        source=name,
        document=number,
        unit=unit,
    )


def _by_fields(corpus: Corpus, text: int, source: Source) -> str:
    """Those of the slice come last, since they tell no passage from another."""
    asked = {
        name
        for name, choices in corpus.options.where
        if not choices[1:] and RANGE not in choices[0]
    }
    values = []
    for column in sorted(corpus.texts.columns[:_FIELDS_TRIED], key=lambda one: one.name in asked):
        value = "" if column.holds in ("files", "folders") else column.cell(text)
        # Row numbers stand under a heading that is itself a number.
        if value and "://" not in value and not (column.name.isdecimal() and value.isdecimal()):
            value = value if len(value) <= _LONGEST_VALUE else f"{value[: _LONGEST_VALUE - 1]}…"
            values.append(f"{column.name} {value}" if _NEEDS_ITS_NAME.fullmatch(value) else value)
    has_files = any(column.holds == "files" for column in corpus.texts.columns)
    if has_files and not source.rows:
        return source.name  # Its fields all come from its name.
    needs_file = not values or (has_files and len(corpus.sources) > 1)
    return " · ".join(values[:_FIELDS_NAMED] + [source.name] * needs_file)
