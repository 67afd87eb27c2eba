"""The text as every method sees it: vocabulary ids, with holes and document ends.

All methods take their (word, context) pairs from this stream, so a comparison between them
is a comparison of algorithms alone.
"""

import numpy as np

from engine.methods.counting import HOLE
from engine.runtime.compiled import kernel, random_fraction, random_key
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import keep_probabilities

END = -2
"""No window crosses this. It stands before the first document and after every one."""


def token_stream(corpus: Corpus, vocabulary: int, settings: Settings, epoch: int = 0) -> np.ndarray:
    """The corpus after rare words and subsampled ones are dropped; each epoch draws anew."""
    return _thin(
        corpus.tokens,
        corpus.bounds,
        kept_tokens(corpus, vocabulary, settings, epoch),
        vocabulary,
        not settings.delete_rare,
        settings.subsample_mode == "clean",
    )


def kept_tokens(corpus: Corpus, vocabulary: int, settings: Settings, epoch: int = 0) -> np.ndarray:
    """For each token, whether it is in the vocabulary and survives subsampling."""
    keep = np.zeros(len(corpus.types))
    keep[:vocabulary] = keep_probabilities(corpus.frequencies[:vocabulary], settings.subsample)
    return _draw_kept(corpus.tokens, keep, random_key(settings.seed, "subsample", epoch))


@kernel
def _draw_kept(tokens: np.ndarray, keep: np.ndarray, key: np.uint64) -> np.ndarray:
    kept = np.empty(len(tokens), np.bool_)
    for position in range(len(tokens)):
        kept[position] = random_fraction(key, position) < keep[tokens[position]]
    return kept


@kernel
def _thin(
    tokens: np.ndarray,
    bounds: np.ndarray,
    kept: np.ndarray,
    vocabulary: int,
    rare_leave_holes: bool,
    subsampled_leave_holes: bool,
) -> np.ndarray:
    stream = np.empty(len(tokens) + len(bounds), np.int32)
    stream[0] = END
    length = 1
    for document in range(len(bounds) - 1):
        for position in range(bounds[document], bounds[document + 1]):
            word = tokens[position]
            leaves_hole = rare_leave_holes if word >= vocabulary else subsampled_leave_holes
            # Always written and sometimes overwritten: a branch on chance is slower.
            stream[length] = word if kept[position] else HOLE
            length += kept[position] | leaves_hole
        stream[length] = END
        length += 1
    return stream[:length]
