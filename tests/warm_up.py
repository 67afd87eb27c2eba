"""Compiles the libraries and the kernels that most tests use.

On a new install several of the tests' processes would compile the same ones at once, and a page
that waits for them keeps the browser busy too.
"""

import subprocess
import sys

import pytest

_COMPILE = """
import engine
corpus = engine.load_corpus("toyland")
for method in ("svd", "ppmi", "sgns", "cbow", "glove"):
    model = engine.train(corpus, engine.Settings(method=method, dim=8, epochs=1))
    engine.evaluate(model, ["toyland_pairs", "toyland_analogies"])
"""

if __name__ == "__main__":
    with subprocess.Popen([sys.executable, "-c", _COMPILE]) as kernels:
        pytest.main(["--collect-only", "-qqq"])
    sys.exit(kernels.returncode)
