"""The flags that say how to read a corpus, shared by every command that takes one."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from engine.cli.word_files import listed_phrases, listed_words
from engine.errors import Error
from engine.text.conditions import from_flags
from engine.text.languages import LANGUAGES
from engine.text.options import (
    AUTO,
    DOCUMENT_UNITS,
    TOKENIZERS,
    ReadingOptions,
    lowercase_by_default,
)

_DEFAULTS = ReadingOptions()

_FLAGS = (
    click.option(
        "--encoding",
        metavar="NAME",
        help="The files' encoding, such as utf-8 or cp1251. Without it, each file's is detected.",
    ),
    click.option(
        "--language",
        metavar="CODE",
        help="The text's language: tr and az have their own casing, fr and it split l'eau.",
    ),
    click.option(
        "--lowercase/--no-lowercase",
        default=None,
        help="Whether Cat and cat are one word. They are, except with --tokenizer spaces.",
    ),
    click.option(
        "--documents",
        type=click.Choice(DOCUMENT_UNITS),
        default=_DEFAULTS.documents,
        show_default=True,
        help="What counts as one document. No window reaches from one into the next.",
    ),
    click.option(
        "--column",
        metavar="NAME",
        help="A table's text column by name or number, else guessed; or a reading such as lemma.",
    ),
    click.option(
        "--tokenizer",
        type=click.Choice(TOKENIZERS),
        default=_DEFAULTS.tokenizer,
        show_default=True,
        help="Find words, split already tokenised text at spaces, or take single characters.",
    ),
    click.option(
        "--stop-words",
        metavar="FILE_OR_LIST",
        help="Words to drop from the text: a file, or a list such as the,of,and.",
    ),
    click.option(
        "--phrases",
        metavar="auto|FILE_OR_LIST",
        help="Phrases that each become one token: auto to find them, a file with one a line, or a "
        'list such as "social security,new york".',
    ),
    click.option(
        "--where",
        metavar="FIELD=VALUE",
        multiple=True,
        help="Take a slice: party=Whig, party=Whig,Democratic or year=1840..1855. Repeat it for "
        "more fields.",
    ),
)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading flags to `command`, which receives them as one `reading` argument."""

    @functools.wraps(command)
    def with_reading(*arguments: Any, **flags: Any) -> Any:
        given = {field.name: flags.pop(field.name) for field in dataclasses.fields(ReadingOptions)}
        if _is_a_language(given["stop_words"] or ""):
            raise Error(
                "No lists of stop words are built in. Give a file, or a list such as the,of."
            )
        given["stop_words"] = listed_words(given["stop_words"] or "", "stop-word file")
        if (phrases := given["phrases"]) and phrases != AUTO:
            given["phrases"] = listed_phrases(phrases)
        given["phrases"] = given["phrases"] or ()
        given["where"] = from_flags(given["where"])
        if given["lowercase"] is None:
            given["lowercase"] = lowercase_by_default(given["tokenizer"])
        return command(*arguments, reading=ReadingOptions(**given), **flags)

    for flag in reversed(_FLAGS):
        flag(with_reading)
    return with_reading


def _is_a_language(value: str) -> bool:
    return value.capitalize() in LANGUAGES.values() and not Path(value).is_file()
