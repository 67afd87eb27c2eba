"""Which of a corpus's words a lesson takes as its examples."""

from dataclasses import dataclass

import numpy as np

import sample_corpora
from engine.model import Model
from engine.text.corpus import Corpus
from engine.training.pipeline import Pipeline
from sample_corpora.word_groups import EVERYDAY

_FROM_A_GROUP = 4
_FUNCTION_WORDS = 100


@dataclass(frozen=True)
class Example:
    row: int
    word: str
    note: str = ""
    """Why this is not the word that was asked for."""


def lexicon(corpus: Corpus, vocabulary: int) -> Model:
    """A model without dimensions: it looks words up as a trained one would."""
    return Model(
        words=corpus.types[:vocabulary],
        vectors=np.zeros((vocabulary, 0), np.float32),
        reading=corpus.options,
        corpus=corpus,
    )


def example_rows(known: Model, count: int) -> list[int]:
    """A few words from each themed group, then others that are common but not the commonest."""
    sample = sample_corpora.CORPORA.get((known.corpus and known.corpus.sample) or "")
    rows = []
    for group in (sample.groups if sample else EVERYDAY).values():
        rows += [row for row in map(known.find, group) if row >= 0][:_FROM_A_GROUP]
    size = len(known.words)
    start = min(_FUNCTION_WORDS, size // 10)
    rows += [(start + step) % size for step in range(count)]
    return list(dict.fromkeys(rows))[:count]


def example(pipeline: Pipeline, asked: str) -> Example:
    """The word that was `asked` for, or else one that has a vector."""
    known = lexicon(pipeline.corpus, pipeline.vocabulary)
    if (row := known.find(asked)) >= 0:
        return Example(row, known.words[row])
    row = example_rows(known, 1)[0]
    note = f"“{asked[:40]}” is {known.why_unknown(asked)}, so “{known.words[row]}” stands in."
    return Example(row, known.words[row], note if asked.strip() else "")
