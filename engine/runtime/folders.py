"""Where the cache and the user's saved work live."""

import os
from pathlib import Path

import platformdirs

_APPLICATION = "embedding-lab"


def cache_folder() -> Path:
    """Disposable results: nothing in here is the only copy of anything."""
    if home := os.environ.get("EMBEDLAB_HOME"):
        return Path(home).expanduser() / "cache"
    return platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def data_folder() -> Path:
    """Uploads, saved runs and downloads."""
    if home := os.environ.get("EMBEDLAB_HOME"):
        return Path(home).expanduser() / "data"
    return platformdirs.user_data_path(_APPLICATION, appauthor=False)
