"""Roughly how much memory a result keeps alive, so that the store of results can be bounded."""

from collections.abc import Mapping

import numpy as np

from engine.evaluation.test_sets import TestSet
from engine.model import Model
from engine.text.corpus import Corpus
from engine.training.cache import Cache

_PER_OBJECT = 100
_PER_WORD = 200  # The string, and its entries in the tables that look words up.
_SAMPLED = 50


def footprint(value: object, depth: int = 0) -> int:
    if isinstance(value, np.ndarray):
        return _PER_OBJECT + value.nbytes
    if isinstance(value, str | bytes):
        return _PER_OBJECT + len(value)
    if isinstance(value, Corpus):
        arrays = value.tokens, value.bounds, value.texts.bounds, value.texts.numbers
        # A slice shares its fields with the whole corpus.
        columns = () if value.options.where else value.texts.columns
        cells = sum(len(joined) for column in columns for _, _, joined in column.blocks)
        return sum(array.nbytes for array in arrays) + cells + _PER_WORD * len(value.types)
    if isinstance(value, Model):  # Its corpus is a result of its own.
        return footprint([value.vectors, value.fit]) + _PER_WORD * len(value.words)
    if depth > 6 or (depth and isinstance(value, TestSet | Cache)):
        return _PER_OBJECT
    if isinstance(value, Mapping):
        members = list(value.values())
    elif isinstance(value, list | tuple):
        members = list(value)
    else:
        members = list(getattr(value, "__dict__", {}).values())
    step = max(1, len(members) // _SAMPLED)
    return _PER_OBJECT + step * sum(footprint(member, depth + 1) for member in members[::step])
