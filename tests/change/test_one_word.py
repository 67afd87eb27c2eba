import dataclasses

import numpy as np
import pytest

import engine
from engine.analysis.change import wording
from engine.analysis.change.path import word_path
from engine.analysis.change.similarity import similarities
from engine.analysis.change.slices import by_breaks
from engine.analysis.change.study import Study
from engine.analysis.change.usage import telling_passages
from engine.runtime.threads import Workers
from engine.training.cache import Cache
from tests.change.planted import SETTINGS, TOPICS, corpus_of, speeches

FRUIT, TOOLS = set(TOPICS[0][1:]), set(TOPICS[1][1:])


def test_the_path_leads_from_one_topic_to_the_other(found, corpus):
    path = word_path(found, "Apple")
    assert [set(stop.neighbors[:7]) for stop in path.stops] == [FRUIT, FRUIT, TOOLS]
    late = corpus.where(year=(1920, None))
    assert path.stops[2].per_million == pytest.approx(1e6 * late.counts["apple"] / len(late.tokens))
    assert [move.is_change for move in path.moves] == [False, True]
    assert "changed beyond chance between 1910–1919 and" in wording.verdict(
        found, path, path.largest_move
    )

    places = np.array(list(path.places.values()))
    drawn = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert drawn == pytest.approx([move.distance for move in path.moves], abs=0.05)
    assert places[2, 0] > places[0, 0] and places[2, 1] == pytest.approx(places[0, 1])
    for word, point in zip(path.neighbors, path.points, strict=True):
        if word in FRUIT | TOOLS:
            assert (np.linalg.norm(places - point, axis=1).argmin() == 2) == (word in TOOLS)
    with pytest.raises(
        engine.Error, match=r"“aple” is absent from the corpus\. Did you mean apple"
    ):
        word_path(found, "aple")


@pytest.mark.parametrize("method", ["svd", "ppmi"])
def test_words_that_some_slices_lack(method):
    frame = speeches(swap={"c1": "new"}, rows=120)
    is_middle = frame.year.between(1910, 1919)
    frame.loc[is_middle, "text"] = frame.text[is_middle].str.replace("apple", "gone")
    settings = dataclasses.replace(SETTINGS, method=method)
    study = Study(by_breaks(corpus_of(frame), "year", [1910, 1920]), settings, Cache())
    found = study.run(Workers())
    path = word_path(found, "apple")
    assert [(move.start, move.end, move.expected) for move in path.moves] == [(0, 2, None)]
    assert "too rare to test" in wording.verdict(found, path, path.largest_move)
    assert "only one slice" in wording.verdict(found, word_path(found, "new"), None)
    assert telling_passages(found, "new", 0, 2, 2) == []
    [course] = similarities(study, found, "apple", ["a1"], Workers())
    assert np.isnan([course.cosines, course.low]).tolist() == [[False, True, False]] * 2


def test_similarities_leave_their_band_only_where_the_word_changed(study, found):
    trained = study.cache.computed.total()
    fruit, tool = similarities(study, found, "apple", ["a1", "b1"], Workers())
    assert fruit.cosines == pytest.approx(
        [m.similarity("apple", "a1") for m in found.models], abs=1e-6
    )
    assert fruit.cosines[2] < fruit.low[2] and tool.cosines[2] > tool.high[2]
    assert "1920–1929" in wording.drift("apple", [fruit], found.slicing.labels)
    others = [word for topic in TOPICS[4:] for word in topic]
    steady = [
        c for word in ("c0", "d0") for c in similarities(study, found, word, others, Workers())
    ]
    assert 0.005 < np.mean([course.is_outside for course in steady]) < 0.1
    assert study.cache.computed.total() == trained


def test_passages_show_each_sense_from_its_own_years(found):
    for here, there, topic, years in (1, 2, FRUIT, "191"), (2, 1, TOOLS, "192"):
        passages = telling_passages(found, "apple", here, there, 3)
        assert len({passage.document for passage in passages}) == 3
        for passage in passages:
            assert passage.tokens[passage.word_at] == "apple" and passage.source.startswith(years)
            assert sum(token in topic for token in passage.tokens) >= 6
