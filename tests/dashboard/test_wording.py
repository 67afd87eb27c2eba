import ast
import re
from pathlib import Path

import pytest

import engine
from dashboard.server.wording import for_page
from engine.settings import SPECS
from engine.text import unspaced


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("eig must be a number, not 2.", "“Eigenvalue weight” must be a number, not 2."),
        (
            "Lower dim, window or max_vocab, or raise min_count.",
            "Lower “Dimensions”, “Window” or “Largest vocabulary”, or raise “Minimum count”.",
        ),
        ("“lower window” is absent. No two words share a window.", None),
        ("The test set min_count.csv is empty. Choose another column.", None),
    ],
)
def test_settings_are_called_by_their_labels_and_other_words_are_left_alone(said, shown):
    assert for_page(said) == (shown or said)


def test_no_message_of_training_or_scoring_keeps_a_code_name_or_a_command():
    names = [name for name in SPECS if "_" in name]
    technical = re.compile(rf"\b({'|'.join(names)}|dim|eig|pip|EMBEDLAB_HOME)\b")
    root, messages = Path(engine.__file__).parent, [unspaced.REMEDY]
    for path in root.rglob("*.py"):
        if {"cli", "cluster.py", "paper_grid.py"} & set(path.relative_to(root).parts):
            continue  # No page shows these.
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise):
                texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
                messages += [text for text in texts if isinstance(text, str) and " " in text]
    assert sum(bool(technical.search(message)) for message in messages) > 5
    assert [shown for shown in map(for_page, messages) if technical.search(shown)] == []
