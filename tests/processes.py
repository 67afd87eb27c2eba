"""Fresh Python processes, for what one process cannot show."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import engine

ROOT = Path(engine.__file__).parent.parent


def start_python(script, *arguments, root=ROOT, **environment):
    """Run `script` on the code under `root`, with these variables added to the environment."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", textwrap.dedent(script), *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(root)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        encoding="utf-8",
    )


def output_of(process):
    try:
        output, errors = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output
