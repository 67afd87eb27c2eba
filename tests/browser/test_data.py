import io
import random
import zipfile
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

import engine
from tests.browser.driving import (
    choose,
    click,
    download,
    go_to,
    panel,
    table_rows,
    traces,
    type_into,
    upload,
    visit,
)
from tests.browser.server import Server

FRENCH = ("le un", "café thé lait chocolat", "est reste", "sucré brûlant tiède", "dès après", "été")
RUSSIAN = ("эта наша", "кошка собака лошадь корова", "пьёт ест ищет", "воду траву молоко")
TINY = "a=blackboard~min_count-1~subsample-0~dim-4"


def sentences(slots, seed):
    choice = random.Random(seed).choice
    return "\n".join(
        " ".join(choice(s.split()) for s in slots).capitalize() + "." for _ in range(200)
    )


@pytest.fixture
def own_server(browser, tmp_path):
    with Server(tmp_path / "home") as server:
        yield server
    assert "Traceback" not in server.log, server.log


def test_from_a_zip_in_mixed_encodings_to_a_run_that_outlasts_a_restart(page, own_server, tmp_path):
    texts = {
        "cp1252": sentences(FRENCH, 1),
        "utf-16": sentences(FRENCH, 2),
        "cp1251": sentences(RUSSIAN, 3),
    }
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        for number, (encoding, text) in enumerate(texts.items()):
            packing.writestr(f"notes/{number}.txt", text.encode(encoding))
        packing.writestr("__MACOSX/._0.txt", b"\0\5")
    visit(page, f"{own_server.url}/data?{TINY}&v=1")
    upload(page, ("notes.zip", archive.getvalue()))
    expect(page.locator(".lab-tokens")).to_contain_text("кошка")
    click(page, "Files", page.get_by_role("tablist"))
    assert [row["Encoding"][:6] for row in table_rows(page, "files")] == list(texts)
    type_into(page, "Stop words", "le, un")
    click(page, "Train on this")
    expect(page.get_by_text("No test set applies")).to_be_visible()
    assert "café" in traces(page, "map-A")[0]["text"]

    click(page, "Export")
    click(page, "Reproduce")
    lines = page.locator("code.language-python:visible").inner_text()
    click(page, "Save here")
    type_into(page, "Name", "Mes notes")
    click(page, "Save run")

    assert own_server.stop() == 0
    own_server.start()
    visit(page, f"{own_server.url}/data?{TINY}&v=1")
    click(page, "Saved runs and vectors")
    click(page, "Open")
    expect(panel(page, "B")).to_contain_text("Mes notes")
    click(page, "Export", panel(page, "B"))
    choose(page, "Format", "word2vec binary")
    exported = tmp_path / "exported.bin"
    exported.write_bytes(download(page, page.get_by_role("button", name="Download 2")))

    # The lines on show, run on a clean UTF-8 copy, give the same vectors.
    (clean := tmp_path / "clean.txt").write_text("\n".join(texts.values()), "utf-8")
    exec(lines.replace('"notes.zip"', repr(str(clean))), script := {})
    reopened = engine.load(exported)
    assert reopened.words == script["model"].words and "le" not in reopened.words
    assert np.array_equal(reopened.vectors, script["model"].vectors)


def test_own_test_sets_and_imported_vectors(page, own_server, toyland, tmp_path):
    model = engine.train(toyland, engine.Settings(subsample=0, dim=8))
    engine.save(model, vectors := tmp_path / "theirs.txt", format="glove")
    words = model.words[20:50]
    rows = [f"{a};{b};{n % 7},5" for n, (a, b) in enumerate(pairwise(words))]
    (pairs := tmp_path / "=my pairs.csv").write_text("\n".join(["one;two;rating", *rows, "odd"]))

    visit(page, f"{own_server.url}/data?a=toyland~subsample-0~dim-8&x.data=test-sets&v=1")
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

    go_to(page, "Data")
    click(page, "Delete")
    click(page, "Delete for good")
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    assert "run." not in page.url


def test_each_panel_may_have_its_own_corpus(page, server):
    visit(page, f"{server.url}/?a=sotu-early&b=sotu-early&v=1")
    click(page, "More", panel(page, "B"))
    choose(page, "This panel's corpus", "State of the Union from 1913")
    expect(page.get_by_role("status")).to_contain_text("They differ in corpus.")
    assert traces(page, "map-A")[0]["text"] == traces(page, "map-B")[0]["text"]


def test_a_renamed_corpus_stays_on_show(page, own_server):
    visit(page, f"{own_server.url}/data?{TINY}&v=1")
    upload(page, ("notes.txt", sentences(FRENCH, 1).encode()))
    click(page, "Rename")
    type_into(page, "New name", "Mes notes")
    page.keyboard.press("Escape")
    choose(page, "A document is", "Each file")
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("Mes notes")
    assert "x.text=upload." in page.url
