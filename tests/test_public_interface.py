"""What is supported for good. A failure here means that someone's program would break."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import engine
from engine.model import Model

MANUAL = Path(__file__).parent.parent / "docs" / "python.md"


def test_the_exported_names():
    assert engine.__all__ == [
        "Error",
        "Settings",
        "change",
        "evaluate",
        "lexicon",
        "load",
        "load_corpus",
        "save",
        "train",
    ]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (engine.train, "(corpus, settings=None, *, threads=None, cache=None, progress=None)"),
        (engine.evaluate, "(model, test_sets=None)"),
        (engine.save, "(model, path, *, format=None, words=None)"),
        (
            engine.change,
            "(corpus, by, breaks=None, settings=None, *, threads=None, cache=None, progress=None)",
        ),
        (engine.lexicon, "(model, positive, negative, *, threads=None, progress=None)"),
        (engine.load, "(path)"),
        (
            engine.load_corpus,
            "(source, *, encoding=None, language=None, lowercase=None, documents='line', "
            "column=None, tokenizer='words', stop_words=(), phrases=None)",
        ),
        (Model.similarity, "(self, first, second)"),
        (Model.neighbors, "(self, word, n=10)"),
        (Model.analogy, "(self, a, a_star, b, n=10, rule='add')"),
    ],
)
def test_signatures(function, expected):
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
    assert str(bare) == expected


def test_the_settings_and_their_defaults():
    assert dataclasses.asdict(engine.Settings()) == {
        "method": "svd", "window": 5, "shift": None, "alpha": 0.75, "eig": 0.5,
        "weighting": "linear", "subsample": 1e-3, "subsample_mode": "dirty", "min_count": 5,
        "max_vocab": 200_000, "corpus_share": 1, "delete_rare": True, "add_context": False,
        "normalize": "row", "dim": 100, "epochs": None, "learning_rate": None, "x_max": 10,
        "unseen": 0, "seed": 0, "hogwild": False,
    }  # fmt: skip


def test_results_are_plain_python_values(toyland):
    model = engine.train(toyland, engine.Settings(dim=8))
    scores = engine.evaluate(model, ["toyland_pairs", "toyland_analogies"])
    assert type(model.similarity("cat", "dog")) is float
    assert type(model.counts["cat"]) is type(toyland.counts["cat"]) is int
    for answers in (model.neighbors("cat"), model.analogy("king", "queen", "actor")):
        assert [tuple(map(type, answer)) for answer in answers] == [(str, float)] * 10
    for score in scores.values():
        parts = score.value, score.low, score.high, score.covered, score.total
        assert list(map(type, parts)) == [float, float, float, int, int]


def test_the_manual_s_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert engine.load("toyland.vec").words == names["model"].words
