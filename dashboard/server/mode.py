"""Whether the server is one person's or a class's, and what each visitor may then ask of it."""

from dataclasses import dataclass

from engine.runtime.limits import MEGABYTE, UPLOAD_BYTES, UPLOAD_LIMITS, Limits


@dataclass(frozen=True)
class Allowance:
    """What one visitor may ask of the server."""

    upload_megabytes: int
    reading: Limits
    saved_bytes: int | None = None
    job_seconds: float = float("inf")
    job_bytes: float = float("inf")
    patience_seconds: float = 0.7
    """How long a page waits for quick work before it is drawn with a progress bar instead."""


ALONE = Allowance(upload_megabytes=UPLOAD_BYTES // MEGABYTE, reading=UPLOAD_LIMITS)
IN_CLASS = Allowance(
    upload_megabytes=50,
    reading=Limits(unpacked_bytes=200 * MEGABYTE, archive_files=20_000, distinct_words=1_000_000),
    saved_bytes=200 * MEGABYTE,
    job_seconds=300,
    job_bytes=1000 * MEGABYTE,
    # When a class makes quick work slow, drawing each page twice would only make it slower.
    patience_seconds=4,
)


@dataclass
class Mode:
    access_code: str | None = None
    """Set in classroom mode only."""

    @property
    def is_classroom(self) -> bool:
        return self.access_code is not None

    @property
    def allowance(self) -> Allowance:
        return IN_CLASS if self.is_classroom else ALONE


MODE = Mode()
"""Set once, before the server listens."""
