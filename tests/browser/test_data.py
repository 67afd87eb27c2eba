import io
import random
import re
import zipfile
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

import engine
from engine.text.options import ReadingOptions
from tests.browser.driving import (
    choose,
    click,
    download,
    go_to,
    named_download,
    panel,
    settle,
    table_rows,
    type_into,
    upload,
    visit,
)
from tests.browser.live import shown_map

FRENCH = ("le un", "café thé lait chocolat", "est reste", "sucré brûlant tiède", "dès après", "été")
RUSSIAN = ("эта наша", "кошка собака лошадь корова", "пьёт ест ищет", "воду траву молоко")
TINY = "a=blackboard~min_count-1~subsample-0~dim-4"


def sentences(slots, seed):
    choice = random.Random(seed).choice
    return "\n".join(
        " ".join(choice(s.split()) for s in slots).capitalize() + "." for _ in range(200)
    )


def delete(page):
    click(page, "Delete")
    expect(page.get_by_text(re.compile(r"This frees [\d.]+ (bytes|[kKM]B)"))).to_be_visible()
    click(page, "Delete for good")


def test_from_a_zip_in_mixed_encodings_to_a_saved_run_and_its_script(
    page, server, workspace, tmp_path
):
    texts = {
        "cp1252": sentences(FRENCH, 1),
        "utf-16": sentences(FRENCH, 2),
        "cp1251": sentences(RUSSIAN, 3),
    }
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        for number, (encoding, text) in enumerate(texts.items()):
            packing.writestr(f"notes/{number}.txt", text.encode(encoding))
        packing.writestr("__MACOSX/._0.txt", b"\0\5")
    visit(page, f"{server.url}/data?{TINY}&v=1")
    upload(page, ("notes.zip", archive.getvalue()))
    expect(page.locator(".lab-tokens")).to_contain_text("кошка")
    click(page, "Files", page.get_by_role("tablist"))
    assert [row["Encoding"][:6] for row in table_rows(page, "files")] == list(texts)
    type_into(page, "Stop words", "le, un")
    click(page, "Train on this")
    expect(panel(page, "A").locator("[data-score]")).to_contain_text("Twins")
    assert "café" in shown_map(page, "A")[0]

    click(page, "Export")
    click(page, "Reproduce")
    lines = page.locator("code.language-python:visible").inner_text()
    click(page, "Save here")
    type_into(page, "Name", "Mes notes")
    click(page, "Save run")

    visit(page, f"{server.url}/data?{TINY}&v=1")
    click(page, "Saved runs and vectors")
    click(page, "Open")
    expect(panel(page, "B")).to_contain_text("Mes notes")
    click(page, "Export", panel(page, "B"))
    choose(page, "Format", "word2vec binary")
    exported = tmp_path / "exported.bin"
    exported.write_bytes(download(page, page.get_by_role("button", name="Download", exact=True)))

    # The lines on show, run on a clean UTF-8 copy, give the same vectors.
    (clean := tmp_path / "clean.txt").write_text("\n".join(texts.values()), "utf-8")
    exec(lines.replace('"notes.zip"', repr(str(clean))), script := {})
    reopened = engine.load(exported)
    assert reopened.words == script["model"].words and "le" not in reopened.words
    assert np.array_equal(reopened.vectors, script["model"].vectors)


def test_own_test_sets_and_imported_vectors(page, server, workspace, toyland, tmp_path):
    model = engine.train(toyland, engine.Settings(subsample=0, dim=8))
    engine.save(model, vectors := tmp_path / "theirs.txt", format="glove")
    words = model.words[20:50]
    rows = [f"{a};{b};{n % 7},5" for n, (a, b) in enumerate(pairwise(words))]
    (pairs := tmp_path / "=my pairs.csv").write_text("\n".join(["one;two;rating", *rows, "odd"]))

    visit(page, f"{server.url}/data?a=toyland~subsample-0~dim-8&x.data=test-sets&v=1")
    upload(page, (pairs.name, pairs.read_bytes()), ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(40)))
    expect(page.get_by_role("alert")).to_contain_text("photo.png")
    expect(page.get_by_text("=my pairs: 29 rated pairs")).to_be_visible()
    click(page, "Saved runs and vectors")
    upload(page, ("broken.vec", b"5 3\ncat 1 2 3\n"))
    expect(page.get_by_role("alert")).to_contain_text("broken.vec")
    upload(page, (vectors.name, vectors.read_bytes()))
    click(page, "Open")

    expect(panel(page, "B").get_by_role("slider")).to_have_count(0)
    expected = engine.evaluate(model, [pairs])["=my pairs"].value
    own = [row for row in table_rows(page, "scores") if row["Test set"] == "'=my pairs"]
    assert [float(row["Score"]) for row in own] == pytest.approx([expected] * 2, abs=1e-6)

    assert all("=my pairs" in entry["scores"] for entry in workspace.read_history())

    go_to(page, "Data")
    delete(page)
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    assert "run." not in page.url
    click(page, "Test sets")
    click(page, "Rename")
    type_into(page, "New name", "Pairs")
    page.keyboard.press("Escape")
    assert "Pairs" in workspace.read_history()[0]["scores"]
    delete(page)
    (entry,) = workspace.read_history()
    assert list(entry["scores"]) == ["Toyland pairs", "Toyland analogies 3CosAdd"]


def test_each_panel_may_have_its_own_corpus(page, server):
    visit(page, f"{server.url}/?a=sotu-early~dim-4&b=toyland~dim-4&v=1")
    click(page, "More", panel(page, "B"))
    choose(page, "This panel's corpus", "State of the Union from 1913")
    expect(page.get_by_role("status")).to_contain_text("from 1913")
    assert shown_map(page, "A")[0] == shown_map(page, "B")[0]


def test_correcting_the_column_corrects_the_suggestions_and_deleting_keeps_the_choices(
    page, server, workspace
):
    choices = random.Random(0).choices
    words = [f"w{n}" for n in range(300)]
    rows = [f"{n % 5},{' '.join(choices(words, k=8))}" for n in range(400)]
    table = "\n".join(["stars,body", *rows]).encode()
    workspace.add_corpus([("reviews.csv", table)], reading=ReadingOptions(column="stars"))
    visit(page, f"{server.url}/data?a=blackboard~method-glove~window-3&v=1")
    choose(page, "Corpus", "reviews.csv")
    click(page, "Train on this")
    assert "~dim-2~" in page.url

    visit(page, page.url.replace("/?", "/data?"))
    column = page.get_by_role("combobox", name="Text column")
    column.fill("2")
    column.press("Enter")
    settle(page)
    expect(column).to_have_value("2")
    expect(page.get_by_text("Dimensions = 50")).to_be_visible()
    click(page, "Rename")
    type_into(page, "New name", " ")
    expect(page.get_by_test_id("stPopoverBody").get_by_role("alert")).to_contain_text("is empty")
    type_into(page, "New name", "Reviews")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("Reviews")
    click(page, "Train on this")
    assert "~dim-50~" in page.url

    go_to(page, "Data")
    delete(page)
    expect(page.get_by_role("alert")).to_contain_text("“Reviews” is deleted. Panel A now trains")
    assert "a=wordnet~method-glove~window-3&" in page.url


def test_only_an_upload_that_no_option_can_read_is_dropped(page, server, workspace):
    visit(page, f"{server.url}/data?{TINY}&v=1")
    upload(page, ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(40)))
    expect(page.get_by_role("alert")).to_contain_text(re.compile("photo.png.*not", re.S))
    assert workspace.bytes_used() == 0
    upload(page, ("figures.csv", b"a,b\n1,2\n3,4\n"))
    expect(page.get_by_role("alert")).to_contain_text("figures.csv")
    expect(page.get_by_role("combobox", name="Text column")).to_be_visible()
    assert [item.name for item in workspace.items("corpus")] == ["figures.csv"]


def test_deleting_spares_other_work_and_tells_a_tab_that_still_offers_the_item(
    new_page, server, workspace, toyland
):
    settings = engine.Settings(method="ppmi", window=3, subsample=0)
    run = workspace.add_run(engine.train(toyland, settings), "First try").item
    page, other = new_page(), new_page()
    visit(other, f"{server.url}/data?{TINY}&x.data=runs&v=1")
    button = other.get_by_role("button", name="Download")
    assert named_download(other, button) == ("First try.embedlab", run.path.read_bytes())

    sweep = "x.vary=epochs&x.vary.values=60000&x.methods=sgns&x.data=runs"
    visit(
        page,
        f"{server.url}/sweep?{TINY.replace('blackboard', 'toyland')}&b=run.{run.id}&{sweep}&v=1",
    )
    # The click both enters the values and starts the sweep.
    page.get_by_role("textbox", name="Values of").fill("70000")
    page.get_by_role("button", name="Run the sweep").click()
    page.wait_for_url("**values=70000**")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    go_to(page, "Data")
    delete(page)
    assert "b=toyland~method-ppmi~window-3~subsample-0&" in page.url
    page.get_by_test_id("stTopNavLink").filter(has_text="Sweep").click()
    click(page, "Cancel")

    button.click()
    expect(other.get_by_role("alert")).to_contain_text("deleted in another tab")


def test_text_is_added_opened_and_deleted_with_the_keyboard_alone(page, server, workspace):
    def tab_to(role, name):
        target = page.get_by_role(role, name=name).locator("visible=true").first
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {name}.")

    def press(name):
        tab_to("button", re.compile(name))
        page.keyboard.press("Enter")
        settle(page)

    full = "&".join(f"{letter}{TINY[1:]}~seed-{n}" for n, letter in enumerate("abcd"))
    visit(page, f"{server.url}/data?{full}&v=1")
    tab_to("textbox", "Or paste it")
    page.keyboard.type("the cat sat on the mat")
    press("^Add$")
    expect(page.locator(".lab-tokens")).to_contain_text("the cat sat")
    press("Add as a panel")
    expect(page.get_by_text("took the place of panel D")).to_be_visible()
    page.go_back()
    expect(page.locator(".lab-tokens")).to_contain_text("the cat sat")
    settle(page)
    assert "d=blackboard" in page.url
    press("Delete")
    press("Delete for good")
    assert workspace.items("corpus") == []
