from pathlib import Path

import pytest
from click.testing import CliRunner

import engine
from engine.cli.train import train
from engine.cli.word_files import listed_words
from engine.files.paths import as_path
from tests.text.helpers import workbook, write


def test_only_a_folder_is_a_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert [as_path("~"), as_path("~/a.txt")] == [tmp_path, tmp_path / "a.txt"]
    for name in ("~root", "~$a.csv", "~no such user/a.txt"):
        assert as_path(name) == Path(name)


def test_a_name_that_starts_with_a_tilde_is_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(engine.Error, match=r"no file called ~\$v.csv"):
        engine.load("~$v.csv")
    write(tmp_path, "~$text.txt", "the cat sat\nthe dog sat\n" * 9)
    write(tmp_path, "~$pairs.txt", "cat dog 9\ncat the 1\ndog sat 2\n")
    flags = "--method ppmi --min-count 1 --subsample 0 --test-set ~$pairs.txt --out ~$v.csv"
    assert CliRunner().invoke(train, ["~$text.txt", *flags.split()]).exit_code == 0
    engine.save(engine.load("~$v.csv"), "~$w.vec")
    assert engine.evaluate(engine.load("~$w.vec"), ["~$pairs.txt"])["~$pairs"].covered == 3


def test_a_name_that_the_system_refuses_is_not_called_damage(tmp_path):
    with pytest.raises(engine.Error, match="cannot be read: File name too long"):
        engine.load(tmp_path / ("a" * 300))


def test_a_word_list_is_read_like_any_other_file(tmp_path, capsys):
    sheet = write(tmp_path, "a.xlsx", workbook(Words=[["the"], ["of", "and"]]))
    assert listed_words(str(sheet), "list") == ["the", "of", "and"]
    old = write(tmp_path, "a.txt", "кошка\nпьёт\nмолоко\n".encode("cp1251"))
    assert listed_words(str(old), "list") == ["кошка", "пьёт", "молоко"]
    assert "read as cp1251" in capsys.readouterr().err
