"""The kernels on the plainest CPU, and where their machine code cannot be kept."""

import json
import shutil

import numpy as np

import engine
from engine.methods.fast.simd import padded_zeros
from tests.made_up import every_token
from tests.processes import ROOT, output_of, start_python

# SGNS uses the most vector operations.
TRAIN = """
    import json
    import engine
    corpus = engine.load_corpus("blackboard")
    settings = engine.Settings(method="sgns", min_count=1, subsample=0, dim=4)
    vectors = engine.train(corpus, settings).vectors
    print(json.dumps([engine.__file__, vectors.tolist()]))
"""


def test_kernels_run_on_a_generic_cpu_with_no_writable_cache_folder(blackboard, tmp_path):
    # A file in a folder's place stops even the superuser, which permissions do not.
    for package in ("engine", "sample_corpora"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, tmp_path / package, ignore=ignore)
    for marker in list(tmp_path.rglob("__init__.py")):
        (marker.parent / "__pycache__").touch()
    (tmp_path / "file").touch()
    names = "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"
    blocked = dict.fromkeys(names, str(tmp_path / "file" / "folder"))

    process = start_python(TRAIN, root=tmp_path, NUMBA_CPU_NAME="generic", **blocked)
    location, vectors = json.loads(output_of(process))
    expected = engine.train(blackboard, every_token(method="sgns", dim=4)).vectors
    np.testing.assert_allclose(vectors, expected, atol=1e-4)
    assert location.startswith(str(tmp_path))
    assert not list(tmp_path.rglob("*.nbi"))


def test_padded_rows_are_whole_aligned_vectors():
    for columns, width in ((1, 16), (16, 16), (17, 32), (100, 112)):
        for rows in range(1, 9):
            matrix = padded_zeros(rows, columns)
            assert matrix.shape == (rows, width)
            assert matrix.ctypes.data % 64 == 0
