"""What a notebook shows of corpora, models and scores."""

import json

import lxml.html
import pandas as pd

import engine

MARKUP = "<img/src=x>$&$"


def shown(value):
    page = lxml.html.fromstring(value._repr_html_())
    assert not page.xpath("//img") and "mathjax_ignore" in page.classes
    return [" | ".join(cell.text_content() for cell in row) for row in page.iter("tr")]


def test_users_text_stays_text(tmp_path):
    words = [f"{MARKUP}{n}" for n in range(30)]
    frame = pd.DataFrame({MARKUP: [MARKUP, "b"], "text": " ".join(words)})
    corpus = engine.load_corpus(frame, tokenizer="spaces", column="text").where(**{MARKUP: MARKUP})
    assert f"Field {MARKUP} | {MARKUP}" in shown(corpus)
    model = engine.train(corpus, engine.Settings(min_count=1, subsample=0, dim=4))
    assert f"Corpus | DataFrame ({MARKUP} {MARKUP}), 30 tokens" in shown(model)
    assert any(row.startswith(f"Near {MARKUP}") for row in shown(model))
    (tmp_path / "a.txt").write_text(f": {MARKUP}\nman king woman queen\n")
    assert f"{MARKUP} | n/a |  | 0 of 1" in shown(
        engine.evaluate(model, [tmp_path / "a.txt"])["a_add"]
    )


def test_scores_are_a_table_and_still_a_dict(toyland):
    scores = engine.evaluate(engine.train(toyland, engine.Settings(dim=8)), ["toyland_pairs"])
    score = scores["toyland_pairs"]
    figures = f"{score.show()} | {score.show(score.low)} to {score.show(score.high)} | 628 of 628"
    assert shown(scores)[1] == f"toyland_pairs | Toyland pairs | {figures}"
    assert scores == {"toyland_pairs": score} and json.dumps(scores, default=str)
