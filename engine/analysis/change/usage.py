"""Passages that show how a word is used in one slice, and not in another."""

import numpy as np

from engine.analysis.change.study import Change
from engine.analysis.passages import Passage, passage_at

_REACH = 6
_MOST_CONSIDERED = 5000
_FUNCTION_WORDS = 50


def telling_passages(found: Change, word: str, here: int, there: int, count: int) -> list[Passage]:
    """From different texts of the slice `here`: those whose words are nearest to `word` in that
    slice, for how near they are `there`."""
    corpus = found.models[here].corpus
    assert corpus
    if word not in corpus.counts:
        return []
    places = np.flatnonzero(corpus.tokens == corpus.types.index(word))
    places = places[:: -(-len(places) // _MOST_CONSIDERED)]
    documents = np.searchsorted(corpus.bounds, places, side="right")[:, None]
    around = places[:, None] + np.r_[-_REACH:0, 1 : _REACH + 1]
    is_inside = (around >= corpus.bounds[documents - 1]) & (around < corpus.bounds[documents])
    tokens = corpus.tokens[np.where(is_inside, around, places[:, None])]

    kinds, at = np.unique(tokens, return_inverse=True)
    spelled = [corpus.types[kind] for kind in kinds.tolist()]
    telling = _nearness(found, here, word, spelled) - _nearness(found, there, word, spelled)
    telling[kinds < min(_FUNCTION_WORDS, len(corpus.types) // 50)] = 0
    scores = telling[at.reshape(tokens.shape)] * (tokens != corpus.tokens[places[0]])

    # A share of a corpus has no texts, only documents.
    sources = corpus.texts.at(places) if len(corpus.texts) else documents[:, 0]
    order = np.argsort(-scores.sum(axis=1), kind="stable")
    firsts = order[np.sort(np.unique(sources[order], return_index=True)[1])]
    passages: dict[tuple[str, ...], Passage] = {}
    for index in [*firsts[: 5 * count], *order[: 5 * count]]:
        partner = (
            around[index, scores[index].argmax()] if scores[index].max() > 0 else places[index]
        )
        passage = passage_at(corpus, int(places[index]), int(partner))
        passages.setdefault(passage.tokens, passage)
    return list(passages.values())[:count]


def _nearness(found: Change, number: int, word: str, others: list[str]) -> np.ndarray:
    """0 for those that are rare in that slice."""
    model = found.models[number]
    assert model.frequencies is not None
    if (row := model.find(word)) < 0:
        return np.zeros(len(others))
    rows = np.array([model.find(other) for other in others])
    is_frequent = (rows >= 0) & (model.frequencies[rows] >= found.floor_in(number))
    return model.cosines_to([row])[0, rows] * is_frequent
