"""A view as query parameters. Links are kept for good, so this encoding only ever gains names.

    ?a=wordnet~window-2~eig-1&b=wordnet&map=tsne&word=dog&v=1

`a` to `d` are the panels: a source with any phrases and slice (see addresses.py), then the settings
that are not at their defaults. A last part such as `~chosen-dim` says which of the settings that a
corpus suggests are the user's own, where their values do not tell. Other parameters that start with
`x.` belong to pages. The version stands last, so that a link which was cut short is noticed.
"""

import dataclasses
import re
from collections.abc import Mapping
from itertools import filterfalse

import sample_corpora
from dashboard.state.addresses import Address, base_of, is_part
from dashboard.state.view import (
    DEFAULT_CORPUS,
    LETTERS,
    MAP_MODES,
    MAP_SIZES,
    RUN,
    UPLOAD,
    Panel,
    View,
    not_default,
)
from engine.analysis.colorings import COLORINGS
from engine.analysis.glimpse import LAYOUTS
from engine.errors import Error
from engine.experiments.questions import OPENING_QUESTION
from engine.settings import SPECS, Settings
from engine.text.suggestions import SUGGESTIBLE

VERSIONS = ("1", "2")
"""Version 2 added phrases and slices. A link without them is still version 1."""
LONGEST_TEXT = 4000

_CHOSEN, _NONE = "chosen", "none"
_PAGE_PREFIX = "x."
_FIELDS = {
    "map": "projection",
    "show": "map_mode",
    "top": "map_size",
    "color": "coloring",
    "play": "play",
    "word": "word",
    "words": "word_list",
    "score": "score",
    "present": "present",
}
_ALLOWED = {"map": LAYOUTS, "show": MAP_MODES, "top": MAP_SIZES, "color": COLORINGS}
_PRIVATE_SOURCE = re.compile(r"(upload|run)\.[0-9a-f]{32}")


def encode(view: View) -> dict[str, str]:
    parameters = dict(zip(LETTERS.lower(), map(encode_panel, view.panels), strict=False))
    for name, field in _FIELDS.items():
        if (value := getattr(view, field)) != getattr(View, field):
            parameters[name] = value
    parameters |= {_PAGE_PREFIX + name: value for name, value in view.choices.items()}
    has_parts = any(panel.source != base_of(panel.source) for panel in view.panels)
    return parameters | {"v": VERSIONS[has_parts]}


def encode_panel(panel: Panel) -> str:
    changed = not_default(panel.settings)
    parts = [f"{name}-{SPECS[name].show(getattr(panel.settings, name))}" for name in changed]
    if panel.chosen is not None:
        own = [name for name in SUGGESTIBLE if name in panel.chosen]
        # A sample always suggests the same. An upload's advice changes with how it is read.
        if panel.source.startswith(UPLOAD) or not set(own) <= set(changed):
            parts.append(f"{_CHOSEN}-{'.'.join(own) or _NONE}")
    return "~".join([panel.source, *parts])


def decode(parameters: Mapping[str, str]) -> tuple[View, list[str]]:
    """As much of the view as can be read, and a sentence about each part that cannot."""
    view, problems = View(), []
    if not parameters:
        return view.asking(OPENING_QUESTION), []
    version = parameters.get("v")
    if version not in (None, *VERSIONS):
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
    address, problems = Address.of(text), []
    if address.base not in sample_corpora.CORPORA and not _PRIVATE_SOURCE.fullmatch(address.base):
        problems.append(f"the corpus {_quoted(address.base)} is unknown, so WordNet stands in.")
        address = Address(DEFAULT_CORPUS)
    elif address.base.startswith(RUN) and address != Address(address.base):
        problems.append("saved vectors have no text to slice or to join phrases in.")
        address = Address(address.base)
    elif address.base.startswith(UPLOAD) and address.phrases:
        problems.append("the phrases were left out, since an upload's are set on the Data page.")
        address = dataclasses.replace(address, phrases=())
    settings, own = Settings(), None
    for part in filterfalse(is_part, text.split("~")[1:]):
        name, _, value = part.partition("-")
        if name == _CHOSEN and set(value.split(".")) <= {*SUGGESTIBLE, _NONE}:
            own = set(value.split(".")) - {_NONE}
            continue
        try:
            settings = dataclasses.replace(settings, **{name: SPECS[name].parse(value)})
        except (KeyError, Error):
            problems.append(f"the setting {_quoted(part)} could not be read, and was left out.")
    others = set(not_default(settings)) - set(SUGGESTIBLE)
    chosen = None if own is None else frozenset(own | others)
    return Panel(address.source, settings, chosen=chosen), problems


def _quoted(text: str) -> str:
    return f"“{text[:40]}{'…' if len(text) > 40 else ''}”"
