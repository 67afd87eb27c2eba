"""The command, and the Python lines, that train a given model again."""

import dataclasses
import json
import keyword
import re
import shlex
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import sample_corpora
from engine.settings import METHODS, Settings, changed
from engine.text.conditions import Condition
from engine.text.options import ReadingOptions, lowercase_by_default

_LINE_LENGTH = 88
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`!]|\\(\\|\n|\Z)')
_WHOLE_NUMBER = r"(?:0|[1-9]\d{0,14})"
_UNRECORDED_VERSIONS = {"svd": 3, "sgns": 3, "cbow": 2}
"""The methods' last versions before run files began to record them. The others were at 1."""

Sources = Sequence[str | PurePath]
"""As `load_corpus` takes them: a string may be a sample's name, and a path is always a file."""


def command_line(
    sources: Sources,
    reading: ReadingOptions,
    settings: Settings,
    command: str = "train",
    **own: str,
) -> str:
    """With the command's `own` flags, quoted alike for sh, cmd.exe and PowerShell if it can be."""
    arguments = ["embedlab", command, *map(_spelled, sources)]
    for name, value in (own | _setting_values(settings) | _reading_values(reading)).items():
        arguments += _flag(name.replace("_", "-"), value)
    for field, choices in reading.where:
        for choice in choices:
            arguments += _flag("where", f"{field}={choice}")
    inexact = {
        "--stop-words splits at commas and spaces": re.search(
            r"[,\s]", "".join(reading.stop_words)
        ),
        "--phrases splits at commas": re.search("[,;]", "".join(reading.phrases)),
        "--where splits at the first =": any("=" in field for field, _ in reading.where),
    }
    warnings = [
        f"# {why}, so only the Python lines match exactly.\n" for why in inexact if inexact[why]
    ]
    return "".join(warnings) + " ".join(map(_quoted, arguments))


def python_lines(sources: Sources, reading: ReadingOptions, settings: Settings) -> str:
    """A script that leaves the trained model in `model`."""
    names = [_spelled(source) for source in sources]
    first = _literal(names[0] if len(names) == 1 else names)
    lines = [
        "import engine",
        "",
        _call("corpus = engine.load_corpus", [first, *_keywords(_reading_values(reading))]),
        *(
            [_call("corpus = corpus.where", [*map(_condition, reading.where)])]
            * bool(reading.where)
        ),
        _call("settings = engine.Settings", _keywords(_setting_values(settings))),
        "model = engine.train(corpus, settings)",
    ]
    return "\n".join(lines)


def other_version(settings: Settings, method_version: int | None) -> str | None:
    """Such as "an earlier version of SGNS", if another would train the run today."""
    method = METHODS[settings.method]
    then = method_version or _UNRECORDED_VERSIONS.get(method.name, 1)
    if then == method.version:
        return None
    return f"{'an earlier' if then < method.version else 'a later'} version of {method.label}"


def version_warning(settings: Settings, method_version: int | None) -> str:
    """A comment to stand above the command or the Python lines, if they need one."""
    if not (other := other_version(settings, method_version)):
        return ""
    return f"# This run was trained by {other}.\n# The same seed now gives other vectors.\n"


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
    defaults = dataclasses.asdict(ReadingOptions()) | {"where": reading.where}
    defaults["lowercase"] = lowercase_by_default(reading.tokenizer)
    return {k: value for k, value in dataclasses.asdict(reading).items() if value != defaults[k]}


def _condition(condition: Condition) -> str:
    """As `Corpus.where` takes it, in the way that a person would write it."""

    def value(text: str) -> str:
        if found := re.fullmatch(rf"({_WHOLE_NUMBER}?)\.\.({_WHOLE_NUMBER}?)", text):
            return f"({found[1] or None}, {found[2] or None})"
        return text if re.fullmatch(_WHOLE_NUMBER, text) else _literal(text or None)

    field, choices = condition
    wanted = f"[{', '.join(map(value, choices))}]" if choices[1:] else value(choices[0])
    is_keyword = field.isidentifier() and not keyword.iskeyword(field)
    if is_keyword and unicodedata.is_normalized("NFKC", field):
        return f"{field}={wanted}"
    return f"**{{{_literal(field)}: {wanted}}}"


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
