import io
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial import procrustes

import engine
from tests.browser.driving import (
    choose,
    click,
    download,
    panel,
    settle,
    slide,
    table_rows,
    type_into,
    visit,
)
from tests.browser.live import saved, saved_rows, shown_map, shown_neighbors, shown_scores

TOY = "toyland~subsample-0~dim-32"


def test_the_table_the_vectors_and_the_pictures_are_the_panels_own(page, server, toyland, tmp_path):
    visit(page, f"{server.url}/?a={TOY}&b={TOY}~window-2&map=rings&show=around&word=cat&v=1")
    model = engine.train(toyland, engine.Settings(window=2, subsample=0, dim=32))
    scores = engine.evaluate(model, ["toyland_pairs", "toyland_analogies"])
    listed = [float(row["Score"]) for row in table_rows(page, "scores") if row["Panel"] == "B"]
    assert listed == [score.value for score in scores.values()]

    written = "|".join(ElementTree.fromstring(saved(page, "B", "map", "SVG")).itertext())
    assert "SVD, window 2" in written and f"|{model.neighbors('cat')[0][0]}|" in written
    assert "|the followed word|" in written
    picture = Image.open(io.BytesIO(saved(page, "B", "map", "PNG")))
    assert picture.width == 2100 and len(picture.getcolors(1 << 20)) > 100
    points = {row["word"]: row for row in saved_rows(page, "B", "map")}
    assert sorted(points) == shown_map(page, "B")[0]
    assert int(points["cat"]["count"]) == toyland.counts["cat"]
    own = next(row for row in saved_rows(page, "B", "score curves") if row["stop"] == "2")
    assert own["slider"] == "Window" and float(own["score"]) in listed
    assert b">Window<" in saved(page, "B", "score curves", "SVG")

    click(page, "Export", panel(page, "B"))
    engine.save(model, tmp_path / "expected.vec")
    content = download(page, page.get_by_role("button", name="Download", exact=True))
    assert content == (tmp_path / "expected.vec").read_bytes()


def test_four_methods_fit_a_projector_and_can_be_presented_and_restored(page, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{server.url}/?a={TOY}~window-3&v=1")
    first = shown_scores(page, "A")
    choose(page, "Question", "Which of the four methods?")
    for letter in "ABCD":
        expect(panel(page, letter).locator("li")).to_have_count(10)
        expect(panel(page, letter)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("combobox", name="Score on the curves")).to_be_in_viewport(ratio=1)

    run = next(
        row for row in table_rows(page, "history") if row["Settings"].startswith("SVD, window 3")
    )
    choose(page, "Run", f"{run['Run']}. Toyland: {run['Settings']}")
    click(page, "Put in D")
    assert "d=toyland~window-3~" in page.url
    shown_map(page, "D")
    assert shown_scores(page, "D") == first

    click(page, "Present")
    assert "present=window&" in page.url  # The one setting in which B and D differ.
    expect(page.get_by_role("slider")).to_have_count(4)
    expect(page.get_by_role("combobox")).to_have_count(0)
    expect(panel(page, "D")).to_be_in_viewport(ratio=1)


def test_identical_models_give_identical_maps(page, server):
    visit(page, f"{server.url}/?a={TOY}~method-glove&b={TOY}&c={TOY}~window-4&map=tsne&v=1")
    assert not np.allclose(shown_map(page, "B")[1], shown_map(page, "C")[1])
    slide(page, "Window", 1, panel(page, "C"))
    assert np.array_equal(shown_map(page, "B")[1], shown_map(page, "C")[1])


def test_choosing_the_words_on_the_map(page, server):
    visit(page, f"{server.url}/?a={TOY}&b={TOY}~method-ppmi&v=1")
    click(page, "My list")
    type_into(page, "Your words", "royal: King queen\nfood: bread soup unicorn")
    assert shown_map(page, "A")[0] == shown_map(page, "B")[0] == ["bread", "king", "queen", "soup"]
    expect(page.get_by_text("“unicorn” is absent from the corpus")).to_be_visible()
    click(page, "t-SNE")
    expect(panel(page, "A")).to_contain_text("PCA, since t-SNE needs five")

    panel(page, "A").locator("[data-word=soup] text").click()
    page.wait_for_url("**word=soup&*")
    expect(panel(page, "B")).to_contain_text("Nearest to soup")
    click(page, "PCA")
    click(page, "Neighbours")
    assert set(shown_map(page, "B")[0]) >= {"soup", *shown_neighbors(page, "B")}

    # With a word that is unknown, the map is still that of the model whose scores are shown.
    type_into(page, "Follow the word", "kingg")
    expect(panel(page, "B")).to_contain_text("Did you mean king")
    before = shown_map(page, "B")[1]
    choose(page, "Method", "GloVe", panel(page, "B"))
    assert not np.allclose(shown_map(page, "B")[1], before, atol=1)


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
    expect(a).to_contain_text("Training SGNS")
    expect(a.get_by_role("note")).to_have_text("Out of date")
    assert shown_scores(page, "A") == before

    other = shown_map(page, "B")[1]
    slide(page, "Window", -1, panel(page, "B"), wait=False)
    page.wait_for_url("**window-4**")
    shown_map(page, "B")
    a.get_by_role("button", name="Cancel").click()
    settle(page)
    expect(a).to_contain_text("Cancelled")
    assert not np.allclose(shown_map(page, "B")[1], other)

    a.get_by_role("button", name="Train (about").click()
    expect(a.get_by_role("progressbar")).to_be_visible()
    choose(page, "Method", "PPMI", a)
    shown_map(page, "A")
    assert shown_scores(page, "A") != before


def test_bad_settings_get_a_plain_message(page, server):
    visit(page, f"{server.url}/?a={TOY}~method-glove~learning_rate-1e9&b=wordnet~dim-99999&v=1")
    expect(panel(page, "A").get_by_role("alert")).to_contain_text("Lower “Learning rate”")
    expect(panel(page, "B").get_by_role("alert")).to_contain_text("the limit here is")
    click(page, "More", panel(page, "A"))
    type_into(page, "Minimum count", "few")
    expect(page.get_by_text("“Minimum count” must be a whole number")).to_be_visible()


def test_the_address_restores_the_view(new_page, server):
    page, other = new_page(), new_page()
    visit(page, f"{server.url}/?a={TOY}&word=cat&score=toyland_pairs&v=1")
    alone = page.url
    page.get_by_role("button", name="Panel", exact=True).click()
    settle(page)
    slide(page, "Window", -1, panel(page, "B"))
    click(page, "t-SNE")
    visit(other, page.url, load=True)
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
