"""Which words a map shows."""

import numpy as np
import pytest

import engine
from engine.analysis.map_words import around, listed, themed
from tests.made_up import model_of, random_model


def knowing(words):
    words = words.split() if isinstance(words, str) else words
    return model_of(np.ones((len(words), 2)), words)


def in_order_from_the_first(words):
    """A model in which each word is further from the first than the one before."""
    angles = np.linspace(0, 3, len(words.split()))
    return model_of(np.column_stack([np.cos(angles), np.sin(angles)]), words.split())


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("cat, dog;milk", {"group 1": ("cat", "dog", "milk")}),
        ("cat\n\ndog\nmilk\n", {"group 1": ("cat", "dog", "milk")}),
        ("pets: Cat dog\nmilk tea", {"pets": ("cat", "dog"), "group 2": ("milk", "tea")}),
        ("a: cat CAT\nb: cat tea\na: dog", {"a": ("cat", "dog"), "b": ("tea",)}),
        (" \n", {}),
    ],
)
def test_a_user_s_list(text, groups):
    chosen = listed([knowing("cat dog milk tea")], text)
    assert (chosen.groups, chosen.missing) == (groups, ())


def test_words_that_any_panel_lacks_are_left_out_and_named_once():
    chosen = listed([knowing("cat dog tea"), knowing("cat tea")], "cat dog yak tea yak")
    assert (chosen.words, chosen.missing) == (("cat", "tea"), ("dog", "yak"))


def test_a_long_list_is_cut_to_what_a_map_can_show():
    model = random_model(400)
    assert listed([model], " ".join(model.words)).words == tuple(model.words[:300])


def test_themed_groups_keep_the_words_that_are_known():
    words = [f"w{row}" for row in range(20)]
    chosen = themed([random_model(15)], {"a": words[:10], "b": words[10:]}, 40)
    assert chosen.groups == {"a": tuple(words[:10]), "b": tuple(words[10:15])}


@pytest.mark.parametrize("groups", [{"pets": ["cat", "dog", "yak"]}, {}])
def test_another_corpus_gets_its_own_frequent_long_words(groups):
    words = [f"langwort{rank}" if rank % 3 else f"k{rank}" for rank in range(200)]
    chosen = themed([knowing([*words, "cat"]), knowing([*words[:11], *words[12:]])], groups, 4)
    expected = "langwort10", "langwort13", "langwort14", "langwort16"
    assert chosen.groups == {"frequent words": expected}


def test_a_tiny_corpus_shows_all_its_words():
    assert themed([knowing("der die das")], {"pets": ["cat"]}, 40).words == ("der", "die", "das")


def test_a_neighbourhood_is_grouped_by_which_panels_have_each_word():
    first = in_order_from_the_first("x a b private c d e f g h")
    second = in_order_from_the_first("x a b c f g h d e")
    assert around({"A": first, "B": second}, "X", 10).groups == {
        "the word": ("x",),
        "near it in every panel": ("a", "b", "c"),
        "only in A": ("d", "e"),
        "only in B": ("f", "g"),
    }
    assert around({"A": first, "B": second, "C": second}, "x", 9).groups["in several"] == ("f", "g")


def test_the_neighbourhood_of_a_word_that_one_panel_lacks_is_an_error():
    with pytest.raises(engine.Error, match="“dog” is absent"):
        around({"A": knowing("cat dog"), "B": knowing("cat tea")}, "dog", 10)
