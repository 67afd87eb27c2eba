"""The command, and the Python lines, that train a given model again."""

import dataclasses
import json
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import sample_corpora
from engine.settings import Settings, changed
from engine.text.options import ReadingOptions, lowercase_by_default

_LINE_LENGTH = 88
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`!]|\\(\\|\n|\Z)')
_SEPARATOR_WARNING = (
    "# --stop-words splits at commas and spaces, so only the Python lines match exactly.\n"
)

Sources = Sequence[str | PurePath]
"""As `load_corpus` takes them: a string may be a sample's name, and a path is always a file."""


def command_line(sources: Sources, reading: ReadingOptions, settings: Settings) -> str:
    """The `embedlab train` command, quoted alike for sh, cmd.exe and PowerShell where it can be."""
    arguments = ["embedlab", "train", *map(_spelled, sources)]
    for name, value in (_setting_values(settings) | _reading_values(reading)).items():
        arguments += _flag(name.replace("_", "-"), value)
    has_separator = any(re.search(r"[,\s]", word) for word in reading.stop_words)
    return (_SEPARATOR_WARNING if has_separator else "") + " ".join(map(_quoted, arguments))


def python_lines(sources: Sources, reading: ReadingOptions, settings: Settings) -> str:
    """A script that leaves the trained model in `model`."""
    names = [_spelled(source) for source in sources]
    first = _literal(names[0] if len(names) == 1 else names)
    lines = [
        "import engine",
        "",
        _call("corpus = engine.load_corpus", [first, *_keywords(_reading_values(reading))]),
        _call("settings = engine.Settings", _keywords(_setting_values(settings))),
        "model = engine.train(corpus, settings)",
    ]
    return "\n".join(lines)


def _quoted(argument: str) -> str:
    """cmd.exe knows only double quotes. In a class, it may be a student's while we run on Linux."""
    if re.fullmatch(r"[\w+=:./-]+", argument):
        return argument
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(argument):
        return f'"{argument}"'
    if sys.platform != "win32":
        return shlex.quote(argument)
    # Windows programs read "" as one quotation mark, and halve the backslashes before one.
    return '"' + re.sub(r'(?<!\\)(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""') + '"'


def _spelled(source: str | PurePath) -> str:
    name = str(source)
    passes_for_sample = isinstance(source, PurePath) and name in sample_corpora.CORPORA
    return f"./{name}" if passes_for_sample or name.startswith(("-", "~")) else name


def _setting_values(settings: Settings) -> dict[str, Any]:
    return {"method": settings.method, **changed(settings)}


def _reading_values(reading: ReadingOptions) -> dict[str, Any]:
    defaults = dataclasses.asdict(ReadingOptions())
    defaults["lowercase"] = lowercase_by_default(reading.tokenizer)
    return {k: value for k, value in dataclasses.asdict(reading).items() if value != defaults[k]}


def _flag(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [f"--{name}" if value else f"--no-{name}"]
    if isinstance(value, tuple):
        # Without a comma, a lone word could be taken for the name of a file of words.
        value = ",".join(value) + ("," if len(value) == 1 else "")
    text = value if isinstance(value, str) else _literal(value)
    return [f"--{name}={text}"] if text.startswith("-") else [f"--{name}", text]


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    return repr(value).removesuffix(".0")


def _call(start: str, arguments: list[str]) -> str:
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= _LINE_LENGTH:
        return line
    return "\n".join([f"{start}(", *(f"    {argument}," for argument in arguments), ")"])
