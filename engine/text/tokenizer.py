"""From text to tokens: NFC-normalised runs of letters, marks and digits."""

import re
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import regex

from engine.text import unspaced
from engine.text.languages import ELISIONS, WITH_DOTLESS_I
from engine.text.options import JOINER, ReadingOptions

LINE_BREAK = "\n"

_PATTERNS = {
    "words": regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}\p{N}]+)*|\n"),
    # The control characters are those at which the corpus builder also cuts.
    "spaces": regex.compile(r"[^\s\0\x1c-\x1f]+|\n"),
    "characters": regex.compile(r"[\p{L}\p{N}]\p{M}*|\n"),
}
_ASCII_WORDS = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*|\n")  # The same, four times as fast.
# Not the apostrophe, which may be inside a word, nor what a combining mark can compose with.
_SEPARATORS = "".join(sorted(set(string.punctuation) - set("'<=>")))
_SEPARATORS_TO_SPACES = str.maketrans(dict.fromkeys(_SEPARATORS, " "))
# Soft hyphens, zero-width spaces and joiners, direction marks, variation selectors; and halves of
# characters, which broken JSON can hold and no file can.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}]+")
# Glyphs that typesetting puts in place of letters: ligatures, Arabic positional forms, and the
# radicals that PDFs substitute for Chinese characters. Full NFKC would also turn x² into x2.
_PRESENTATION_FORMS = regex.compile(r"[\u0132\u0133\u2f00-\u2fd5\ufb00-\ufdfb\ufe70-\ufefc]+")
# Python's normalisation sorts the marks on a letter in quadratic time.
_MANY_MARKS = regex.compile(r"[\P{ccc=0}\u0f73\u0f75\u0f81]{32,}")


def normalize(text: str, options: ReadingOptions) -> str:
    """Spell `text` as the corpus does. Queries and test-set words pass through here too."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text).replace("’", "'").replace("‘", "'")
        text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
        text = unicodedata.normalize("NFC", _MANY_MARKS.sub(_in_canonical_order, text))
    if not options.lowercase:
        return text
    if options.language in WITH_DOTLESS_I:
        text = text.replace("I", "ı")
    # Python would lower İ to an i with a second dot above it, which nobody types.
    return unicodedata.normalize("NFC", text.replace("İ", "i").lower())


def normalize_all(words: list[str], options: ReadingOptions) -> list[str]:
    """`normalize` for each word. Most of a vocabulary is plain already, and is passed over."""
    return [
        word if word.isascii() and word.islower() else normalize(word, options) for word in words
    ]


def separators(options: ReadingOptions) -> str:
    """ASCII characters other than white space at which text can be cut without changing tokens."""
    return "" if options.tokenizer == "spaces" else _SEPARATORS


def tokenize_lines(text: str, options: ReadingOptions) -> list[str]:
    """The tokens of `text` but for stop words, with a `LINE_BREAK` wherever a line ends."""
    if "Σ" in text and separators(options):  # Its lower case depends on what ends the word.
        text = text.translate(_SEPARATORS_TO_SPACES)
    text = normalize(text, options)
    if options.tokenizer != "words":
        tokens = _PATTERNS[options.tokenizer].findall(text)
    elif text.isascii():
        tokens = _ASCII_WORDS.findall(text)
    else:
        tokens = _PATTERNS["words"].findall(unspaced.with_spaces(text))
    dropped = stop_tokens(options)
    if options.tokenizer == "words" and (elision := ELISIONS.get(options.language or "")):
        whole = (token for token in tokens if token not in dropped)
        tokens = [part for one in whole for part in (elision.split(one) if "'" in one else [one])]
    return [token for token in tokens if token not in dropped] if dropped else tokens


def tokenize(text: str, options: ReadingOptions) -> list[str]:
    return [token for token in tokenize_lines(text, options) if token != LINE_BREAK]


def phrase_tokens(phrase: str, options: ReadingOptions) -> list[str]:
    """The words of `phrase`, stop words included."""
    return tokenize(phrase, _keeping_stop_words(options))


def spellings(word: str, options: ReadingOptions) -> Iterator[str]:
    """The tokens that a query may mean, best first. A phrase may have spaces or underscores."""
    yield (spelled := normalize(word.strip(), options))
    if len(parts := spelled.replace(JOINER, " ").split()) > 1:
        yield JOINER.join(parts)
        yield " ".join(parts)
    if options.phrases and not (word.isascii() and word.isalnum() and options.tokenizer == "words"):
        for tokens in (phrase_tokens(word, options), tokenize(word, options)):
            if len(tokens) > 1:
                yield JOINER.join(tokens)


@lru_cache(maxsize=16)
def _keeping_stop_words(options: ReadingOptions) -> ReadingOptions:
    return replace(options, stop_words=(), phrases=())


@lru_cache(maxsize=16)
def stop_tokens(options: ReadingOptions) -> frozenset[str]:
    """The stop words, spelled as tokens are."""
    words = {normalize(word, options) for word in options.stop_words}
    if options.language in ELISIONS and options.tokenizer == "words":
        words |= {word.removesuffix("'") for word in words}  # Lists have both l and l'.
    return frozenset(words - {LINE_BREAK})


def _in_canonical_order(marks: regex.Match[str]) -> str:
    single = "".join(unicodedata.normalize("NFD", mark) for mark in marks[0])
    return "".join(sorted(single, key=unicodedata.combining))
