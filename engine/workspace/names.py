"""Names that come from a browser, made safe to show and to give to a file."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from engine.errors import Error
from engine.runtime.writing import WINDOWS_DEVICE

MAX_NAME_LENGTH = 100

# File systems allow 255 bytes; the rest is for the suffix and a number.
_MAX_STEM_BYTES = 200
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"|?*/\\]')
_SUFFIX = re.compile(r"(?<=.)\.\w{1,10}(\.(gz|bz2|xz))?$", re.ASCII | re.IGNORECASE)


def display_name(text: str) -> str:
    name = " ".join(_UNPRINTABLE.sub(" ", text).split())[:MAX_NAME_LENGTH].rstrip()
    if not name:
        raise Error("The name is empty. Type at least one character.")
    return unicodedata.normalize("NFC", name)


def safe_stem(text: str) -> str:
    """`text` as the start of a file name that every system accepts."""
    stem = _NOT_IN_FILE_NAMES.sub("_", _UNPRINTABLE.sub("_", unicodedata.normalize("NFC", text)))
    stem = stem[:MAX_NAME_LENGTH]  # Windows allows 260 characters for the whole path.
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").lstrip(" ").rstrip(". ")
    return f"_{stem}" if WINDOWS_DEVICE.match(stem) else stem or "file"


def stem_and_suffix(uploaded_name: str) -> tuple[str, str]:
    """The safe parts of an upload's name, without any folder. The suffix may be like .csv.gz."""
    name = re.split(r"[/\\]", uploaded_name)[-1].strip()
    suffix = match[0] if (match := _SUFFIX.search(name)) else ""
    return safe_stem(name.removesuffix(suffix)), suffix


def distinct(stem: str, taken: Container[str], suffix: str = "") -> str:
    """`stem` and `suffix`, with a number between them if need be. `taken` is case-folded."""
    candidates = (f"{stem}{'' if n == 1 else f' ({n})'}{suffix}" for n in count(1))
    return next(name for name in candidates if name.casefold() not in taken)
