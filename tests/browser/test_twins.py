import pytest
from playwright.sync_api import expect

import engine
from tests.browser.driving import click, panel, settle, table_rows, upload, visit
from tests.browser.live import Thumb, shown_scores
from tests.made_up import corpus_of, ring_text


def test_a_corpus_that_no_set_covers_is_steered_and_tuned_by_twins(page, server, workspace):
    ring = corpus_of(ring_text())

    def score(**settings):
        model = engine.train(ring, engine.Settings(min_count=2, subsample=0, **settings))
        return engine.evaluate(model, ["twins"])["twins"]

    visit(page, f"{server.url}/data?a=blackboard~dim-2&b=blackboard~dim-8&v=1")
    upload(page, ("ring.txt", ring_text().encode()))
    click(page, "Train on this")
    assert shown_scores(page, "A") == {"twins": score(dim=2).show()}
    expect(panel(page, "A")).to_contain_text("favour PPMI")
    thumb = Thumb(page, "B", "Window")
    thumb.hold()
    thumb.drag_to(1)
    expect(panel(page, "B").locator("[data-score] b")).to_have_text(score(dim=8, window=1).show())
    expect(page.locator(".on-scores")).to_contain_text("on twins")
    page.mouse.up()
    settle(page)

    click(page, "Find good settings")
    page.get_by_role("spinbutton", name="Seconds").fill("5")
    page.get_by_role("button", name="Search", exact=True).click()
    report = page.locator(".st-key-search")
    expect(report).to_contain_text("judged on the other 60")
    settle(page)
    expect(report).to_contain_text("It is the new panel C")
    assert shown_scores(page, "A") == {"twins": score(dim=2).show()}
    click(page, "Compare with the defaults")
    usual, best = (float(shown_scores(page, letter)["twins"]) for letter in "AB")
    assert best > usual == float(score(dim=16).show())
    listed = [float(row["Twins score"]) for row in table_rows(page, "history")]
    assert round(listed[0], 3) in (usual, best)
    # Kept whole: 0.39047, rounded to four places first, would be shown as 0.391.
    assert pytest.approx(score(dim=16).value, abs=1e-6) in listed
