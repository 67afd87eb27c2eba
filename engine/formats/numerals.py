"""Vectors as text: writing numbers, and recognising them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low

import numpy as np

from engine.model import Model

BLOCK_CELLS = 1 << 18

# Nine significant digits tell any two float32 values apart.
EXACT_DIGITS = 9

_NUMERAL = re.compile(
    r"[-+−]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+−]?\d+)?|nan|inf|infinity)", re.ASCII | re.I
)
_FRACTION = re.compile(r"(\d*)[.,]?(\d*)")


def dense_blocks(model: Model) -> Iterator[tuple[list[str], np.ndarray]]:
    """The words and their vectors a few at a time, so that sparse ones are never all dense."""
    step = max(1, BLOCK_CELLS // model.vectors.shape[1])
    for start in range(0, len(model.words), step):
        block = model.vectors[start : start + step]
        dense = block if isinstance(block, np.ndarray) else block.toarray()
        yield model.words[start : start + step], dense.astype("<f4", copy=False)


def spelled_rows(model: Model, separator: str) -> Iterator[tuple[str, str]]:
    """Each word, with its vector as text that reads back bit for bit."""
    template = separator.join([f"%.{EXACT_DIGITS}g"] * model.vectors.shape[1])
    for words, block in dense_blocks(model):
        for word, row in zip(words, block.tolist(), strict=True):
            yield word, template % tuple(row)


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text.strip()) is not None


def trailing_numerals(fields: Sequence[str]) -> int:
    """How many numbers end a row. Its first field is a word, whatever it looks like."""
    count = 0
    while count < len(fields) - 1 and is_numeral(fields[-1 - count]):
        count += 1
    return count


def usual_count(counts: Iterable[int]) -> int:
    """The most common count above 0, or the smallest of those that tie; else 0."""
    tally = Counter(count for count in counts if count)
    return min(tally, key=lambda count: (-tally[count], count), default=0)


def looks_cut(last: str, others: Sequence[str]) -> bool:
    """Whether `last` has lost digits, going by the `others` that the same program wrote."""
    if not others:
        return False
    if re.search(r"e[-+]?0$", last, re.I):
        return True
    decimals, digits = _precision(last)
    usual_decimals, usual_digits = map(median_low, zip(*map(_precision, others), strict=True))
    # People who type numbers give few decimals, and not the same number of them each time.
    is_computed = usual_decimals >= 4
    return is_computed and decimals < usual_decimals and digits < min(usual_digits, EXACT_DIGITS)


def _precision(numeral: str) -> tuple[int, int]:
    """The decimal places and the significant digits."""
    whole, fraction = _FRACTION.findall(numeral.lstrip("-+−"))[0]
    return len(fraction), len((whole + fraction).lstrip("0"))
