import dataclasses
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import engine
from dashboard.command import main
from engine.analysis.change.band import band_of_chance
from engine.analysis.change.deals import DEALS
from engine.analysis.change.slices import by_breaks
from engine.analysis.change.study import Study
from engine.runtime.threads import Workers
from engine.training.cache import Cache
from tests.analysis.hand_made import unit_rows
from tests.change.planted import SETTINGS, SWAP, speeches

pytestmark = pytest.mark.filterwarnings("ignore:Under")


def changed(table):
    return set(table.word[table.changed])


def test_the_swap_is_found_when_it_happened_and_nothing_else(corpus):
    with pytest.warns(UserWarning, match="Under 100,000 tokens in every slice"):
        table = engine.change(corpus, by="year", breaks=[1910, 1920], settings=SETTINGS)
    assert " ".join(table) == "word from to count_from count_to distance expected p changed"
    assert len(table) == 2 * 96 and table.changed.dtype == bool
    assert changed(table) == set(SWAP) == set(table.word[96:98])
    row = table[table.changed].set_index("word").loc["apple"]
    assert (row["from"], row.to) == ("1910–1919", "1920–1929")
    assert row.count_from == corpus.where(year=(1910, 1919)).counts["apple"]
    assert row.count_to == corpus.where(year=(1920, None)).counts["apple"]
    assert row.distance > 2 * row.expected
    assert changed(engine.change(corpus, "party", settings=SETTINGS)) == set()


@pytest.mark.parametrize("method", ["ppmi", "sgns", "glove"])
def test_other_methods_find_it_and_align_their_vectors(corpus, method):
    settings = dataclasses.replace(SETTINGS, method=method, epochs=10, normalize="none")
    found = Study(by_breaks(corpus, "year", [1920]), settings, Cache()).run(Workers())
    [step] = found.steps
    assert set(step.words[:2]) == set(SWAP) and step.changed[:2].all()
    # PPMI's columns are words, so the two topics' other words have new contexts too.
    assert step.changed_count <= (16 if method == "ppmi" else 3)
    before, after = (unit_rows(m)[[m.row(word) for word in step.words]] for m in found.models)
    assert 1 - (before * after).sum(axis=1) == pytest.approx(step.distance, abs=1e-5)


def test_too_many_dimensions_are_warned_of(corpus):
    with pytest.warns(UserWarning, match=r"96 words in 40 dimensions.* Lower dim to 32"):
        engine.change(corpus, "party", settings=dataclasses.replace(SETTINGS, dim=40))


def test_a_deal_shares_out_the_pair_s_whole_texts_in_the_same_sizes(corpus):
    dealer = Study(by_breaks(corpus, "year", [1905, 1920]), SETTINGS, Cache()).dealers[0]
    deals = [dealer.hands(deal) for deal in range(DEALS)]
    for first, second in deals:
        assert sorted([*first, *second]) == list(range(160)) and len(first) == 40
    assert len({tuple(sorted(first)) for first, _ in deals}) == DEALS


def test_a_file_for_each_period_is_dealt_in_stretches(tmp_path):
    frame = speeches()
    for year, rows in frame.groupby(np.where(frame.year < 1920, 1900, 1920)):
        (tmp_path / f"{year}.txt").write_text("\n".join(rows.text))
    with pytest.warns(UserWarning, match="stretches of text are dealt"):
        table = engine.change(engine.load_corpus(tmp_path), "year", settings=SETTINGS)
    assert changed(table) == set(SWAP)


def test_the_band_holds_the_words_that_did_not_change(found):
    step = found.steps[0]
    band, counts = band_of_chance(step), step.counts.min(axis=0)
    low, high = (np.interp(counts, band.counts, edge) for edge in (band.low, band.high))
    assert 0.85 < np.mean((low < step.distance) & (step.distance < high)) < 1


def test_a_cancelled_study_resumes_and_threads_change_nothing(study, found):
    def stop(stage, fraction):
        if stage == "Dealing at random" and fraction > 0.45:
            raise KeyboardInterrupt

    again = dataclasses.replace(study, cache=Cache())
    at_first = again.seconds()
    with pytest.raises(KeyboardInterrupt):
        again.run(Workers(progress=stop))
    assert again.cache.computed["deal"] == 11 and 0.3 < again.seconds() / at_first < 0.7
    assert list(again.run(Workers()).rows()) == list(found.rows())
    assert (again.cache.computed["deal"], again.cache.computed["svd"]) == (4 * DEALS, 3)
    again.cache.clear(study.slicing.corpus.fingerprint)
    assert again.seconds() == at_first


def test_large_slices_take_turns_with_the_same_result(study, found, monkeypatch):
    monkeypatch.setattr("engine.analysis.change.study._SMALL_SECONDS", 0)
    table = engine.change(study.slicing.corpus, "year", "1910, 1920", SETTINGS, threads=2)
    assert list(table.itertuples(index=False, name=None)) == list(found.rows())


def test_the_command_gives_the_same_table_and_the_aligned_vectors(found, tmp_path, monkeypatch):
    def run(line):
        return CliRunner().invoke(main, f"change s.csv --dim 12 --subsample 0 {line}".split())

    monkeypatch.chdir(tmp_path)
    speeches().to_csv("s.csv", index=False)
    result = run("--by year --periods 3 --out out.csv --vectors aligned.zip")
    assert "None of 96 words" in result.stdout and "2 of 96 words changed" in result.stdout
    table = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(table, pd.DataFrame(found.rows(), columns=table.columns))
    assert (tmp_path / "out.csv").read_text("utf-8").count(",true") == 2

    zipfile.ZipFile("aligned.zip").extractall()
    models = [engine.load(name) for name in ("2_1910-1919.vec", "3_1920-1929.vec")]
    before, after = (unit_rows(m)[[m.row(word) for word in table.word[96:]]] for m in models)
    assert 1 - (before * after).sum(axis=1) == pytest.approx(table.distance[96:], abs=1e-4)

    for line, message in {
        "--by year --periods 2 --breaks 1910 --out o.csv": "either --breaks or --periods",
        "--by year --periods 31 --out o.csv": "too few values for 31 periods",
        "--by year --out s.csv": "one of the inputs",
        "--by party --min-count 250 --out o.csv": "In the slice Blue: No word occurs 250 times",
    }.items():
        result = run(line)
        assert result.exit_code == 2 and message in result.stderr
