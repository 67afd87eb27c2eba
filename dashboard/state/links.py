"""A view as query parameters. Links are kept for good, so this encoding only ever gains names.

    ?a=wordnet~window-2~eig-1&b=wordnet&map=tsne&word=dog&v=1

`a` to `d` are the panels: a source, then the settings that are not at their defaults. Other
parameters that start with `x.` belong to pages. The version stands last, so that a link which was
cut short is noticed.
"""

import dataclasses
import re
from collections.abc import Mapping

import sample_corpora
from dashboard.state.view import DEFAULT_CORPUS, LETTERS, MAP_MODES, Panel, View
from engine.analysis.projection import PROJECTIONS
from engine.errors import Error
from engine.settings import SPECS, Settings

VERSION = "1"
LONGEST_TEXT = 4000

_PAGE_PREFIX = "x."
_FIELDS = {"map": "projection", "show": "map_mode", "word": "word", "words": "word_list"}
_ALLOWED = {"map": PROJECTIONS, "show": MAP_MODES}
_PRIVATE_SOURCE = re.compile(r"(upload|run)\.[0-9a-f]{32}")


def encode(view: View) -> dict[str, str]:
    parameters = dict(zip(LETTERS.lower(), map(encode_panel, view.panels), strict=False))
    for name, field in _FIELDS.items():
        if (value := getattr(view, field)) != getattr(View, field):
            parameters[name] = value
    parameters |= {_PAGE_PREFIX + name: value for name, value in view.choices.items()}
    return parameters | {"v": VERSION}


def encode_panel(panel: Panel) -> str:
    defaults = vars(Settings())
    changes = {
        name: value for name, value in vars(panel.settings).items() if value != defaults[name]
    }
    return "~".join(
        [panel.source, *(f"{n}-{SPECS[n].show(value)}" for n, value in changes.items())]
    )


def decode(parameters: Mapping[str, str]) -> tuple[View, list[str]]:
    """As much of the view as can be read, and a sentence about each part that cannot."""
    view, problems = View(), []
    version = parameters.get("v")
    if version not in (None, VERSION):
        cause = "comes from a newer Embedding Lab" if version.isdecimal() else "is damaged"
        return view, [f"This link {cause}: its version is {_quoted(version)}."]
    if version is None and parameters:
        problems.append("This link seems to be cut short, so the view may be incomplete.")

    panels = []
    for letter in LETTERS:
        if (text := parameters.get(letter.lower())) is not None:
            panel, unread = decode_panel(text)
            panels.append(panel)
            problems += [f"In the link's panel {letter}, {problem}" for problem in unread]
    fields: dict[str, object] = {"panels": tuple(panels)} if panels else {}
    choices = {}
    for name, value in parameters.items():
        if name.startswith(_PAGE_PREFIX):
            choices[name.removeprefix(_PAGE_PREFIX)] = value[:LONGEST_TEXT]
        elif name in _FIELDS and value in _ALLOWED.get(name, [value]):
            fields[_FIELDS[name]] = value[:LONGEST_TEXT]
        elif name not in (*LETTERS.lower(), "v"):
            problems.append(f"The link's part {_quoted(f'{name}={value}')} could not be read.")
    return dataclasses.replace(view, **fields, choices=choices), problems  # type: ignore[arg-type]


def decode_panel(text: str) -> tuple[Panel, list[str]]:
    source, *parts = text.split("~")
    problems = []
    if source not in sample_corpora.CORPORA and not _PRIVATE_SOURCE.fullmatch(source):
        problems.append(f"the corpus {_quoted(source)} is unknown, so WordNet stands in.")
        source = DEFAULT_CORPUS
    settings = Settings()
    for part in parts:
        name, _, value = part.partition("-")
        try:
            settings = dataclasses.replace(settings, **{name: SPECS[name].parse(value)})
        except (KeyError, Error):
            problems.append(f"the setting {_quoted(part)} could not be read, and was left out.")
    return Panel(source, settings), problems


def _quoted(text: str) -> str:
    return f"“{text[:40]}{'…' if len(text) > 40 else ''}”"
