"""The languages on offer, and what naming one changes about its tokens."""

import re

import regex

from engine.errors import Error

# fmt: off
LANGUAGES = {
    "ar": "Arabic", "az": "Azerbaijani", "bg": "Bulgarian", "zh": "Chinese", "hr": "Croatian",
    "cs": "Czech", "da": "Danish", "nl": "Dutch", "en": "English", "et": "Estonian",
    "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi",
    "hu": "Hungarian", "is": "Icelandic", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "lv": "Latvian", "lt": "Lithuanian", "no": "Norwegian", "fa": "Persian", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sk": "Slovak", "sl": "Slovenian",
    "es": "Spanish", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "vi": "Vietnamese",
}
# fmt: on
WITH_DOTLESS_I = ("tr", "az")
# Each matches the apostrophe that ends an elided word, and not that of aujourd'hui or O'Brien.
ELISIONS = {
    "fr": regex.compile(r"(?i)'(?<=\b(?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)')"),
    "it": regex.compile(r"(?i)'(?<!\bo')(?=[aeiouhàèéìòù\d])"),
}

_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {
    "tur": "tr",
    "türkçe": "tr",
    "aze": "az",
}


def language_code(language: object) -> str:
    """`tr` for any of tr, tr-TR and Turkish. Every well-formed code is accepted, listed or not."""
    if isinstance(language, str):
        spelled = re.split("[-_]", language.strip().lower())[0]
        if re.fullmatch("[a-z]{2,3}", code := _CODES.get(spelled, spelled)):
            return code
    raise Error(f"language must be a code such as en, de or tr, not {language!r}.")
