"""The Change page, checking what it shows against the engine."""

import io
import shlex
import zipfile
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import engine
from dashboard.command import main
from engine.analysis.kept_neighbors import compare_neighbors
from engine.runtime.threads import Workers
from tests.browser.driving import (
    choose,
    click,
    download,
    settle,
    table_rows,
    traces,
    type_into,
    upload,
    visit,
)
from tests.change.planted import SWAP, TOPICS, speeches

MARKUP = "![](x.png) <b>$a$</b>"


def test_from_a_table_with_years_to_a_word_s_path(page, server, workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speeches().replace("Red", MARKUP).to_csv("speeches.csv", index=False)
    visit(page, f"{server.url}/data?a=toyland&v=1")
    upload(page, ("speeches.csv", (tmp_path / "speeches.csv").read_bytes()))
    click(page, "Find what changed")
    answer = page.locator(".lab-answer")
    expect(answer).to_contain_text("between 1900–1914 and 1915–1929")
    assert "Under 100,000 tokens" in page.get_by_role("alert").first.inner_text()

    type_into(page, "New period from", "1950")
    assert "No text has its year from 1950" in page.inner_text("body")
    assert "Out of date" in page.inner_text("body")
    type_into(page, "New period from", "1910 1920")
    expect(answer).to_contain_text("words changed beyond chance between 1910–1919 and 1920–1929")
    listed = [row["Word"] for row in table_rows(page, "changed")]
    assert set(listed[:2]) == set(SWAP)

    page.locator(".st-key-table-changed tbody tr").nth(listed.index("apple")).click()
    expect(answer).to_contain_text("“apple” changed beyond chance between 1910–1919")
    settle(page)
    near = {trace["name"]: set(trace["text"]) for trace in traces(page, "path")[1:5]}
    assert near["1920–1929"] >= set(TOPICS[1][1:]) and near["near in several"] >= set(TOPICS[0][1:])
    assert page.locator("mark.word").all_inner_texts() == ["apple"] * 4
    figure = download(page, page.get_by_role("button", name="Download this chart as SVG")).decode()
    assert all(text in figure for text in ("apple 1900–1909", "beyond chance", "speeches.csv"))

    click(page, "Similarity")
    type_into(page, "Compare it with", "B1, zebra")
    expect(answer).to_contain_text("“apple” to “b1” goes from")
    assert "“zebra” is absent" in page.inner_text("body")
    cosines = traces(page, "similarity")[2]["y"]

    click(page, "Export")
    archive = download(page, page.locator(".st-key-change-vectors button:visible"))
    zipfile.ZipFile(io.BytesIO(archive)).extractall("aligned")
    models = map(engine.load, sorted((tmp_path / "aligned").iterdir()))
    assert cosines == pytest.approx([m.similarity("apple", "b1") for m in models], abs=1e-4)
    table = download(page, page.locator(".st-key-change-table button:visible"))
    CliRunner().invoke(main, shlex.split(page.locator("pre").inner_text())[1:])
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(table)), pd.read_csv("change.csv"))
    page.keyboard.press("Escape")

    choose(page, "Slice by", "party")
    click(page, "One word")
    expect(answer).to_contain_text(f"between {MARKUP} and Blue. That may be chance")
    assert page.get_by_test_id("stMain").locator("img, .katex").count() == 0


def test_an_old_link_to_what_changed_opens_on_two_panels(page, server, toyland):
    panels = "&".join(
        f"{p}=toyland~subsample-0~dim-{d}" for p, d in zip("abc", (32, 8, 4), strict=True)
    )
    choices = "x.words.part=change&x.words.pair=AC&x.words.floor=1000"
    visit(page, f"{server.url}/words?{panels}&word=King&{choices}&v=1")
    expect(page.get_by_role("note")).to_contain_text("“King” is too rare to take part")
    assert urlsplit(page.url).path == "/change"
    assert "cannot tell change from chance" in page.inner_text("body")

    type_into(page, "Frequency floor", "")
    assert "x.words.floor" not in parse_qs(urlsplit(page.url).query)
    models = (engine.train(toyland, engine.Settings(subsample=0, dim=dim)) for dim in (32, 4))
    kept = compare_neighbors(*models, None, Workers())
    rows = table_rows(page, "moved-most")
    assert [row["Moved most"] for row in rows] == kept.words[: len(rows)]
    share = kept.kept[kept.words.index("king")]
    expect(page.get_by_role("note")).to_contain_text(f"“king” keeps {share:.0%}")
