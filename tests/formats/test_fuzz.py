"""Seeded damage to every kind of vector file and test set: a result or an engine.Error."""

import io
import random
import re
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import engine
from engine.evaluation.parsing import parse_test_set
from engine.evaluation.scores import score_all
from engine.formats.catalogue import FORMATS
from engine.formats.loading import load_bytes
from engine.formats.saving import export_bytes
from engine.runtime.threads import Workers
from tests.evaluation.test_reading import FORMS, QUESTIONS, RELATED
from tests.formats import models
from tests.formats.test_loading import SAME_VECTORS, zipped

ROUNDS = 30
PIECES = [
    *(bytes([byte]) for byte in b' \t\n\r,;|"\\:#/-.019e\0\xff'),
    *(b"nan", b"1e999", b"-1", b"9" * 30, b"9" * 5000, b"<unk>", b"word", b"score", b"type", b"[]"),
    *(text.encode() for text in ("²", "٣", "\u2028", "\ufeff", "\x85", "−")),
]
VECTORS = {
    **SAME_VECTORS,
    **{name: export_bytes(models.trained(), name) for name in FORMATS},
    **{f"sparse {name}": export_bytes(models.ppmi(), name) for name in ("npz", "mtx", "embedlab")},
}
TEST_SETS = {
    **{name: form for name, form in FORMS.items() if isinstance(form, str)},
    "sections": ": one\n" + "".join(" ".join(question) + "\n" for question in QUESTIONS[:4]),
    "numbered": "".join(f"{n // 3},{','.join(q)}\n" for n, q in enumerate(QUESTIONS[:7])),
    "tagged": "".join(f"{a} {b} {c} NN_NNS {d}\n" for a, b, c, d in QUESTIONS[:7]),
    "bare pairs": "".join(f"{a}\t{b}/bee\n" for a, b in RELATED),
    "raters": "ant bee 8.00 7 8 9\nelk fox 7.33 7 7 8\ngnu yak 0.67 0 1 1\n",
    "endings": "ant-n bee-n 8\nelk-n elk-v 7\ngnu-n yak-j 1\n",
}


def damaged(content, chance):
    """A few slips of a cell, a line or a byte; in a ZIP, mostly inside one member."""
    content = content.encode() if isinstance(content, str) else content
    if content.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(list(members))
        return zipped(members | {name: damaged(members[name], chance)})
    for _ in range(chance.randint(1, 3)):
        unit = chance.choice([rb"(?s).", rb"[^\s,;]+|[\s,;]", rb"[^\n]+\n?|\n"])
        parts = re.findall(unit, content) or [b""]
        place = chance.randrange(len(parts))
        new = chance.choice([b"", chance.choice(PIECES), chance.choice(parts)])
        parts[place : place + chance.choice([0, 1, 1, len(parts)])] = [new]
        content = b"".join(parts)
    return content


@pytest.mark.filterwarnings("error")
def test_damaged_vectors():
    chance, loaded = random.Random(0), 0
    for content in VECTORS.values():
        for _ in range(ROUNDS):
            with suppress(engine.Error):
                model = load_bytes("file", damaged(content, chance))
                assert len(set(model.words)) == model.vectors.shape[0] and all(model.words)
                assert np.isfinite(models.dense(model.vectors)).all()
                loaded += 1
    assert 0.05 < loaded / (ROUNDS * len(VECTORS)) < 0.9


@pytest.mark.filterwarnings("error")
def test_damaged_test_sets():
    chance, scored = random.Random(0), 0
    model = models.imported([word for pair in RELATED for word in pair] + ["Ant", "cat", "dog"])
    for content in TEST_SETS.values():
        for _ in range(ROUNDS):
            lines = damaged(content, chance).decode(errors="replace").split("\n")
            with suppress(engine.Error):
                test_set = parse_test_set(lines, name="mine", title="mine", file="mine.txt")
                assert {len(item) for item in test_set.items} in ({2}, {4})
                assert all(all(item) for item in test_set.items)
                assert all(1 <= number <= len(lines) for number, _ in test_set.unreadable)
                for score in score_all(model, [test_set], Workers()).values():
                    assert score.total == len(test_set.items)
                scored += 1
    assert 0.05 < scored / (ROUNDS * len(TEST_SETS)) < 0.95
