"""Lists of words, as people type them."""

import pytest

from engine.text.word_lists import read_entries, read_groups, split_words

PETS_AND_DRINKS = {"pets": ["cat", "dog"], "drinks": ["tea", "wine"]}


@pytest.mark.parametrize(
    "text",
    [
        "pets: cat dog\ndrinks: tea wine",
        "pets:\ncat\ndog\ndrinks:\ntea\nwine",
        "pets:\r\n  - cat\r\n  - dog\r\n\r\ndrinks:\r\n  1. tea\r\n  2. wine\r\n",
        "pets:\ncat dog\ndrinks:\ntea, wine",
        "pets:cat dog\ndrinks : tea;wine;",
        "pets: cat\ndog\ndrinks: tea\nwine",
        "pets:\ncat\ndog\ndrinks: tea wine",
        "pets：cat、dog\ndrinks:\ttea\twine",
        "pets: ['cat', 'dog']\ndrinks: “tea” “wine”",
        "pets: cat\ndrinks: tea wine\npets: dog\nnothing yet:",
    ],
)
def test_named_groups(text):
    assert read_groups(text) == PETS_AND_DRINKS


@pytest.mark.parametrize(
    "text",
    [
        "cat\nice cream\ntea",
        "cat,\n\nice  cream,\ntea\n",
        "cat, ice cream, tea",
        "cat\tice cream\ttea",
        'cat "ice cream" tea',
        '["cat", "ice cream", "tea"]',
        "• cat\n• ice cream\n• tea",
    ],
)
def test_a_phrase_among_single_words_is_one_entry(text):
    assert read_groups(text) == {"group 1": ["cat", "ice cream", "tea"]}


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("cat dog", {"group 1": ["cat", "dog"]}),
        ("cat dog, tea wine", {"group 1": ["cat", "dog", "tea", "wine"]}),
        ("cat dog\ntea wine", {"group 1": ["cat", "dog"], "group 2": ["tea", "wine"]}),
        ("cat, dog\ntea wine", {"group 1": ["cat", "dog"], "group 2": ["tea", "wine"]}),
        ("pets: cat dog\ntea wine", {"pets": ["cat", "dog"], "group 2": ["tea", "wine"]}),
        ("farm pets:\ncat dog\ncow hen", {"farm pets": ["cat", "dog", "cow", "hen"]}),
        ("a:\ncat\ndog\nb:\nice cream", {"a": ["cat", "dog"], "b": ["ice cream"]}),
        ("a\nb\nc d e f", {"group 1": list("abcdef")}),
        ("10:30\nhttp://a.b\n'tis", {"group 1": ["10:30", "http://a.b", "'tis"]}),
        (" \n,\n", {}),
    ],
)
def test_rows_and_columns(text, groups):
    assert read_groups(text) == groups


def test_a_list_of_phrases_is_never_cut_at_spaces():
    text = "social security, civil war\nnew york\ncivil war"
    assert read_entries(text, lambda _: True) == ["social security", "civil war", "new york"]


def test_stop_words_may_be_punctuation():
    assert split_words("the,of; a b\n;\nre:x,.") == ["the", "of", "a", "b", ";", "re:x", "."]
