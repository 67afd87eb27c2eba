"""What naming a language changes: how I is lower-cased, and which old encodings are likely."""

import re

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

_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {
    "tur": "tr",
    "türkçe": "tr",
    "aze": "az",
}
_OLD_ENCODINGS = {
    "da de en es fi fr is it nl no pt sv": "cp1252 iso8859-15 mac-roman cp850",
    "cs hr hu pl ro sk sl": "cp1250 iso8859-2 cp852",
    "bg ru uk": "cp1251 koi8-r koi8-u cp866 iso8859-5 mac-cyrillic",
    "et lt lv": "cp1257",
    "az tr": "cp1254",
    "el": "cp1253 iso8859-7",
    "he": "cp1255",
    "ar fa": "cp1256 iso8859-6",
    "vi": "cp1258",
    "th": "cp874",
    "ja": "cp932 euc-jp",
    "zh": "gb18030 big5",
    "ko": "cp949",
}


def language_code(language: object) -> str:
    """`tr` for any of tr, tr-TR and Turkish. Every well-formed code is accepted, listed or not."""
    if isinstance(language, str):
        spelled = re.split("[-_]", language.strip().lower())[0]
        if re.fullmatch("[a-z]{2,3}", code := _CODES.get(spelled, spelled)):
            return code
    raise Error(f"language must be a code such as en, de or tr, not {language!r}.")


def old_encodings(language: str | None = None) -> list[str]:
    """The encodings from before Unicode in which `language`, or any language, is commonly found."""
    own = [names for codes, names in _OLD_ENCODINGS.items() if language in codes.split()]
    return " ".join(own or _OLD_ENCODINGS.values()).split()
