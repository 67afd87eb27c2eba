"""A corpus in memory: its distinct words, and the text as an array of their ids."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from types import MappingProxyType

import numpy as np

from engine.runtime.fingerprints import fingerprint
from engine.runtime.notebook import card
from engine.runtime.spool import pieces, spooled
from engine.text.conditions import Where, from_keywords, sliced_name, whole_name
from engine.text.fields import Field, Texts, some_of
from engine.text.options import JOINER, ReadingOptions
from engine.text.slicing import select

_NO_TEXTS = Texts()
_SHOWN = 8


@dataclass(frozen=True, kw_only=True)
class Source:
    """One file, or one part of a sample, and how it was read."""

    name: str
    first_document: int
    first_text: int = 0
    """Among all the texts that were read, as `Texts.numbers` counts them."""
    rows: int = 0
    """Its rows or records. With none, it is a single text."""
    format: str = "text"
    encoding: str | None = None
    """`None` for samples, and for formats that leave no choice, such as PDF."""
    encoding_guessed: bool = False
    column: str | None = None
    column_guessed: bool = False
    columns: tuple[str, ...] = ()
    """The columns on offer, if the file is a table."""
    excerpt: str = ""
    """A little of the text as decoded, from a place where a wrong encoding would show."""


@dataclass(frozen=True)
class Skipped:
    """A file that was left out."""

    name: str
    reason: str
    """The rest of a sentence that starts with the name, such as "is empty."."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Corpus:
    """Text, ready to train on.

    `counts`, `fields` and `where` are the public interface. The rest is the engine's own.
    """

    name: str
    options: ReadingOptions
    fingerprint: str
    """Equal for equal tokens, documents and normalisation, wherever the text came from."""
    types: list[str]
    """Every distinct token, most frequent first, so that any vocabulary is a prefix."""
    frequencies: np.ndarray
    tokens: np.ndarray
    """The whole text, as int32 indices into `types`. A large one lies on disk."""
    bounds: np.ndarray
    """Document `i` is `tokens[bounds[i]:bounds[i + 1]]`; none is empty."""
    texts: Texts = _NO_TEXTS
    """The rows, records or files, with their fields. A shuffled or resampled corpus has none."""
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = ()
    """What the user should know about the reading, such as a guessed encoding."""
    skipped: tuple[Skipped, ...] = ()
    sample: str | None = None
    """The sample's name, if the corpus is one built-in sample alone, or a slice of one."""
    ancestor: str | None = None
    """The fingerprint of the corpus as it was read, if this one was made from that."""

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """Every token's frequency, before any threshold."""
        return MappingProxyType(dict(zip(self.types, self.frequencies.tolist(), strict=True)))

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of the documents' fields."""
        return tuple(column.name for column in self.texts.columns)

    def where(self, /, **conditions: object) -> "Corpus":
        """The slice whose fields have these values, as in `where(party="Whig", year=(1840, 1855))`.

        A pair is a range with both ends, either of which may be `None`. A list is any of.
        """
        return self.sliced(from_keywords(conditions))

    def sliced(self, where: Where) -> "Corpus":
        if not where:
            return self
        kept, held = select(self.texts, self.options.where, where)
        name = sliced_name(whole_name(self.name, self.options.where), held)
        return replace(self.subset(kept), name=name, options=replace(self.options, where=held))

    def subset(self, chosen: np.ndarray) -> "Corpus":
        """The corpus of some texts, by mask or indices: as if only they had been read."""
        kept = np.zeros(len(self.texts), bool)
        kept[chosen] = True
        texts = self.texts.among(kept)
        tokens = tokens_within(self.tokens, self.texts.bounds, kept)
        # Where each document starts once the other texts are gone. It may hold several texts.
        within = self.texts.at(self.bounds[:-1])
        before = np.append(0, np.cumsum(self.texts.sizes * kept))[within]
        starts = before + (self.bounds[:-1] - self.texts.bounds[within]) * kept[within]
        bounds = np.unique(np.append(starts, len(tokens)))
        firsts = np.searchsorted(bounds, starts[[one.first_document for one in self.sources]])
        stops = np.append(firsts, len(bounds) - 1)[1:]
        sources = tuple(
            replace(source, first_document=int(first))
            for source, first, stop in zip(self.sources, firsts, stops, strict=True)
            if first < stop
        )
        return self.derived(self.types, tokens, bounds, texts=texts, sources=sources)

    def derived(
        self,
        types: list[str],
        tokens: np.ndarray,
        bounds: np.ndarray,
        *,
        texts: Texts = _NO_TEXTS,
        sources: tuple[Source, ...] = (),
    ) -> "Corpus":
        """A corpus made from this one. `tokens` index `types`, in any order."""
        types, frequencies, tokens = ranked(types, tokens)
        return replace(
            self,
            fingerprint=fingerprint("\n".join(types), tokens, bounds),
            types=types,
            frequencies=frequencies,
            tokens=tokens,
            bounds=bounds,
            texts=texts,
            sources=sources,
            ancestor=self.owner,
        )

    def field(self, name: str) -> Field:
        return self.texts.field(name)

    @property
    def phrases(self) -> list[tuple[str, int]]:
        """Each phrase that was joined and how often it occurs, most frequent first."""
        counts = zip(self.types, self.frequencies.tolist(), strict=True)
        return [one for one in counts if self.options.phrases and JOINER in one[0].strip(JOINER)]

    @property
    def owner(self) -> str:
        """What its results are cached under, so that they go when the upload is deleted."""
        return self.ancestor or self.fingerprint

    def rows_of_first(self, vocabulary: int) -> dict[str, int]:
        """The index of each of those types. Models of one vocabulary share it."""
        rows = vars(self).get("_rows", {})
        if len(rows) != vocabulary:
            rows = vars(self)["_rows"] = dict(zip(self.types, range(vocabulary), strict=False))
        return rows

    @property
    def document_count(self) -> int:
        return len(self.bounds) - 1

    def __getstate__(self) -> dict[str, object]:
        # These are rebuilt on demand, and a mapping proxy cannot be pickled.
        return {n: value for n, value in vars(self).items() if n not in ("counts", "_rows")}

    def __repr__(self) -> str:
        return (
            f"<Corpus {self.name!r}: {len(self.tokens):,} tokens, "
            f"{self.document_count:,} documents, {len(self.types):,} distinct words>"
        )

    def _repr_html_(self) -> str:
        size = f"{len(self.tokens):,} tokens, {self.document_count:,} documents"
        rows = [
            ("Size", f"{size}, {len(self.types):,} distinct words"),
            ("Most frequent", some_of(self.types[:12])),
        ]
        if self.options.phrases:
            rows.append(("Phrases", some_of([word for word, _ in self.phrases], 8) or "none"))
        rows += [(f"Field {some_of([n])}", self.field(n).summary(8)) for n in self.fields[:_SHOWN]]
        if self.fields[_SHOWN:]:
            rows.append(("More fields", some_of(self.fields[_SHOWN:])))
        return card(f"Corpus {self.name}", rows, notes=self.notes)


def ranked(types: list[str], tokens: np.ndarray) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Renumber `tokens` by falling frequency, ties in code-point order, dropping unused types.

    Returns the types, their frequencies and the new tokens.
    """
    frequencies = np.zeros(len(types), np.int64)
    for _, piece in pieces(tokens):
        frequencies += np.bincount(piece, minlength=len(types))
    used = np.flatnonzero(frequencies).tolist()
    alphabetical = np.array(sorted(used, key=types.__getitem__), np.int64)
    order = alphabetical[np.argsort(-frequencies[alphabetical], kind="stable")]
    rank = np.zeros(len(types), np.int32)
    rank[order] = np.arange(len(order))
    renumbered = spooled((rank[piece] for _, piece in pieces(tokens)), np.int32)
    return [types[index] for index in order.tolist()], frequencies[order], renumbered


def tokens_within(tokens: np.ndarray, bounds: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Those of the stretches that are `kept`. Stretch `i` is `tokens[bounds[i]:bounds[i + 1]]`."""

    def kept_of(start: int, piece: np.ndarray) -> np.ndarray:
        first, stop = np.searchsorted(bounds, [start + 1, start + len(piece)])
        sizes = np.diff(bounds[first - 1 : stop + 1].clip(start, start + len(piece)))
        return piece[np.repeat(kept[first - 1 : stop], sizes)]

    return spooled(starmap(kept_of, pieces(tokens)), np.int32)
