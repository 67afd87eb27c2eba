"""Limits on what is read. All are far above real use: they stop accidents and archive bombs."""

import math
from dataclasses import dataclass

from engine.errors import Error

MEGABYTE = 1_000_000
GIGABYTE = 1000 * MEGABYTE

UPLOAD_BYTES = 1 * GIGABYTE
TEST_SET_BYTES = 100 * MEGABYTE
RECORD_CHARACTERS = 100_000_000
"""One cell of a table or one JSON record, which must be in memory whole to be parsed."""


class LimitError(Error):
    """An input is past a limit. It stops the whole reading, where a bad file is only skipped."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    unpacked_bytes: int = 100 * GIGABYTE
    """All that one corpus's archives, compressed files and Office documents unpack to."""
    expansion: int = 200
    """Unpacked size over size on disk. Ordinary text stays below 10."""
    expansion_free_bytes: int = 500 * MEGABYTE
    """Up to this unpacked size any expansion is accepted, since repetitive text packs tightly."""
    archive_files: int = 200_000
    nesting: int = 4
    """Layers of packing around a file. A .tar.gz is two."""
    token_length: int = 10_000
    distinct_words: float = math.inf
    """Each takes about 270 bytes while the text is read."""


LIMITS = Limits()
UPLOAD_LIMITS = Limits(unpacked_bytes=5 * GIGABYTE, distinct_words=10_000_000)
"""For the dashboard, whose memory all of its users share."""


def show_size(size: int) -> str:
    for unit, name in ((GIGABYTE, "GB"), (MEGABYTE, "MB"), (1000, "kB")):
        if size >= unit:
            return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"
    return f"{size} bytes"
