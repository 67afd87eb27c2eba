"""From text to tokens: NFC-normalised runs of letters, marks and digits."""

import unicodedata

import regex

from engine.text.options import ReadingOptions

LINE_BREAK = "\n"

_PATTERNS = {
    "words": regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}\p{N}]+)*|\n"),
    "spaces": regex.compile(r"\S+|\n"),
    "characters": regex.compile(r"[\p{L}\p{N}]\p{M}*|\n"),
}


def normalize(text: str, options: ReadingOptions) -> str:
    """Spell `text` as the corpus does. Queries and test-set words pass through here too."""
    text = text.replace("’", "'")
    return unicodedata.normalize("NFC", text.lower() if options.lowercase else text)


def tokenize_lines(text: str, options: ReadingOptions) -> list[str]:
    """The tokens of `text`, with a `LINE_BREAK` wherever a line ends."""
    return _PATTERNS[options.tokenizer].findall(normalize(text, options))


def tokenize(text: str, options: ReadingOptions) -> list[str]:
    return [token for token in tokenize_lines(text, options) if token != LINE_BREAK]
