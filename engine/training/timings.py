"""How this machine's last runs compared with the fixed rates: a small file in the cache folder.

Like the cache it is disposable. What cannot be read is ignored, and what cannot be written is lost.
"""

import json
from contextlib import suppress
from pathlib import Path
from statistics import median

from engine.runtime.atomic import replacing
from engine.runtime.folders import cache_folder

_RUNS_KEPT = 5
_FURTHEST = 4.0
"""A run that is more times off than this tells of a sleeping or swamped machine."""


def corrections() -> dict[str, float]:
    """What each stage's estimate is to be multiplied by. The fixed rate counts as one run."""
    return {stage: median([1.0, *ratios]) for stage, ratios in _read().items()}


def record(stage: str, ratio: float) -> None:
    """Note that `stage` took `ratio` times as long as its fixed rate says."""
    runs = _read()
    runs[stage] = [*runs.get(stage, []), round(_bounded(ratio), 3)][-_RUNS_KEPT:]
    with suppress(OSError), replacing(_path(), durable=False) as file:
        file.write(json.dumps(runs).encode())


def forget() -> None:
    with suppress(OSError):
        _path().unlink()


def _read() -> dict[str, list[float]]:
    try:
        stored = json.loads(_path().read_bytes())
        return {stage: list(map(_bounded, ratios)) for stage, ratios in stored.items()}
    except Exception:  # Damage takes many forms.
        return {}


def _bounded(ratio: float) -> float:
    return max(1 / _FURTHEST, min(_FURTHEST, ratio))


def _path() -> Path:
    return cache_folder() / "timings.json"
