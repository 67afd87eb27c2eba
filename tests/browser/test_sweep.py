import csv
import io
import re
import struct

import pytest
from playwright.sync_api import expect

import engine
from dashboard.sweep.figures import sweep_figure
from dashboard.sweep.form import Request
from engine.evaluation.reading import load_test_sets
from engine.experiments.standings import argument
from engine.experiments.study import Setup
from engine.experiments.trial import trial
from engine.runtime.threads import working
from engine.training.cache import Cache
from tests.browser.driving import (
    PATIENCE_MS,
    choose,
    click,
    click_point,
    download,
    panel,
    settle,
    table_rows,
    traces,
    type_into,
    visit,
)

TOY = "a=toyland~subsample-0~dim-32"
SUGGESTED = {"subsample": 0, "dim": 32}


def test_curves_a_heat_map_and_a_click_through_to_compare(page, server, toyland):
    def score(**choices):
        model = engine.train(toyland, engine.Settings(**SUGGESTED, **choices))
        return engine.evaluate(model, ["toyland_pairs"])["toyland_pairs"].value

    visit(page, f"{server.url}/sweep?{TOY}&v=1")
    type_into(page, "Values of window", "3, 1")
    curves = {trace["name"]: trace["y"] for trace in traces(page, "sweep")}
    assert curves == {
        method.upper(): pytest.approx([score(method=method, window=n) for n in (1, 3)])
        for method in ("ppmi", "svd")
    }
    assert sum(traces(page, "variance")[0]["x"]) == pytest.approx(1)
    best = [float(row["Best on test"]) for row in table_rows(page, "best-settings")]
    assert best == pytest.approx([max(values) for values in curves.values()])

    choose(page, "And, for a heat map", "Shift k")
    type_into(page, "Values of shift k", "1, two")
    expect(page.get_by_role("alert").first).to_contain_text("“Shift” must be a number")
    type_into(page, "Values of shift k", "")
    expect(page.get_by_role("alert").first).to_contain_text("Give at least one value")
    type_into(page, "Values of shift k", " ".join(map(str, range(1, 200))))
    expect(page.get_by_role("alert")).to_contain_text("That makes 796 models")
    expect(page.get_by_text("Out of date")).to_be_visible()
    assert traces(page, "sweep")
    type_into(page, "Values of shift k", "1, 2, 9999")
    expect(page.get_by_role("alert")).to_contain_text("could not be trained")
    content = download(page, page.get_by_role("button", name="All scores as CSV"))
    assert len(list(csv.DictReader(io.StringIO(content.decode())))) == 2 * 2 * 2 * 3

    click_point(page, "sweep", trace=1, point=0)
    expect(panel(page, "B").locator("li")).to_have_count(10)
    assert "b=toyland~window-" in page.url


def test_heat_maps_on_a_phone_leave_room_for_their_numbers():
    values = {"window": (1, 2, 5, 10), "shift": (1, 5), "method": ("ppmi", "svd")}
    asked = Request(engine.Settings(), ("window", "shift"), tuple(values.items()))
    wide, narrow = (sweep_figure(asked, [], "MEN", width) for width in (900, 342))
    assert wide.layout.xaxis.domain[1] < wide.layout.xaxis2.domain[0]
    assert narrow.layout.xaxis.domain == narrow.layout.xaxis2.domain == (0, 1)
    assert narrow.layout.yaxis2.domain[1] < narrow.layout.yaxis.domain[0]
    assert narrow.data[0].texttemplate
    assert not sweep_figure(asked, [], "MEN", 250).data[0].texttemplate


def test_finished_points_outlast_cancel_a_reload_and_another_method(page, server):
    def drawn():
        return [len(trace["y"]) for trace in traces(page, "sweep")]

    choices = "x.vary=epochs&x.vary.values=1,50000&x.methods=sgns"
    visit(page, f"{server.url}/sweep?{TOY}&{choices}&v=1")
    page.get_by_role("button", name="Run the sweep (about").click()
    expect(page.get_by_text("1 finished. Sweeping")).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_role("button", name="Cancel").click()
    settle(page)
    assert drawn() == [1]
    stopped = page.url
    visit(page, stopped)
    assert drawn() == [1] and "x.stopped=" in page.url
    expect(page.locator(".lab-answer")).to_contain_text("SGNS with epochs = 1 does best so far")
    click(page, "CBOW")
    assert drawn() == [1, 0] and "x.stopped=" not in page.url


def test_the_claims_show_the_engines_verdicts(page, server, toyland):
    visit(page, f"{server.url}/sweep?{TOY}&x.sweep=claims&v=1")
    expect(page.get_by_text("257,249 tokens")).to_contain_text("1.5 billion tokens")
    expect(page.get_by_text("not checked yet").first).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_role("button", name="Check this claim").click()
    settle(page)
    choose(page, "Claim", "5. SGNS beats GloVe")
    checked = table_rows(page, "claims")
    visit(page, page.url)
    expect(page.get_by_role("button", name="Check all 13")).to_be_visible()
    assert table_rows(page, "claims") == checked and checked[0]["Here"] != "not checked yet"
    page.get_by_role("button", name="Check all 13 (about").click()
    settle(page)

    test_sets = load_test_sets(["toyland_pairs", "toyland_analogies"])
    with working() as workers:
        setup = Setup(
            toyland, engine.Settings(**SUGGESTED), test_sets, Cache(server.home / "cache")
        )
        findings = list(trial(setup).run(workers))
    shown = {row["Claim"].partition(". ")[2]: row["Here"] for row in table_rows(page, "claims")}
    assert shown == {finding.claim.statement: finding.verdict for finding in findings}

    [found] = (each for each in findings if each.name == "sgns-glove")
    drawn = [trace["x"][0] for trace in traces(page, "claim")]
    assert drawn == pytest.approx([100 * found.margin.value, 3.6], abs=0.05)

    click(page, "Open its two key models on Compare")
    assert "a=toyland~method-glove" in page.url and "b=toyland~method-sgns" in page.url


def test_the_argument_is_stepped_through_saved_and_opened_on_compare(page, server, toyland):
    def saved(kind):
        page.locator(".st-key-figure-argument").hover()
        return download(page, page.get_by_role("button", name=f"Download this chart as {kind}"))

    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{server.url}/sweep?{TOY}&x.sweep=argument&x.kind=similarity&v=1")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Hand over the wider window")).to_be_visible()
    settle(page)
    assert "x.step=window" in page.url
    box = page.locator(".st-key-figure-argument").bounding_box()
    assert box["y"] + box["height"] <= 720

    setup = Setup(toyland, engine.Settings(**SUGGESTED), load_test_sets(["toyland_pairs"]))
    with working() as workers:
        found = {each.step: each for each in argument(setup, ["usual", "window"]).run(workers)}
    gaps = [100 * found[step].tables["test"].gaps["svd"].value for step in ("usual", "window")]
    rows = [row for row in csv.reader(io.StringIO(saved("CSV").decode())) if row[0] == "SVD"]
    assert [row[1] for row in rows] == ["Textbook", "Window 5"]
    assert [float(row[2]) for row in rows] == pytest.approx(gaps)
    picture = saved("SVG").decode()
    assert all(part in picture for part in ("word2vec (SGNS)", "257,249 tokens", "dim=32"))
    assert struct.unpack(">I", saved("PNG")[16:20]) == (2100,)

    click(page, "Open this step on Compare")
    assert "a=toyland~method-sgns" in page.url and "d=toyland~method-glove" in page.url
    page.get_by_role("button", name="Check with five seeds").click()
    settle(page)
    expect(page.get_by_text(re.compile("Over five seeds, [BCD] is .* A on"))).to_have_count(3)
