"""A set of word vectors, and the questions that it answers. Sparse and dense ones answer alike."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

import numpy as np

from engine.errors import Error, UnknownWordError
from engine.methods.fast.blocks import picked
from engine.methods.fit import Fit
from engine.methods.postprocess import Matrix, normalized
from engine.runtime.fingerprints import fingerprint
from engine.runtime.notebook import card
from engine.settings import METHOD_NAMES, SPECS, Settings, changed
from engine.text import tokenizer
from engine.text.corpus import Corpus
from engine.text.fields import some_of
from engine.text.options import JOINER, ReadingOptions

RULES = {"add": "3CosAdd", "mul": "3CosMul"}
MUL_EPSILON = 0.01
"""As in hyperwords, the authors' code. Their paper's text says 0.001."""

_SPELLING_CANDIDATES = 50_000
_ANY_CASE = ReadingOptions()


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The corpus that a model was trained on, as much of it as a run file keeps."""

    name: str
    fingerprint: str
    tokens: int


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a model was asked for, before any share was drawn or any dimension dropped."""

    corpus: Corpus
    settings: Settings
    cache_folder: Path | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Model:
    """Word vectors, trained here or imported.

    `words`, `vectors`, `contexts`, `settings`, `counts`, `similarity`, `neighbors` and `analogy`
    are the public interface. The other attributes are the engine's own, and may change.
    """

    words: list[str]
    vectors: Matrix
    contexts: list[str] | None = None
    settings: Settings | None = None

    frequencies: np.ndarray | None = None
    reading: ReadingOptions | None = None
    origin: Origin | None = None
    notes: tuple[str, ...] = ()
    method_version: int | None = None
    """That of the method's row when it trained these vectors, where that is known."""
    fit: Fit | None = None
    corpus: Corpus | None = None
    inputs: Inputs | None = None
    recipe: str | None = None
    """The key of the stages that made the vectors, where it fixes their every bit."""

    @cached_property
    def counts(self) -> Mapping[str, int] | None:
        """How often each word of the vocabulary occurred; `None` for imported vectors."""
        if self.frequencies is None:
            return None
        return MappingProxyType(dict(zip(self.words, self.frequencies.tolist(), strict=True)))

    def similarity(self, first: str, second: str) -> float:
        """The cosine of the two words' vectors."""
        return float(self.cosines_among([self.row(first), self.row(second)])[0, 1])

    def neighbors(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` words with the highest cosine to `word`, nearest first."""
        row = self.row(word)
        return self.best(self.cosines_to([row])[0], n, excluding=[row])

    def analogy(
        self, a: str, a_star: str, b: str, n: int = 10, rule: str = "add"
    ) -> list[tuple[str, float]]:
        """The best answers to "`a` is to `a_star` as `b` is to what?", other than those three."""
        rows = [self.row(a), self.row(a_star), self.row(b)]
        return self.best(self.analogy_scores(rows, rule), n, excluding=rows)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.vectors, np.ndarray)

    @cached_property
    def key(self) -> str:
        """Equal for models that answer alike."""
        if self.recipe:
            return self.recipe
        vectors = self.vectors
        if isinstance(vectors, np.ndarray):
            return fingerprint(self.words, repr(self.reading), vectors)
        arrays = vectors.data, vectors.indices, vectors.indptr
        return fingerprint(self.words, repr(self.reading), *arrays)

    @cached_property
    def unit(self) -> Matrix:
        """The vectors at unit length, so that a dot product is a cosine."""
        if self.settings and self.settings.normalize in ("row", "both"):
            return self.vectors
        return normalized(self.vectors, "row")

    def find(self, word: str) -> int:
        """The row of `word`, spelled as the corpus would have it, or -1."""
        if (row := self._rows.get(word)) is not None:
            return row
        rows = self._rows if self.reading else self._folded_rows
        spellings = tokenizer.spellings(word, self.reading or _ANY_CASE)
        return next((rows[spelled] for spelled in spellings if spelled in rows), -1)

    def row(self, word: str) -> int:
        """The row of `word`; an unknown word is an error that says why it is unknown."""
        if not isinstance(word, str):
            raise Error(f"A word must be a string, not {word!r}.")
        if (row := self.find(word)) >= 0:
            return row
        message = f"“{word}” is {self.why_unknown(word)}."
        if self.times_seen(word):
            message += " Lower min_count or raise max_vocab to keep it."
        elif similar := self.spellings(word, 3):
            message += f" Did you mean {' or '.join(similar)}?"
        raise UnknownWordError(message)

    def why_unknown(self, word: str) -> str:
        if seen := self.times_seen(word):
            return f"too rare (seen {'once' if seen == 1 else f'{seen:,} times'})"
        if len(word.split()) > 1:
            if self.reading and self.reading.phrases:
                return "not among the phrases; list it as one, or ask for one word at a time"
            advice = ", or read the corpus with it as a phrase" if self.corpus else ""
            return f"several words; ask for one at a time{advice}"
        if parts := self._parts(word):
            listed = " + ".join(f"“{part}”" for part in parts)
            how = "split by the reader into" if len(parts) > 1 else "trimmed by the reader to"
            return f"{how} {listed}"
        reading = self.reading or ReadingOptions()
        if tokenizer.normalize(word.strip(), reading) in tokenizer.stop_tokens(reading):
            return "a stop word, which the reader drops"
        if self.corpus is None:
            return "absent from the vocabulary"
        if reading.phrases and (holders := self._phrases_with(word)):
            return f"seen only within phrases, such as “{holders[0]}”"
        return "absent from the " + ("slice" if reading.where else "corpus")

    def times_seen(self, word: str) -> int:
        if self.corpus is None:
            return 0
        counts, spellings = self.corpus.counts, tokenizer.spellings(word, self.corpus.options)
        return next((counts[spelled] for spelled in spellings if spelled in counts), 0)

    def spellings(self, word: str, n: int) -> list[str]:
        """Known words that are parts of `word`, and then those that are spelled much like it."""
        spelled = tokenizer.normalize(word[:100], self.reading or ReadingOptions())
        alike = difflib.get_close_matches(spelled, self.words[:_SPELLING_CANDIDATES], n, 0.75)
        parts = [part for part in self._parts(word) if part in self._rows]
        return list(dict.fromkeys(parts + alike))[:n]

    def unit_rows(self, rows: Sequence[int] | np.ndarray) -> Matrix:
        unit, rows = self.unit, np.asarray(rows, np.int64)
        return unit[rows] if isinstance(unit, np.ndarray) else picked(unit, rows)

    def cosines_to(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """The cosine of each of `rows` with every word: an array of rows by vocabulary."""
        chosen = self.unit_rows(rows)
        dense = chosen if isinstance(chosen, np.ndarray) else chosen.toarray()
        return np.clip((self.unit @ dense.T).T, -1, 1)

    def cosines_among(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """The square matrix of cosines between `rows`."""
        chosen = self.unit_rows(rows).astype(np.float64)
        products = chosen @ chosen.T
        products = products if isinstance(products, np.ndarray) else products.toarray()
        # Unit length holds only to float32's precision, and a map would magnify the rest.
        length = np.maximum(np.sqrt(products.diagonal()), 1e-30)
        return np.clip(products / np.outer(length, length), -1, 1)

    def analogy_scores(self, rows: Sequence[int], rule: str) -> np.ndarray:
        """Every word's score as the answer to a : a* :: b : ?, given those three rows."""
        if rule not in RULES:
            raise Error(f'rule must be "add" or "mul", not {rule!r}.')
        cosines = self.cosines_to(rows)
        if rule == "add":
            a, a_star, b = cosines
            return a_star - a + b
        # 3CosMul needs cosines that are not negative, as PPMI's already are.
        a, a_star, b = cosines if self.is_sparse else (cosines + 1) / 2
        return a_star * b / (a + MUL_EPSILON)

    def best(
        self, scores: np.ndarray, n: int, excluding: Iterable[int] = ()
    ) -> list[tuple[str, float]]:
        """The `n` words with the highest `scores`; ties go to the more frequent word."""
        if not isinstance(n, int | np.integer) or n < 0:
            raise Error(f"n must be a whole number, 0 or more, not {n!r}.")
        candidates = np.delete(np.arange(len(scores)), list(excluding))
        if 0 < n < len(candidates):
            values = scores[candidates]
            candidates = candidates[values >= np.partition(values, -n)[-n]]
        ranking = candidates[np.argsort(-scores[candidates], kind="stable")[:n]]
        return [(self.words[row], float(scores[row])) for row in ranking]

    def __repr__(self) -> str:
        method = METHOD_NAMES[self.settings.method] if self.settings else "imported"
        return f"<Model {method}: {len(self.words):,} words, {self.vectors.shape[1]:,} dimensions>"

    def _repr_html_(self) -> str:
        shape = "contexts, sparse" if self.is_sparse else "dimensions"
        rows = [("Size", f"{len(self.words):,} words × {self.vectors.shape[1]:,} {shape}")]
        if self.origin:
            rows.append(("Corpus", f"{self.origin.name}, {self.origin.tokens:,} tokens"))
        if self.settings:
            own = [f"{name}={SPECS[name].show(v)}" for name, v in changed(self.settings).items()]
            rows.append(
                (
                    "Settings",
                    f"{', '.join(own)}; the rest at their defaults" if own else "the defaults",
                )
            )
        # Past the commonest words, which in any language say little.
        first = min(len(self.words) // 10, 300)
        for word in self.words[first :: max(first // 3, 1)][:3]:
            nearest = [other for other, _ in self.neighbors(word, 6)]
            rows.append((f"Near {some_of([word])}", some_of(nearest)))
        method = METHOD_NAMES[self.settings.method] if self.settings else "Imported"
        return card(f"{method} vectors", rows, notes=self.notes)

    def __getstate__(self) -> dict[str, object]:
        # A mapping proxy cannot be pickled, and is rebuilt on demand.
        return {name: value for name, value in vars(self).items() if name != "counts"}

    def _phrases_with(self, word: str) -> list[str]:
        assert self.corpus
        part = f"{JOINER}{tokenizer.normalize(word.strip(), self.corpus.options)}{JOINER}"
        return [one for one in self.corpus.types if part in f"{JOINER}{one}{JOINER}"]

    def _parts(self, word: str) -> list[str]:
        """The tokens that the corpus's reader makes of `word`, unless it keeps the word whole."""
        if self.reading is None:
            return []
        word = word.strip()[:100]
        parts = tokenizer.tokenize(word, replace(self.reading, stop_words=()))
        return [] if parts == [tokenizer.normalize(word, self.reading)] else parts

    @cached_property
    def _rows(self) -> dict[str, int]:
        if self.corpus and self.words == self.corpus.types[: len(self.words)]:
            return self.corpus.rows_of_first(len(self.words))
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        """Imported words may be in any case; the first, most frequent, spelling stands for all."""
        folded = tokenizer.normalize_all(self.words, ReadingOptions())
        if folded == self.words:
            return self._rows
        return dict(zip(reversed(folded), reversed(range(len(folded))), strict=True))
