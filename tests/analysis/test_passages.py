from itertools import pairwise

import pytest

from engine.analysis.passages import find_meetings
from tests.analysis.hand_made import corpus_of
from tests.text.helpers import read


def test_passages_name_their_file_and_document(tmp_path):
    corpus = corpus_of(
        tmp_path, one="No pets.\nThe cat drinks milk.", two="A cat\nMilk alone\nMilk, said the cat"
    )
    found = find_meetings(corpus, "cat", "milk", 3, 5)
    assert found.within_window == 2
    assert [
        (" ".join(each.tokens), each.word_at, each.context_at, each.source, each.document)
        for each in found.passages
    ] == [("the cat drinks milk", 1, 3, "one.txt", 2), ("milk said the cat", 3, 0, "two.txt", 3)]
    assert find_meetings(corpus, "cat", "milk", 2, 5).within_window == 1
    assert find_meetings(corpus, "cat", "zebra", 2, 5).passages == ()


def test_a_row_is_named_by_its_fields_and_its_place_in_the_file(tmp_path):
    rows = "year,stars,party,url,text\n1840,5,Tory,,no pets\n1850,4,Whig,http://a.b,cat milk\n"
    corpus = read(tmp_path, "a.csv", rows)
    for text, fields in (
        (corpus, "1850 · stars 4 · Whig"),
        (corpus.where(year=1850), "stars 4 · Whig · 1850"),
    ):
        (passage,) = find_meetings(text, "cat", "milk", 2, 5).passages
        assert passage.citation == f"{fields}, row 2"


@pytest.mark.parametrize(("word", "context"), [("w2", "w9"), ("w1", "w1"), ("w40", "w0")])
@pytest.mark.parametrize("window", [1, 4])
def test_the_count_is_that_of_a_plain_scan(zipf, word, context, window):
    documents = [[zipf.types[t] for t in zipf.tokens[a:b]] for a, b in pairwise(zipf.bounds)]
    found = find_meetings(zipf, word, context, window, 3)
    assert found.within_window == sum(
        (text[max(0, at - window) : at] + text[at + 1 : at + 1 + window]).count(context)
        for text in documents
        for at, token in enumerate(text)
        if token == word
    )
    assert len(found.passages) == 3
    for each in found.passages:
        assert (each.tokens[each.word_at], each.tokens[each.context_at]) == (word, context)
        assert 0 < abs(each.word_at - each.context_at) <= window
        assert " ".join(each.tokens) in " ".join(documents[each.document - 1])


def test_passages_are_spread_over_the_corpus_and_never_repeat(tmp_path):
    corpus = corpus_of(tmp_path, text="\n".join(f"a b n{line}" for line in range(100)))
    assert [each.document for each in find_meetings(corpus, "a", "b", 1, 2).passages] == [26, 76]
    corpus = corpus_of(tmp_path, text="a b\n" * 9 + "a b a c")
    found = find_meetings(corpus, "a", "b", 1, 3)
    assert [each.tokens for each in found.passages] == [("a", "b"), ("a", "b", "a", "c")]


def test_words_that_meet_only_beyond_the_window_are_quoted_where_they_come_closest(tmp_path):
    corpus = corpus_of(tmp_path, text="a x x x x b\n" + "y " * 20 + "a x x b y")
    found = find_meetings(corpus, "a", "b", 1, 1)
    (passage,) = found.passages
    assert found.within_window == 0
    assert ("".join(passage.tokens), passage.is_cut) == ("yyyyyyyaxxby", (True, False))
