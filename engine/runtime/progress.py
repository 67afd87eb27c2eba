"""The one callback through which long work reports and is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, float], object]
"""Called as `progress(stage, fraction)` between chunks of work. It cancels by raising."""


def silent(stage: str, fraction: float) -> None:
    """Report nothing and never cancel."""


def under(title: str, progress: Progress) -> Progress:
    """Reports every stage by that one name."""
    return lambda _, fraction: progress(title, fraction)
