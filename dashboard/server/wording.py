"""The engine's messages as a page words them.

The engine speaks to programmers, of `min_count` and of pip. A page has labelled controls, and its
reader may have nothing but a browser.
"""

import re

from engine.settings import SPECS
from engine.text import unspaced

_LABELS = {name: spec.label for name, spec in SPECS.items()} | {
    "column": "Text column",
    "stop_words": "Stop words",
    "tokenizer": "Tokeniser",
}
_REMEDIES = {
    unspaced.REMEDY: "Set “Tokeniser” to “Single characters” on the Data page. Finding its words "
    "takes the icu extra, which this copy of Embedding Lab lacks.",
    ", or set EMBEDLAB_HOME to another folder": "",
}

_NAME = rf"(?<![\w./-])(?:{'|'.join(_LABELS)})(?![\w/-]|\.\w)"
_QUOTED = r"“[^”]*”|(?<!\w)'[^']*'"
# Most names are plain words too, and the user's text may hold any. So a name counts only where the
# engine puts one: in a remedy, or before "must be".
_MENTION = re.compile(
    rf"{_QUOTED}|(?:\b(?:[Ll]ower|[Rr]aise|[Ss]et|another(?! column)) {_NAME}(?:(?:,| or) {_NAME})*"
    rf"|{_NAME}(?= must be))"
)


def for_page(message: str) -> str:
    for remedy, instead in _REMEDIES.items():
        message = message.replace(remedy, instead)
    return _MENTION.sub(_labelled, message)


def _labelled(mention: re.Match[str]) -> str:
    if re.fullmatch(_QUOTED, mention[0]):
        return mention[0]
    return re.sub(_NAME, lambda name: f"“{_LABELS[name[0]]}”", mention[0])
