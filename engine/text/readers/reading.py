"""One file as a reader gets it, and what is found out while its text is read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from engine.files.decoding import Decoder
from engine.files.streams import Stream
from engine.files.tables import split_lines
from engine.text.gathering import Cells
from engine.text.options import ReadingOptions

_SAMPLE_CHARACTERS = 20_000


@dataclass
class Findings:
    format: str = "text"
    decoder: Decoder | None = None
    column: str | None = None
    column_guessed: bool = False
    columns: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    """Each follows the file's name and a colon. Files with the same note share one line."""
    cells: Cells = field(default_factory=Cells)


class Reading(Findings):
    def __init__(self, stream: Stream, options: ReadingOptions) -> None:
        super().__init__()
        self.stream, self.name, self.options = stream, stream.name, options

    @cached_property
    def sample(self) -> str:
        """The start of the text, to tell its format by."""
        self.decoder = Decoder(self.stream, self.options.encoding, self.options.language)
        texts, first = iter(self.decoder), ""
        while len(first) < _SAMPLE_CHARACTERS and (text := next(texts, None)) is not None:
            first += text
        self._texts = chain([first], texts)
        return first[:_SAMPLE_CHARACTERS]

    def texts(self) -> Iterator[str]:
        """All of the text, in pieces that may stop anywhere. It can be read only once."""
        self.sample  # noqa: B018 (It starts the decoder.)
        return self._texts

    def lines(self) -> Iterator[str]:
        return split_lines(self.name, self.texts())

    def choose(self, *readings: str) -> str:
        """Of a file's `readings`, the one that the `column` option names, or else the first."""
        wanted = (self.options.column or "").casefold()
        taken = wanted if wanted in readings else readings[0]
        if readings[1:] and self.column is None:
            self.column, self.columns = taken, readings
            if taken != wanted:
                others = " or ".join(f"“{other}”" for other in readings[1:5])
                self.notes.append(f"column “{taken}” was read. You can choose {others} instead.")
        return taken
