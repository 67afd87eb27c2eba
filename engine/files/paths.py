"""The paths that users give, and the names that messages show for them."""

import os
import re
from pathlib import Path

Location = str | os.PathLike[str]


def as_path(location: Location) -> Path:
    """`~` is a home folder only on its own or before a slash: `~$notes.csv` names a file."""
    path = Path(location)
    is_home = path.parts == ("~",) or len(path.parts) > 1
    return Path(os.path.expanduser(path)) if is_home else path  # noqa: PTH111 (Path's can raise.)


def printable(name: str) -> str:
    """A file's name may hold control characters, or bytes that are no characters at all."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", name)
