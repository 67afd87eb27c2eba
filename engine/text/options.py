"""The reading options: how files become documents, and documents become tokens."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Final, Literal

from engine.errors import Error
from engine.text.conditions import Where, from_stored
from engine.text.languages import language_code

DOCUMENT_UNITS = ("line", "paragraph", "file")
TOKENIZERS = ("words", "spaces", "characters")
AUTO: Final = "auto"
JOINER = "_"

Phrases = tuple[str, ...] | Literal["auto"]

_LATER = ("phrases", "where")
# Python counts these as text encodings, but no text file is in one.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape")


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
    phrases: Phrases = ()
    where: Where = ()
    """The slice that is taken, once everything has been read."""

    def __post_init__(self) -> None:
        for name, choices in (("documents", DOCUMENT_UNITS), ("tokenizer", TOKENIZERS)):
            if (value := getattr(self, name)) not in choices:
                raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        if not isinstance(self.lowercase, bool):
            raise Error(f"lowercase must be true or false, not {self.lowercase!r}.")
        if self.encoding is not None and codec_name(self.encoding) is None:
            raise Error(
                f"{self.encoding!r} is not an encoding. Name one such as utf-8, utf-16 or cp1252, "
                "or leave it out to have it detected."
            )
        if self.column is not None and not (isinstance(self.column, str) and self.column.strip()):
            raise Error(f'column must be a name, or a number such as "2", not {self.column!r}.')
        if self.language is not None:
            object.__setattr__(self, "language", language_code(self.language))
        object.__setattr__(self, "stop_words", word_list(self.stop_words))
        object.__setattr__(self, "phrases", phrase_list(self.phrases))
        object.__setattr__(self, "where", from_stored(self.where))

    def __hash__(self) -> int:
        # Each query looks its options up in a cache, and the lists may be very long.
        return hash((self.language, self.tokenizer, self.stop_words[:8], self.phrases[:8]))

    def stored(self) -> dict[str, Any]:
        """Without the later options if they are not in use, as version 1 of each format has it."""
        return {name: value for name, value in vars(self).items() if value or name not in _LATER}

    @property
    def version(self) -> int:
        """The first version of the run file and the workspace that can hold these."""
        return 2 if self.stored().keys() & _LATER else 1


def lowercase_by_default(tokenizer: str) -> bool:
    """Text that is already tokenised is kept as it is, since case is part of tags like run_VERB."""
    return tokenizer != "spaces"


def codec_name(encoding: object) -> str | None:
    """Python's own name for a text encoding, or `None` if there is no such encoding."""
    if not isinstance(encoding, str):
        return None
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(encoding).name
    return None if name in _NOT_FOR_FILES else name


def phrase_list(phrases: object) -> Phrases:
    if phrases is None:
        return ()
    if isinstance(phrases, str) and phrases == AUTO:
        return AUTO
    if isinstance(phrases, Iterable) and not isinstance(phrases, str | bytes):
        # NLTK and others give a phrase as a tuple of its words.
        listed = [one if isinstance(one, tuple | list) else [one] for one in phrases]
        if all(isinstance(part, str) for parts in listed for part in parts):
            return tuple(sorted({" ".join(" ".join(parts).split()) for parts in listed} - {""}))
    raise Error(
        f'phrases must be "auto" or a list, such as ["social security"], not {phrases!r:.60}.'
    )


def word_list(words: object) -> tuple[str, ...]:
    # A string is iterable too, and would be taken for a list of letters.
    if isinstance(words, Iterable) and not isinstance(words, str | bytes):
        listed = list(words)
        if all(isinstance(word, str) for word in listed):
            return tuple(sorted({word.strip() for word in listed} - {""}))
    raise Error(f'stop_words must be a list of words, such as ["the", "of"], not {words!r:.60}.')
