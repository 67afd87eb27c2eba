import dataclasses

import pytest

import engine
from engine.text.loading import corpus_from_text
from engine.text.options import ReadingOptions
from tests.text.helpers import documents


def tokens(text, **options):
    return " ".join(documents(corpus_from_text(text, ReadingOptions(**options))))


@pytest.mark.parametrize(
    "link",
    [
        " https://t.co/Ab3 ",
        " HTTP://Example.org/a?b=c&d=e#f, ",
        " (www.example.org)",
        ".https://ru.wikipedia.org/wiki/Сова_(птица) ",
        " pic.twitter.com/Ab3 bit.ly/x ",
        "[](ftp://example.org/a)",
        " <https://example.org/https://example.com/>",
    ],
)
def test_a_link_is_left_out_and_noted(link):
    corpus = corpus_from_text(f"see{link}now", ReadingOptions())
    assert documents(corpus) == ["see now"]
    assert "links were left out" in corpus.notes[0]


def test_what_is_no_link_stays():
    assert tokens("and/or awww.so cute.he/she amazon.com 1.5/2") == (
        "and or awww so cute he she amazon com 1 5 2"
    )
    assert tokens("看https://t.co/Ab3好", tokenizer="characters") == "看 好"
    assert (
        tokens("see https://t.co/Ab3", tokenizer="spaces", lowercase=False)
        == "see https://t.co/Ab3"
    )


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’ours qu'il n'a vu jusqu'ici", "l ours qu il n a vu jusqu ici"),
        ("fr", "d'aujourd'hui quelqu'un j't'ai O'Ney", "d aujourd'hui quelqu'un j t ai o'ney"),
        ("it", "Dell'acqua c’è un'altra nell'800", "dell acqua c è un altra nell 800"),
        ("it", "O'Hara McDonald's", "o'hara mcdonald's"),
        ("en", "l'eau don't", "l'eau don't"),
    ],
)  # fmt: skip
def test_elision(language, text, expected):
    assert tokens(text, language=language) == expected


def test_stop_words_may_be_elided_or_whole():
    assert tokens("c'est l'eau d'ici", language="fr", stop_words=("c'est", "l'", "d")) == "eau ici"


def test_elision_is_pointed_out_where_it_is_a_habit():
    def notes(text):
        return " ".join(corpus_from_text(text, ReadingOptions()).notes)

    assert "Set language to “fr”" in notes("l'ours boit de l'eau")
    assert not notes("a coup d'état")


def test_a_run_whose_words_were_not_split_still_answers_for_them(tmp_path):
    corpus = corpus_from_text("l'eau est froide\nune eau est claire\n" * 9, ReadingOptions())
    model = engine.train(corpus, engine.Settings(method="ppmi", min_count=1, subsample=0))
    french = dataclasses.replace(model, reading=ReadingOptions(language="fr"))
    engine.save(french, tmp_path / "a.embedlab")
    assert engine.load(tmp_path / "a.embedlab").neighbors("L’eau") == model.neighbors("l'eau")
