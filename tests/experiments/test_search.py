"""Searches on a made-up clock, which ticks once for each training."""

import csv
import dataclasses
import json
import shlex
from itertools import islice

import numpy as np
import pytest
from click.testing import CliRunner

import engine
from dashboard.command import main
from engine.errors import Error
from engine.evaluation.differences import Difference
from engine.evaluation.intervals import spearman
from engine.evaluation.test_sets import TWINS
from engine.experiments.moves import SEARCHED, moves_from
from engine.experiments.search import Search
from engine.experiments.search_wording import verdict
from engine.experiments.tuning import folds
from engine.runtime.threads import Workers
from engine.settings import METHODS, differing
from engine.training.cache import Cache
from engine.training.costs import bytes_needed
from tests.made_up import corpus_of, ring_text, similarity_set

POOR = engine.Settings(subsample=0, dim=2, window=1)
PAIRS = [(n, (n + 1 + n * 7 % 19) % 120) for n in range(120)]
NEARNESS = similarity_set(PAIRS, [-((second - first) % 120) for first, second in PAIRS])
CHOOSING, JUDGING = folds(NEARNESS, np.ones(120, bool))


@pytest.fixture(scope="module")
def ring():
    return corpus_of(ring_text())


def search(corpus, test_set=NEARNESS, trainings=6, cache=None, start=POOR, **options):
    cache = cache or Cache()
    options["clock"] = lambda: cache.computed[start.method]
    return Search(corpus, start, test_set, test_set.name, trainings, cache, **options).run(
        Workers()
    )


def all_but(*names):
    return set(SEARCHED) - set(names)


@pytest.fixture(scope="module")
def found(ring):
    return list(search(ring))[-1]


def test_the_gain_is_measured_on_the_half_that_did_not_choose(ring, found):
    def on_held_out(settings):
        model = engine.train(ring, settings)
        cosines = np.array([model.similarity(*item) for item in NEARNESS.items])
        return spearman(cosines[JUDGING], np.array(NEARNESS.ratings)[JUDGING])

    before, after = on_held_out(POOR), on_held_out(found.best)
    assert (found.before, found.after) == pytest.approx((before, after), abs=2e-3)
    assert found.gain.value == pytest.approx(found.after - found.before)
    assert found.gain.items == 60 and found.gain.beyond_chance and after > before + 0.1


def test_the_held_out_half_has_no_say(ring, found):
    ratings = np.where(JUDGING, -1, 1) * NEARNESS.ratings
    reversed_there = dataclasses.replace(NEARNESS, ratings=tuple(ratings.tolist()))
    *_, misled = search(ring, reversed_there)
    assert misled.best == found.best != POOR
    assert misled.gain.value == pytest.approx(-found.gain.value)
    assert "The defaults will do" in verdict(misled, "pairs") and "will do" not in verdict(
        found, ""
    )
    lucky = dataclasses.replace(found, gain=Difference(0.01, -0.02, 0.04, 60, 0.5))
    assert "+1.0 points (95% interval -2.0 to +4.0), within chance" in verdict(lucky, "pairs")


def test_it_starts_with_what_retrains_nothing_and_keeps_to_its_time(ring):
    cache = Cache()
    steps = search(ring, trainings=4, cache=cache)
    assert list(islice(steps, 6))[-1].tried == 6 and cache.computed["svd"] == 1
    *_, found = steps
    assert 3 <= cache.computed["svd"] <= 4 and not found.is_exhausted


def test_with_time_to_spare_it_ends_at_the_best_and_leaves_fixed_settings_alone(ring):
    start = dataclasses.replace(POOR, method="ppmi")
    *_, found = search(ring, trainings=100, start=start, fixed=all_but("window"))
    values = {}
    for window in (1, 2, 5, 10, 15):
        model = engine.train(ring, dataclasses.replace(start, window=window))
        cosines = engine.evaluate(model, [NEARNESS])["pairs"].items
        values[window] = spearman(cosines[CHOOSING], np.array(NEARNESS.ratings)[CHOOSING])
    assert found.is_exhausted and found.tried == 5 and differing(start, found.best) == ["window"]
    assert values[found.best.window] >= max(values.values()) - 0.001


def test_twins_do_not_choose_p(ring):
    *_, found = search(ring, TWINS, trainings=100, fixed=all_but("eig", "add_context"))
    assert found.tried == 2 and found.best.eig == POOR.eig


def test_it_passes_over_models_that_do_not_fit_in_memory(ring):

    start = dataclasses.replace(POOR, method="sgns", epochs=1)
    limit = bytes_needed(ring, dataclasses.replace(start, dim=16))
    *_, found = search(ring, trainings=100, start=start, fixed=all_but("dim"), most_bytes=limit)
    assert found.tried == 3 and found.best.dim <= 16


@pytest.mark.parametrize("method", METHODS)
def test_every_move_changes_one_setting_and_never_the_vocabulary_or_the_seed(method):
    start = engine.Settings(method=method, window=7)
    changes = [differing(start, new) for _, new in moves_from(start)]
    assert {len(names) for names in changes} == {1}
    assert (
        {"window", "subsample"} <= {n for [n] in changes} <= set(SEARCHED) - {"min_count", "seed"}
    )


def test_too_few_items_or_too_little_time_are_explained(ring):
    with pytest.raises(Error, match="pairs has only 15 here"):
        next(search(ring, similarity_set(PAIRS[:30], range(30))))
    with pytest.raises(Error, match="too short even to score the defaults"):
        next(search(ring, trainings=0.5))


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def _ring_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.txt").write_text(ring_text(), "utf-8")


@pytest.mark.usefixtures("_ring_file")
def test_the_commands_turn_to_twins_where_nothing_else_covers_the_corpus(ring):
    score = engine.evaluate(engine.train(ring, POOR), ["twins"])["twins"]
    flags = "ring.txt --subsample 0 --dim 2"
    assert f"Twins      {score.show()}" in run(f"train {flags} --window 1").stdout
    as_json = run(f"train {flags} --json")
    assert "twins" not in json.loads(as_json.stdout)["scores"]
    assert "add --test-set twins" in as_json.stderr
    run(f"sweep {flags} --vary window=1,2 --out sweep.csv")
    with open("sweep.csv", encoding="utf-8") as file:  # noqa: PTH123
        rows = [row for row in csv.DictReader(file) if row["value"]]
    assert [row["test_set"] for row in rows] == ["twins"] * 2
    assert float(rows[0]["value"]) == pytest.approx(score.value)
    assert "Use twins with train" in run("claims ring.txt --test-set twins", 2).stderr


@pytest.mark.usefixtures("_ring_file")
def test_ctrl_c_prints_the_best_so_far_as_a_command_that_trains_it(monkeypatch):
    whole, seen = Search.run, []

    def interrupted(self, workers):
        for found in whole(self, workers):
            yield found
            if found.gain:
                seen.append(found)
                raise KeyboardInterrupt

    monkeypatch.setattr(Search, "run", interrupted)
    printed = run("tune ring.txt --dim 2 --seconds 600", 130).stdout.splitlines()
    assert printed[1].startswith(f"Stopped after {seen[0].tried} models")
    trained = json.loads(run(printed[-1].removeprefix("embedlab ") + " --json").stdout)
    assert differing(engine.Settings(**trained["settings"]), seen[0].best) == []
    as_json = json.loads(run("tune ring.txt --dim 2 --seconds 600 --json", 130).stdout)
    assert as_json["settings"] == trained["settings"] and as_json["settings"]["dim"] == 2
    assert as_json["gain"]["value"] == seen[0].gain.value
