"""The kernels on the plainest CPU, and where their machine code cannot be kept."""

import json
import shutil

import numpy as np

import engine
from engine.methods.fast.simd import padded_zeros
from tests.made_up import every_token
from tests.processes import ROOT, output_of, start_python

TRAIN = """
    import json, sys
    import engine
    corpus = engine.load_corpus("blackboard")
    settings = engine.Settings(method=sys.argv[1], min_count=1, subsample=0, dim=4)
    vectors = engine.train(corpus, settings).vectors
    print(json.dumps([engine.__file__, vectors.tolist()]))
"""


def check(output, corpus, method):
    location, vectors = json.loads(output)
    expected = engine.train(corpus, every_token(method=method, dim=4)).vectors
    np.testing.assert_allclose(vectors, expected, atol=1e-4)
    return location


def test_kernels_run_on_a_generic_cpu(blackboard):
    # SGNS uses the most vector operations.
    process = start_python(TRAIN, "sgns", NUMBA_CPU_NAME="generic")
    check(output_of(process), blackboard, "sgns")


def test_kernels_run_where_no_cache_folder_is_writable(blackboard, tmp_path):
    # A file in a folder's place stops even the superuser, which permissions do not.
    for package in ("engine", "sample_corpora"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, tmp_path / package, ignore=ignore)
    for marker in list(tmp_path.rglob("__init__.py")):
        (marker.parent / "__pycache__").touch()
    (tmp_path / "file").touch()
    names = "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"
    blocked = dict.fromkeys(names, str(tmp_path / "file" / "folder"))

    output = output_of(start_python(TRAIN, "svd", root=tmp_path, **blocked))
    assert check(output, blackboard, "svd").startswith(str(tmp_path))
    assert not list(tmp_path.rglob("*.nbi"))


def test_padded_rows_are_whole_aligned_vectors():
    for columns, width in ((1, 16), (16, 16), (17, 32), (100, 112)):
        for rows in range(1, 9):
            matrix = padded_zeros(rows, columns)
            assert matrix.shape == (rows, width)
            assert matrix.ctypes.data % 64 == 0
