"""The text as every method sees it: vocabulary ids, with holes and document ends.

All methods take their (word, context) pairs from this stream, so a comparison between them
is a comparison of algorithms alone.
"""

import numpy as np

from engine.methods.counting import HOLE
from engine.runtime.compiled import kernel, random_fraction, random_key
from engine.runtime.spool import Spool, pieces
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import keep_probabilities

END = -2
"""No window crosses this. It stands before the first document and after every one."""


def token_stream(corpus: Corpus, vocabulary: int, settings: Settings, epoch: int = 0) -> np.ndarray:
    """The corpus after rare words and subsampled ones are dropped; each epoch draws anew.

    A large one lies on disk.
    """
    lots, stream = _lots(corpus, vocabulary, settings, epoch), Spool(np.int32)
    holes = not settings.delete_rare, settings.subsample_mode == "clean"
    for start, tokens in pieces(corpus.tokens):
        # The first bound, 0, gives the END before the first document.
        within = np.searchsorted(corpus.bounds, [start + (start > 0), start + len(tokens) + 1])
        ends = corpus.bounds[slice(*within)] - start
        stream.append(_thin(tokens, ends, _draw_kept(tokens, start, *lots), vocabulary, *holes))
    return stream.array()


def kept_tokens(corpus: Corpus, vocabulary: int, settings: Settings, epoch: int = 0) -> np.ndarray:
    """For each token, whether it is in the vocabulary and survives subsampling."""
    return _draw_kept(corpus.tokens, 0, *_lots(corpus, vocabulary, settings, epoch))


def _lots(
    corpus: Corpus, vocabulary: int, settings: Settings, epoch: int
) -> tuple[np.ndarray, np.uint64]:
    keep = np.zeros(len(corpus.types))
    keep[:vocabulary] = keep_probabilities(corpus.frequencies[:vocabulary], settings.subsample)
    return keep, random_key(settings.seed, "subsample", epoch)


@kernel
def _draw_kept(tokens: np.ndarray, start: int, keep: np.ndarray, key: np.uint64) -> np.ndarray:
    kept = np.empty(len(tokens), np.bool_)
    for position in range(len(tokens)):
        kept[position] = random_fraction(key, start + position) < keep[np.uint32(tokens[position])]
    return kept


@kernel
def _thin(
    tokens: np.ndarray,
    ends: np.ndarray,
    kept: np.ndarray,
    vocabulary: int,
    rare_leave_holes: bool,
    subsampled_leave_holes: bool,
) -> np.ndarray:
    """A piece of the text, in which documents end before each of the positions `ends`."""
    stream = np.empty(len(tokens) + len(ends) + 1, np.int32)
    length = start = 0
    for document in range(len(ends) + 1):
        stop = ends[document] if document < len(ends) else len(tokens)
        for position in range(np.uint64(start), np.uint64(stop)):
            word = tokens[position]
            leaves_hole = rare_leave_holes if word >= vocabulary else subsampled_leave_holes
            # Always written and sometimes overwritten: a branch on chance is slower.
            stream[np.uint64(length)] = word if kept[position] else HOLE
            length += kept[position] | leaves_hole
        stream[length] = END
        length, start = length + 1, stop
    return stream[: length - 1]  # What follows the last end goes on in the next piece.
