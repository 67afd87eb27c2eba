"""What was read, and what training would make of it. The Data page and the CLI both show this."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.analysis.passages import passage_at
from engine.errors import Error
from engine.evaluation.matching import match
from engine.evaluation.test_sets import TestSet
from engine.model import Model
from engine.settings import Settings
from engine.text.corpus import Corpus, Skipped, Source
from engine.text.documents import as_documents
from engine.text.links import without_links
from engine.text.phrases import joined_as_in
from engine.text.tokenizer import tokenize
from engine.text.vocabulary import keep_probabilities, vocabulary_size

_TOP_WORDS = 20
_LISTED_WORDS = 10
_CURVE_POINTS = 200
_EXAMPLES = 6
_LINES_A_FILE = 3
_TOKENS_A_TEXT = 30


@dataclass(frozen=True, kw_only=True)
class FileSummary:
    source: Source
    documents: int
    tokens: int


@dataclass(frozen=True, kw_only=True)
class Example:
    """A little text beside its tokens."""

    source: str
    text: str
    tokens: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Dropped:
    words: int
    tokens: int
    examples: tuple[str, ...]
    """The most frequent of those words."""


@dataclass(frozen=True, kw_only=True)
class Thinned:
    word: str
    count: int
    kept_share: float


@dataclass(frozen=True, kw_only=True)
class Coverage:
    name: str
    title: str
    covered: int
    """Items whose every word would get a vector."""
    remark: str
    total: int
    unreadable: tuple[tuple[int, str], ...]


@dataclass(frozen=True, kw_only=True)
class CorpusReport:
    name: str
    files: tuple[FileSummary, ...]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    documents: int
    tokens: int
    distinct_words: int
    examples: tuple[Example, ...]
    top_words: tuple[tuple[str, int], ...]
    curve: tuple[tuple[int, str, int], ...]
    """Rank (from 1), word and count, at ranks that are evenly spread on a logarithmic axis."""
    vocabulary: int
    problem: str | None
    """Why nothing can be trained with these settings, if that is so."""
    below_min_count: Dropped
    beyond_max_vocab: Dropped
    subsampled_tokens: float
    """How many of the vocabulary's tokens subsampling is expected to drop."""
    most_thinned: tuple[Thinned, ...]
    coverage: tuple[Coverage, ...]
    phrases: tuple[tuple[str, int], ...]


def corpus_report(
    corpus: Corpus, settings: Settings, test_sets: Iterable[TestSet] = ()
) -> CorpusReport:
    """Of `settings`, only `min_count`, `max_vocab` and `subsample` matter here."""
    types, frequencies = corpus.types, corpus.frequencies
    frequent = int(np.count_nonzero(frequencies >= settings.min_count))
    try:
        size, problem = vocabulary_size(corpus, settings.min_count, settings.max_vocab), None
    except Error as error:  # The report is most needed when training would be refused.
        size, problem = min(frequent, settings.max_vocab), str(error)
    kept = keep_probabilities(frequencies[:size], settings.subsample)
    no_vectors = np.zeros((size, 0), np.float32)
    known = Model(words=types[:size], vectors=no_vectors, reading=corpus.options, corpus=corpus)
    return CorpusReport(
        name=corpus.name,
        files=_files(corpus),
        skipped=corpus.skipped,
        notes=corpus.notes,
        documents=corpus.document_count,
        tokens=len(corpus.tokens),
        distinct_words=len(types),
        examples=_examples(corpus),
        top_words=tuple(zip(types, frequencies[:_TOP_WORDS].tolist(), strict=False)),
        curve=tuple((rank, types[rank - 1], int(frequencies[rank - 1])) for rank in _ranks(types)),
        vocabulary=size,
        problem=problem,
        below_min_count=_dropped(corpus, frequent, len(types)),
        beyond_max_vocab=_dropped(corpus, size, frequent),
        subsampled_tokens=float(frequencies[:size] @ (1 - kept)),
        most_thinned=tuple(
            Thinned(word=types[rank], count=int(frequencies[rank]), kept_share=share)
            for rank, share in enumerate(kept[:_LISTED_WORDS].tolist())
            if share < 1
        ),
        coverage=tuple(_coverage(test_set, known) for test_set in test_sets),
        phrases=tuple(corpus.phrases),
    )


def _files(corpus: Corpus) -> tuple[FileSummary, ...]:
    firsts = [*(source.first_document for source in corpus.sources), corpus.document_count]
    sizes = zip(np.diff(firsts).tolist(), np.diff(corpus.bounds[firsts]).tolist(), strict=True)
    return tuple(
        FileSummary(source=source, documents=documents, tokens=tokens)
        for source, (documents, tokens) in zip(corpus.sources, sizes, strict=True)
    )


def _examples(corpus: Corpus) -> tuple[Example, ...]:
    """From files that were read in different ways first, since each way could be the wrong one."""
    if corpus.options.where and any(source.rows for source in corpus.sources):
        return _from_slice(corpus)
    ways: dict[object, Source] = {}
    for source in corpus.sources:
        ways.setdefault((source.format, source.encoding, source.column), source)
    chosen = list(dict.fromkeys([*ways.values(), *corpus.sources[:_EXAMPLES]]))[:_EXAMPLES]
    examples = []
    for source in chosen:
        lines = min(_LINES_A_FILE, _EXAMPLES // len(chosen))
        # An excerpt has no blank lines, so only wrapped formats need their lines joined.
        is_joined = corpus.options.documents != "line" and source.format in ("text", "PDF")
        for text in [source.excerpt] if is_joined else source.excerpt.split("\n")[:lines]:
            read = text if corpus.options.tokenizer == "spaces" else without_links(text)[0]
            words = tokenize(as_documents(read, corpus.options), corpus.options)
            tokens = tuple(joined_as_in(corpus, words))
            examples.append(Example(source=source.name, text=text, tokens=tokens))
    return tuple(examples)


def _from_slice(corpus: Corpus) -> tuple[Example, ...]:
    """A file's excerpt may lie outside the slice, and of the other rows only tokens are kept."""
    examples = []
    for start, stop in pairwise(corpus.texts.bounds[: _LINES_A_FILE + 1].tolist()):
        ids = corpus.tokens[start : min(stop, start + _TOKENS_A_TEXT)].tolist()
        source = passage_at(corpus, start, start).citation
        examples.append(
            Example(source="", text=source, tokens=tuple(corpus.types[at] for at in ids))
        )
    return tuple(examples)


def _ranks(types: list[str]) -> list[int]:
    if not types:
        return []
    return np.unique(np.geomspace(1, len(types), _CURVE_POINTS).round().astype(int)).tolist()


def _dropped(corpus: Corpus, start: int, stop: int) -> Dropped:
    return Dropped(
        words=stop - start,
        tokens=int(corpus.frequencies[start:stop].sum()),
        examples=tuple(corpus.types[start : min(stop, start + _LISTED_WORDS)]),
    )


def _coverage(test_set: TestSet, known: Model) -> Coverage:
    found = match(known, test_set)
    return Coverage(
        name=test_set.name,
        title=test_set.title,
        covered=int(found.covered.sum()),
        remark=found.remark,
        total=len(test_set.items),
        unreadable=test_set.unreadable,
    )
