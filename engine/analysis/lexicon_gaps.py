"""Where two lexicons from the same seeds agree, and which words they place differently."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.lexicon import Lexicon
from engine.errors import Error
from engine.evaluation.intervals import spearman

_FEWEST_WORDS = 4


@dataclass(frozen=True, eq=False)
class Gaps:
    words: list[str]
    """Those in both lexicons, less the seeds, by falling `gap`."""
    scores: np.ndarray
    """By word and lexicon, the polarity and its interval, in standard deviations from the mean of
    these words. Two models' raw polarities have neither the same middle nor the same spread."""
    gap: np.ndarray
    """How far apart a word's two intervals lie; negative where they overlap."""
    correlation: float | None
    """Spearman's, unless one lexicon places all words alike."""

    @property
    def opposed(self) -> int:
        """How many words have an interval wholly above the mean, and the other wholly below."""
        low, high = self.scores[:, :, 1], self.scores[:, :, 2]
        return int(np.count_nonzero((low.max(axis=1) > 0) & (high.min(axis=1) < 0)))


def compare_lexicons(first: Lexicon, second: Lexicon) -> Gaps:
    both = first, second
    seeds = {word for each in both for word in (*each.seeds.positive, *each.seeds.negative)}
    words = [word for word in first.words if word in second.index and word not in seeds]
    if len(words) < _FEWEST_WORDS:
        raise Error("These two lexicons have too few words in common to be compared.")
    values = np.stack([each.values[[each.index[word] for word in words]] for each in both], axis=1)
    polarity = values[:, :, :1]
    spread = polarity.std(axis=0)
    scores = (values - polarity.mean(axis=0)) / np.where(spread > 0, spread, 1)
    gap = scores[:, :, 1].max(axis=1) - scores[:, :, 2].min(axis=1)
    order = np.argsort(-gap, kind="stable")
    return Gaps(
        words=[words[index] for index in order],
        scores=scores[order],
        gap=gap[order],
        correlation=spearman(*polarity[:, :, 0].T) if spread.all() else None,
    )
