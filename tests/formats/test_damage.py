"""A truncated or altered file gives a message, never a partial model."""

import gzip
import io
import tracemalloc
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from engine.errors import Error
from engine.formats.loading import load, load_bytes
from engine.formats.saving import export_bytes, save
from tests.formats import models

SMALL = models.imported(["cat", "dog", "é"], dim=3)


def with_array(content, name, write):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            with new.open(member, "w") as file:
                write(file) if member == name else file.write(old.read(member))
    return changed.getvalue()


@pytest.mark.parametrize(
    "format", ["word2vec", "word2vec-binary", "npz", "projector", "mtx", "embedlab"]
)
def test_no_truncation_loads(format):
    content = export_bytes(SMALL, format)
    # Text loses nothing with its last line break.
    for length in range(2, len(content) - (format == "word2vec")):
        with pytest.raises(Error, match=r"truncated|does not hold"):
            load_bytes("cut", content[:length])


@pytest.mark.parametrize("format", ["glove", "csv"])
def test_a_format_without_a_word_count_notices_a_cut_inside_a_row(format):
    content = export_bytes(SMALL, format).rstrip()
    for length in range(content.rindex(b"\n") + 2, len(content)):
        with pytest.raises(Error, match="truncated"):
            load_bytes("cut", content[:length])


def test_a_truncated_gzip_stream_is_noticed():
    content = gzip.compress(export_bytes(SMALL, "glove"))
    for length in range(3, len(content)):
        with pytest.raises(Error, match="truncated"):
            load_bytes("cut.gz", content[:length])


@pytest.mark.parametrize("format", ["embedlab", "npz"])
def test_no_changed_byte_gives_other_vectors(format):
    model = models.ppmi()
    content = export_bytes(model, format)
    for position in range(0, len(content), 3):
        changed = bytearray(content)
        changed[position] ^= 0x41
        with suppress(Error):
            models.assert_same_vectors(load_bytes("changed", bytes(changed)), model)
    changed = content.replace(model.vectors.data[:2].tobytes(), bytes(8))
    with pytest.raises(Error, match="truncated or altered"):
        load_bytes("changed", changed)


def test_a_binary_file_that_lost_or_gained_bytes_is_refused():
    content = export_bytes(SMALL, "word2vec-binary")
    middle = content.index(b"dog ") + 6
    for changed in (content[:middle] + content[middle + 1 :], content + b"owl"):
        with pytest.raises(Error, match="truncated or altered"):
            load_bytes("changed", changed)


@pytest.mark.parametrize("make", [models.ppmi, models.trained])
def test_a_truncated_or_garbled_matrix_market_file_is_refused(tmp_path, make):
    save(make(), path := tmp_path / "a.mtx")
    content = path.read_bytes()
    without_last_line = content[: content.rindex(b"\n", 0, -1) + 1]
    for changed in (content[:-3], content[:40], without_last_line, content[:-6] + b"x\n"):
        path.write_bytes(changed)
        with pytest.raises(Error, match="truncated or altered"):
            load(path)


def test_matrix_market_needs_its_own_word_list(tmp_path):
    save(models.ppmi(), tmp_path / "a.mtx")
    listing = tmp_path / "a.words.txt"
    listing.write_text("\n".join(sorted(models.WORDS)), encoding="utf-8")
    with pytest.raises(Error, match=r"not the list that was saved with a\.mtx"):
        load(tmp_path / "a.mtx")
    listing.unlink()
    with pytest.raises(Error, match=r"needs its list of words, a\.words\.txt"):
        load(tmp_path / "a.mtx")


def test_projector_files_must_match_row_for_row(tmp_path):
    save(SMALL, tmp_path, format="projector")
    (tmp_path / "metadata.tsv").write_text("cat\ndog\n")
    with pytest.raises(Error, match="3 vectors for 2 words"):
        load(tmp_path)


def test_sparse_indices_outside_the_matrix_are_refused():
    model = models.ppmi()
    indices = model.vectors.indices + 100
    content = with_array(export_bytes(model, "npz"), "indices.npy", lambda f: np.save(f, indices))
    with pytest.raises(Error, match="do not fit together"):
        load_bytes("a.npz", content)


def _absurd_array(file):
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**6, 1000)}
    np.lib.format.write_array_header_1_0(file, header)


@pytest.mark.parametrize(
    "content",
    [
        b"1000000 1000\ncat 1 2\n",
        b"1000000 1000\ncat \0\0\0\0",
        gzip.compress(b"1 999999999999\ncat \0\0\0\0"),
        with_array(export_bytes(SMALL, "npz"), "vectors.npy", _absurd_array),
    ],
    ids=["text", "binary", "gzip", "npz"],
)
def test_an_absurd_header_is_refused_before_allocating(content):
    tracemalloc.start()
    try:
        with pytest.raises(Error, match=r"header|limit of 16 GB"):
            load_bytes("absurd", content)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_an_absurd_matrix_market_header_is_refused(tmp_path):
    (tmp_path / "a.words.txt").write_text("cat\n")
    header = "%%MatrixMarket matrix coordinate real general\n1 5 999999999999\n"
    (tmp_path / "a.mtx").write_text(header)
    with pytest.raises(Error, match="too short for the 999,999,999,999 values"):
        load(tmp_path / "a.mtx")


@pytest.mark.parametrize(
    "format", ["word2vec", "word2vec-binary", "glove", "csv", "npz", "embedlab"]
)
def test_an_upload_that_expands_past_the_limit_is_refused(format):
    model = models.imported([f"w{n}" for n in range(100)], dim=50)
    content = gzip.compress(export_bytes(model, format))
    with pytest.raises(Error, match="limit of 19 kB"):
        load_bytes("big.gz", content, max_bytes=19_000)
    models.assert_same_vectors(load_bytes("big.gz", content, max_bytes=30_000), model)
