"""The kernels on the plainest CPU, and with or without their machine code on disk."""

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


def test_the_run_that_compiles_gives_the_bits_of_later_ones(tmp_path):
    script = TRAIN.replace('"sgns"', '"glove", epochs=200')
    first, later = (output_of(start_python(script, NUMBA_CACHE_DIR=str(tmp_path))) for _ in "12")
    assert first == later
    assert list(tmp_path.rglob("*train_buckets*"))


def test_a_kernel_is_compiled_again_when_what_it_takes_from_other_files_changes(tmp_path):
    header = "from engine.runtime.compiled import inlined, kernel\n"
    (tmp_path / "middle.py").write_text(
        header + "from inner import one\n@inlined\ndef two(): return 2 * one()"
    )
    (tmp_path / "outer.py").write_text(
        header + "from middle import two\nfrom sizes import SIZE\n"
        "@kernel\ndef run(): return SIZE + two()"
    )
    script = """
        import sys
        sys.path.append(sys.argv[1])
        sys.dont_write_bytecode = True
        from outer import run
        print(run(), sum(run.stats.cache_hits.values()))
    """

    def run_with(one, size):
        (tmp_path / "inner.py").write_text(f"{header}@inlined\ndef one(): return {one}")
        (tmp_path / "sizes.py").write_text(f"SIZE = {size}")
        return output_of(start_python(script, tmp_path)).split()

    results = [run_with(*values) for values in ((1, 10), (1, 10), (3, 10), (3, 20))]
    assert results == [["12", "0"], ["12", "1"], ["16", "0"], ["26", "0"]]


def test_padded_rows_are_whole_aligned_vectors():
    for columns, width in ((1, 16), (16, 16), (17, 32), (100, 112)):
        for rows in range(1, 9):
            matrix = padded_zeros(rows, columns)
            assert matrix.shape == (rows, width)
            assert matrix.ctypes.data % 64 == 0
