from click.testing import CliRunner

import engine
from dashboard.command import main
from engine.analysis.change.plan import opening_plan
from engine.analysis.measurements import is_measured
from engine.cli import prepare
from engine.evaluation.reading import load_test_sets
from engine.experiments.questions import QUESTIONS
from engine.experiments.standings import argument
from engine.experiments.study import Setup
from engine.experiments.trial import trial
from engine.lessons.plan import lesson_settings
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys
from tests.change.planted import speeches


def test_afterwards_questions_their_tracks_lessons_and_experiments_train_nothing(
    embedlab_home, toyland, monkeypatch
):
    projected = []  # UMAP's own tests compile it.
    monkeypatch.setattr(prepare, "project", lambda model, words, name, _: projected.append(name))
    suggested = {"subsample": 0, "dim": 4, "epochs": 1}
    monkeypatch.setattr(prepare, "suggested_values", lambda corpus: suggested)
    result = CliRunner().invoke(main, ["prepare", "toyland"])
    assert result.exit_code == 0 and "umap" in projected

    cache = Cache(embedlab_home / "cache")
    panels = [each for question in QUESTIONS.values() for each in question.settings(suggested)]
    tracks = [{"window": 7}, {"shift": 3}, {"alpha": 0.35}, {"window": 10, "seed": 1}]
    along = [Settings(**suggested, **stop) for stop in tracks]
    for settings in [*panels, *along, *lesson_settings(panels[0])]:
        Pipeline(toyland, settings, cache).model()
    assert not cache.computed
    test_sets = load_test_sets(["toyland_pairs", "toyland_analogies"])
    for settings in [*panels, *along, Settings(**suggested, window=10, eig=0.35)]:
        assert is_measured(stage_keys(toyland, settings)["model"], test_sets, cache)
    for design in (trial, argument):
        study = design(Setup(toyland, Settings(**suggested), test_sets, cache))
        assert study.models_done == study.model_count > 20


def test_it_prepares_what_the_change_page_opens_on(embedlab_home, tmp_path, monkeypatch):
    monkeypatch.setattr(prepare, "_compile", lambda *_: None)
    monkeypatch.setattr(prepare, "_compute", lambda *_: [])
    monkeypatch.setattr(prepare, "EXAMPLE", example := str(tmp_path / "speeches.csv"))
    monkeypatch.setattr(prepare, "_USUAL", "blackboard")
    speeches(rows=60).to_csv(example, index=False)
    assert CliRunner().invoke(main, ["prepare"]).exit_code == 0
    cache = Cache(embedlab_home / "cache")
    opening_plan(engine.load_corpus(example), cache).study.run(Workers())
    assert not cache.computed
