"""What is found out about a file while its text is read."""

from dataclasses import dataclass, field

from engine.text.decoding import Decoder


@dataclass
class Findings:
    format: str = "text"
    decoder: Decoder | None = None
    column: str | None = None
    column_guessed: bool = False
    columns: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    """Each follows the file's name and a colon. Files with the same note share one line."""
