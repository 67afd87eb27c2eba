"""Scripts written without spaces between words, whose words only a dictionary can find."""

from collections.abc import Callable, Iterable
from functools import cache

import regex

from engine.errors import Error

LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
RUN = regex.compile(rf"[{LETTERS}][{LETTERS}\p{{M}}]*")

REMEDY = (
    'Install the icu extra (pip install ".[icu]" in the folder of the project), or set the '
    "tokenizer to “characters”."
)

# Below this share it is names and quotations within another language, and no reason to refuse.
_SUBSTANTIAL_SHARE = 0.2
_SAMPLE_CHARACTERS = 20_000


@cache
def word_breaker() -> Callable[[str, str], Iterable[str]] | None:
    """ICU's word breaker, if the extra is installed."""
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        return None
    return WordBreaker


def with_spaces(text: str) -> str:
    """`text` with spaces around the words of those scripts; without ICU, around whole runs."""

    def spaced(run: regex.Match[str]) -> str:
        breaker = word_breaker()
        # ICU picks its dictionary by script, so the locale makes no difference.
        return f" {' '.join(breaker(run[0], 'en')) if breaker else run[0]} "

    return text if text.isascii() else RUN.sub(spaced, text)


def require_dictionary(name: str, text: str) -> None:
    """Refuse text whose words cannot be found, rather than take each clause for a word."""
    sample = text[:_SAMPLE_CHARACTERS]
    if sample.isascii():
        return
    substantial = sum(map(len, RUN.findall(sample))) > _SUBSTANTIAL_SHARE * len(sample)
    if substantial and word_breaker() is None:
        raise Error(
            f"{name} is in a script without spaces between words, such as Chinese, Japanese or "
            f"Thai. {REMEDY}"
        )
