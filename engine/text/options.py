"""The reading options: how files become documents, and documents become tokens."""

from dataclasses import dataclass

from engine.errors import Error

DOCUMENT_UNITS = ("line", "paragraph", "file")
TOKENIZERS = ("words", "spaces", "characters")


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """Every field is JSON-like, because run files and saved uploads store these options."""

    encoding: str | None = None
    language: str | None = None
    lowercase: bool = True
    documents: str = "line"
    column: str | None = None
    tokenizer: str = "words"
    stop_words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("documents", DOCUMENT_UNITS), ("tokenizer", TOKENIZERS)):
            if (value := getattr(self, name)) not in choices:
                raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        object.__setattr__(self, "stop_words", tuple(sorted(set(self.stop_words))))
