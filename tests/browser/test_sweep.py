import csv
import io

import pytest
from playwright.sync_api import expect

import engine
from engine.evaluation.reading import load_test_sets
from engine.experiments.trial import Trial
from engine.runtime.threads import working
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
    expect(page.get_by_role("alert")).to_contain_text("shift must be a number")
    type_into(page, "Values of shift k", "1, 2, 9999")
    expect(page.get_by_role("alert")).to_contain_text("could not be trained")
    content = download(page, page.get_by_role("button", name="All scores as CSV"))
    assert len(list(csv.DictReader(io.StringIO(content.decode())))) == 2 * 2 * 2 * 3

    click_point(page, "sweep", trace=1, point=0)
    expect(panel(page, "B").locator("li")).to_have_count(10)
    assert "b=toyland~window-" in page.url


def test_points_appear_as_they_finish_and_stay_after_cancel(page, server):
    choices = "x.vary=epochs&x.vary.values=1,50000&x.methods=sgns"
    visit(page, f"{server.url}/sweep?{TOY}&{choices}&v=1")
    page.get_by_role("button", name="Run the sweep (about").click()
    expect(page.get_by_text("1 finished. Sweeping")).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_role("button", name="Cancel").click()
    settle(page)
    assert len(traces(page, "sweep")[0]["y"]) == 1


def test_the_claims_show_the_engines_verdicts(page, server, toyland):
    visit(page, f"{server.url}/sweep?{TOY}&x.sweep=claims&v=1")
    expect(page.get_by_text("257,249 tokens")).to_contain_text("1.5 billion tokens")
    assert {row["Here"] for row in table_rows(page, "claims")} == {"not checked yet"}
    page.get_by_role("button", name="Check all 13 (about").click()
    settle(page)

    test_sets = load_test_sets(["toyland_pairs", "toyland_analogies"])
    with working() as workers:
        findings = list(Trial(toyland, engine.Settings(**SUGGESTED), test_sets).run(workers))
    shown = {row["Claim"]: row["Here"] for row in table_rows(page, "claims")}
    assert shown == {finding.claim.statement: finding.verdict for finding in findings}

    choose(page, "Claim", "SGNS beats GloVe")
    click(page, "Open its two key models on Compare")
    assert "a=toyland~method-glove" in page.url and "b=toyland~method-sgns" in page.url
