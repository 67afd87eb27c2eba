import dataclasses

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial import procrustes

import engine
from engine.analysis.projection import project
from tests.browser.driving import (
    choose,
    click,
    click_point,
    download,
    panel,
    settle,
    slide,
    table_rows,
    traces,
    type_into,
    visit,
)

TOY = "toyland~subsample-0~dim-32"


def shown_scores(page, letter):
    cells = panel(page, letter).locator("[data-score]").all()
    return {cell.get_attribute("data-score"): cell.locator("b").inner_text() for cell in cells}


def shown_map(page, letter):
    dots = next(trace for trace in traces(page, f"map-{letter}") if trace["name"] == "words")
    return dots["text"], np.column_stack([dots["x"], dots["y"]])


def test_each_slider_gives_the_engines_scores_map_and_vectors(page, server, wordnet, tmp_path):
    visit(page, server.url)
    expect(page.get_by_role("status")).to_contain_text("They differ in window")
    untouched = shown_scores(page, "A"), shown_map(page, "A")[1]
    settings = engine.Settings()
    for label, change in [
        ("Window", {"window": 6}),
        ("Shift k", {"shift": 2}),
        ("Smoothing", {"alpha": 0.8}),
        ("Eigenvalue", {"eig": 0.55}),
    ]:
        scores_before, (_, points_before) = shown_scores(page, "B"), shown_map(page, "B")
        slide(page, label, 1, panel(page, "B"))
        settings = dataclasses.replace(settings, **change)
        model = engine.train(wordnet, settings, cache=tmp_path / "cache")
        scores = engine.evaluate(model)
        expected = {name: scores[name].show() for name in ("men", "simlex", "google_add")}
        assert shown_scores(page, "B") == expected != scores_before
        words, points = shown_map(page, "B")
        assert not np.allclose(points, points_before)
        assert procrustes(points, project(model, words, "pca").points)[2] < 1e-5

    assert shown_scores(page, "A") == untouched[0]
    assert np.array_equal(shown_map(page, "A")[1], untouched[1])
    listed = [float(row["Score"]) for row in table_rows(page, "scores") if row["Panel"] == "B"]
    assert listed == [score.value for score in scores.values()]

    click(page, "Export", panel(page, "B"))
    engine.save(model, tmp_path / "expected.vec")
    content = download(page, page.get_by_role("button", name="Download", exact=True))
    assert content == (tmp_path / "expected.vec").read_bytes()


def test_four_methods_fit_on_one_screen_and_can_be_restored_from_history(page, server):
    visit(page, f"{server.url}/?a={TOY}~window-3&v=1")
    first = shown_scores(page, "A"), shown_map(page, "A")[0]
    click(page, "Four methods")
    for letter in "ABCD":
        expect(panel(page, letter).get_by_text("true top-five")).to_be_in_viewport(ratio=1)
    expect(panel(page, "D").get_by_role("slider", name="Shift k")).to_be_disabled()

    run = next(
        row for row in table_rows(page, "history") if row["Settings"].startswith("SVD, window 3")
    )
    choose(page, "Run", f"{run['Run']}. Toyland: {run['Settings']}")
    click(page, "Put in D")
    assert "d=toyland~window-3~" in page.url
    assert (shown_scores(page, "D"), shown_map(page, "D")[0]) == first


@pytest.mark.parametrize("projection", ["pca", "tsne"])
def test_identical_models_give_identical_maps(page, server, projection):
    visit(page, f"{server.url}/?a={TOY}~method-glove&b={TOY}&c={TOY}~window-4&map={projection}&v=1")
    assert not np.allclose(shown_map(page, "B")[1], shown_map(page, "C")[1])
    slide(page, "Window", 1, panel(page, "C"))
    assert np.array_equal(shown_map(page, "B")[1], shown_map(page, "C")[1])


def test_choosing_the_words_on_the_map(page, server):
    visit(page, f"{server.url}/?a={TOY}&b={TOY}~method-ppmi&v=1")
    click(page, "My list")
    type_into(page, "Your words", "royal: King queen\nfood: bread soup unicorn")
    assert shown_map(page, "A")[0] == shown_map(page, "B")[0] == ["king", "queen", "bread", "soup"]
    expect(page.get_by_text("not every panel knows them: unicorn")).to_be_visible()

    click(page, "Around a word")
    type_into(page, "Word at the centre", "kingg")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean king")
    type_into(page, "Word at the centre", "king")
    words, _ = shown_map(page, "A")
    assert words[0] == "king" and "queen" in words
    click_point(page, "map-A", trace=-1, point=0)
    assert "/words?" in page.url and "word=king" in page.url


def test_every_slider_extreme_on_the_blackboard_is_a_result_or_an_explanation(page, server):
    tiny = "blackboard~min_count-1~subsample-0~dim-4"
    methods = ("ppmi", "svd", "sgns", "glove")
    for corner in ("window-1~shift-1~alpha-0~eig-0", "window-15~shift-20~alpha-1~eig-1"):
        panels = "&".join(
            f"{k}={tiny}~method-{m}~{corner}" for k, m in zip("abcd", methods, strict=True)
        )
        visit(page, f"{server.url}/?{panels}&v=1")
        for letter, method in zip("ABCD", methods, strict=True):
            if "shift-20" in corner and method in ("ppmi", "svd"):
                expect(panel(page, letter).get_by_role("alert")).to_contain_text("Lower the shift")
            else:
                assert np.isfinite(shown_map(page, letter)[1]).all()


def test_long_work_waits_for_train_and_can_be_cancelled_or_replaced(page, server):
    visit(page, f"{server.url}/?a={TOY}~method-sgns&b={TOY}&v=1")
    a, before = panel(page, "A"), shown_scores(page, "A")
    click(page, "More", a)
    type_into(page, "Epochs", "9000")
    page.keyboard.press("Escape")
    a.get_by_role("button", name="Train (about").click()
    expect(a).to_contain_text("Out of date. Training SGNS")
    assert shown_scores(page, "A") == before

    other = shown_map(page, "B")[1]
    slide(page, "Window", -1, panel(page, "B"), wait=False)
    page.wait_for_url("**window-4**")
    expect(panel(page, "B")).to_contain_text("187 words")
    a.get_by_role("button", name="Cancel").click()
    settle(page)
    expect(a).to_contain_text("Cancelled")
    assert not np.allclose(shown_map(page, "B")[1], other)

    a.get_by_role("button", name="Train (about").click()
    expect(a.get_by_role("progressbar")).to_be_visible()
    choose(page, "Method", "PPMI", a)
    expect(a).to_contain_text("187 words, sparse")


def test_bad_settings_get_a_plain_message(page, server):
    visit(page, f"{server.url}/?a={TOY}~method-glove~learning_rate-1e9&b=wordnet~dim-99999&v=1")
    expect(panel(page, "A").get_by_role("alert")).to_contain_text("Lower “Learning rate”")
    expect(panel(page, "B").get_by_role("alert")).to_contain_text("the limit here is")
    click(page, "More", panel(page, "A"))
    type_into(page, "Minimum count", "few")
    expect(page.get_by_text("“Minimum count” must be a whole number")).to_be_visible()


def test_the_address_restores_the_view(new_page, server):
    page, other = new_page(), new_page()
    visit(page, f"{server.url}/?a={TOY}&v=1")
    alone = page.url
    page.get_by_role("button", name="Panel", exact=True).click()
    settle(page)
    slide(page, "Window", -1, panel(page, "B"))
    click(page, "t-SNE")
    visit(other, page.url)
    assert other.url == page.url and "map=tsne" in page.url
    assert shown_scores(other, "B") == shown_scores(page, "B")
    assert procrustes(shown_map(other, "B")[1], shown_map(page, "B")[1])[2] < 1e-5

    for _ in range(3):  # One for each action.
        page.go_back()
    expect(panel(page, "B")).to_have_count(0)
    settle(page)
    assert page.url == alone

    visit(other, f"{server.url}/?a={TOY}~window-wide&v=1")
    expect(other.get_by_role("alert")).to_contain_text("“window-wide” could not be read")
