"""Compare's map of all words, and Play."""

import dataclasses
import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import engine
from tests.browser.driving import click, download, panel, settle, type_into, visit
from tests.browser.live import Thumb, saved, saved_rows, shown_neighbors, shows_all_words

TOY = "toyland~subsample-0~dim-32"
TOY_SETTINGS = engine.Settings(subsample=0, dim=32)


def labels(page, letter):
    """Each label in view: its place, its width, and whether it is lit."""
    texts = ElementTree.fromstring(saved(page, letter, "map", "SVG")).findall(".//*[@textLength]")
    page.keyboard.press("Escape")
    found = {
        each.text: (
            *(float(each.get(n)) for n in ("x", "y", "textLength")),
            each.get("font-weight"),
        )
        for each in texts
    }
    for (x, y, width, _), (across, down, other, _) in itertools.combinations(found.values(), 2):
        assert abs(x - across) >= (width + other) / 2 or abs(y - down) >= 13
    return found


def places(page, letter):
    rows = saved_rows(page, letter, "map")
    page.keyboard.press("Escape")
    return np.array([[row["x"], row["y"]] for row in rows], float), rows


def test_wandering_searching_and_lassoing_among_all_words(page, server, toyland, tmp_path):
    visit(page, f"{server.url}/?a={TOY}&b={TOY}~window-2&show=all&color=difference&word=cat&v=1")
    first = engine.train(toyland, TOY_SETTINGS)
    second = engine.train(toyland, dataclasses.replace(TOY_SETTINGS, window=2))
    a, b = shows_all_words(page, "A"), shows_all_words(page, "B")
    expect(panel(page, "B")).to_contain_text(f"{len(first.words)} words")
    expect(panel(page, "B")).to_contain_text("Another seed: 0.0%")  # Nothing is subsampled.
    (start, _), (end, rows) = places(page, "A"), places(page, "B")
    assert [row["word"] for row in rows] == first.words
    assert abs(end).max() < 1
    end *= np.sqrt(start.var(axis=0).sum() / end.var(axis=0).sum())
    move = np.linalg.norm(end - start, axis=1).mean() / 2
    expect(panel(page, "B")).to_contain_text(f"Moved from A: {move:.1%}")
    assert len({row["neighbours that differ from a"] for row in rows}) > 2

    whole = labels(page, "B")
    panel(page, "A").get_by_role("group", name="Map").press("+")
    expect(b).to_have_attribute("data-zoom", "1.60")
    type_into(page, "Follow the word", "bread")
    expect(b).not_to_have_attribute("data-zoom", "1.60")
    near = labels(page, "B")
    lit = {word for word, (*_, weight) in near.items() if weight}
    assert len(lit) > 7 and lit <= {"bread", *dict(second.neighbors("bread"))}
    assert near["bread"][:2] != whole.get("bread", ())[:2]

    panel(page, "B").get_by_role("button", name="Show the whole map").click()
    expect(a).to_have_attribute("data-zoom", "1.00")
    box = a.bounding_box()
    page.keyboard.down("Shift")
    for step, (x, y) in enumerate(
        [(0.5, 0.01), (0.5, 1.1), (-0.05, 1.1), (-0.05, -0.1), (0.5, -0.1)]
    ):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not step:
            page.mouse.down()
    page.mouse.up()
    page.keyboard.up("Shift")
    left = [word for word, (x, _) in zip(first.words, start, strict=True) if x < 0]
    click(page, f"{len(left)} selected")
    engine.save(second, tmp_path / "all.vec")
    lines = download(page, page.get_by_role("button", name="Vectors of B")).splitlines()[1:]
    assert [line.split()[0].decode() for line in lines] == left
    assert set(lines) < set((tmp_path / "all.vec").read_bytes().splitlines())
    page.keyboard.press("Escape")
    assert [row["word"] for row in places(page, "B")[1] if row["selected"] == "true"] == left

    thumb, resting = Thumb(page, "B", "Window"), b.get_attribute("data-layout")
    thumb.hold()
    thumb.go_to(3)
    expect(b).not_to_have_attribute("data-layout", resting)
    thumb.go_to(2)
    expect(b).to_have_attribute("data-layout", resting)
    page.mouse.up()
    click(page, f"{len(left)} selected")
    click(page, "Add to my list")
    expect(panel(page, "B").locator("[data-word]")).to_have_count(len(left))


def test_play_runs_from_random_points_to_the_engines(page, server, toyland):
    visit(
        page,
        f"{server.url}/?a={TOY}~method-glove&b={TOY}~method-ppmi&word=cat&score=toyland_pairs&v=1",
    )
    model = engine.train(toyland, dataclasses.replace(TOY_SETTINGS, method="glove"))
    expect(panel(page, "B").get_by_role("button", name="Play")).to_be_disabled()
    a, player = panel(page, "A"), panel(page, "A").get_by_role("group", name="Play")
    a.get_by_role("button", name="Play").click()
    expect(player).to_have_attribute("data-place", re.compile("[1-9]"))
    expect(player.get_by_role("button", name=re.compile("Pause|Play"))).to_be_focused()
    time = player.get_by_role("slider", name="Training time")
    time.press("Home")
    expect(player).to_contain_text("Epoch 0 of 15")
    final = [word for word, _ in model.neighbors("cat")]
    assert len(set(shown_neighbors(page, "A")) & set(final)) < 5
    player.get_by_role("button", name="Step on").click()
    expect(player).to_have_attribute("data-place", "1")
    time.press("End")
    score = engine.evaluate(model, ["toyland_pairs"])["toyland_pairs"]
    expect(player).to_contain_text(re.compile(f"Epoch 15 of 15.*{score.show()}"))
    assert shown_neighbors(page, "A") == final and "play=a" in page.url
    rows = saved_rows(page, "A", "training curves")
    assert float(rows[-1]["toyland pairs"]) == pytest.approx(score.value)
    assert float(rows[-1]["loss"]) < float(rows[1]["loss"]) / 10

    visit(page, f"{server.url}/learn?a={TOY}&x.lesson=svd&v=1")
    page.get_by_role("button", name="Add the dimensions one by one").first.click()
    expect(player).to_contain_text("of 32")
    player.get_by_role("slider", name="Dimensions").press("Home")
    expect(player).to_contain_text("Dimensions 1 of 32")
    player.get_by_role("button", name="Step on").click(click_count=2)
    shows_all_words(page, "A")
    player.get_by_role("button", name="Back to the settings").click()
    settle(page)
    expect(a.get_by_role("slider", name="Window")).to_be_visible()
