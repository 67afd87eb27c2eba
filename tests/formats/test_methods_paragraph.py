from dataclasses import replace

import numpy as np

import engine
from engine.formats.methods_paragraph import methods_paragraph


def test_it_has_the_corpus_settings_coverage_versions_and_only_what_it_cites(toyland):
    model = engine.train(toyland, engine.Settings(window=3, dim=8, subsample=0))
    scores = engine.evaluate(model, ["toyland_pairs", "toyland_analogies", "mturk"])
    text, *references = methods_paragraph(model, scores).split("\n\n")
    pairs = scores["toyland_pairs"]
    for part in (
        f"“Toyland” of {len(toyland.tokens):,} tokens",
        f"{len(model.words)} words in 8 dimensions",
        "window = 3, shift k = 1, smoothing α = 0.75",
        f"{pairs.show()} [{pairs.show(pairs.low)}, {pairs.show(pairs.high)}]",
        f"on {pairs.covered:,} of {pairs.total:,} items",
        "There was no score on MTurk.",
        f"NumPy {np.__version__}",
    ):
        assert part in text
    assert "epochs" not in text
    assert [each[: each.index(")")][-4:] for each in references] == ["1990", "2014", "2015"]

    imported = methods_paragraph(replace(model, settings=None, origin=None, corpus=None), {})
    assert "trained elsewhere. Scoring used Embedding Lab" in imported
