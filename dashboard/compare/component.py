"""The live part of the page: what `scripts` is told, and what the reader did there.

The summary and each panel are separate components, so that Streamlit's own widgets can stand
between them. The whole scene travels with the summary.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.compare import presenting
from dashboard.compare.maps import Maps
from dashboard.compare.scores import Board
from dashboard.server.live import messages
from dashboard.server.live.routes import CHANNELS
from dashboard.server.live.scene import Channel, Scene
from dashboard.state import actions
from dashboard.state.panels import PanelState
from dashboard.state.slots import Slot
from dashboard.state.sources import title_of
from dashboard.state.view import LETTERS, LONGEST_WORD
from dashboard.state.visit import visit
from dashboard.ui.style import ATLAS_COLORS, GROUP_COLORS, GROUP_SYMBOLS, PANEL_COLORS
from dashboard.ui.widgets import attempt
from engine.analysis.comparison import describe, setting_in_words
from engine.analysis.glimpse import RINGS, Framing, Glimpse
from engine.analysis.headlines import plain_title
from engine.evaluation.test_sets import TWINS
from engine.evaluation.twins import WHAT_IT_FAVOURS
from engine.experiments.tracks import SLIDERS, on_panel, stops
from engine.settings import METHOD_NAMES, METHODS, SPECS, why_ignored
from engine.training.snapshots import has_course

_LOADER = """
const { mount } = await import(location.origin + "/live/scripts/main.js")
export default mount
"""
_MEANWHILE = (
    "This panel is learning from the text which words keep the same company. Nobody tells it what "
    "any word means.\n\nEach word becomes a list of numbers, a vector. A word's neighbours are the "
    "words whose vectors point most nearly the same way, and the scores say how well that agrees "
    "with people.",
    "When both are there, drag a slider and keep the button down: the words travel, the neighbours "
    "change places, and the sentence at the top says what differs.\n\nThe curve on each slider is "
    "the score at every stop, so you can see the best setting before you try it.",
)
_WHILE_PLAYING = (
    "The vectors start at random, and each step of training lowers the loss a little. The stops "
    "are closest together at the start, when most happens.",
    "Each stop adds a dimension, the strongest pattern of the PPMI matrix that is still left out.",
)


@dataclass
class _Link:
    channel: Channel | None = None
    acknowledged: int = 0


def show_summary(board: Board, maps: Maps, glimpses: Mapping[int, Slot[Glimpse]]) -> None:
    scene = _scene(board, maps)
    seen = {index: slot.result for index, slot in glimpses.items() if slot.result}
    told = [
        messages.frame(board.subjects[index].spot, each, board.scores[index], scene)
        for index, each in seen.items()
    ]
    if board.contrast:
        told.append(messages.comparison(board.compared, board.contrast, board.picked))
    link = visit().kept(_Link)
    if link.channel is None:
        link.channel = Channel(visit().person, visit().tab)
        CHANNELS[link.channel.token] = link.channel
    # Until the panels' own maps are there, the direction of all others is still open.
    if len(seen) == len(board.scores) > 0:
        link.channel.publish(scene)

    is_all = visit().view.map_mode == "all"
    data = {
        "token": link.channel.token,
        "edition": scene.edition,
        "acknowledged": link.acknowledged,
        "panels": [_panel(board, state) for state in board.states],
        "before": board.before and board.before.spot,
        "sliders": [_slider(name) for name in SLIDERS],
        "score": board.picked,
        "headlines": [_headline(name, board) for name in board.headlines],
        "aboutScores": _about_scores(board),
        "groups": None if scene.framing.adds_neighbors or is_all else _groups(maps),
        "atlas": _atlas(maps) if is_all else None,
        "rings": [(f"nearest {rank:,}", radius) for rank, radius in RINGS.items()],
        "standIn": _stand_in(board),
        "isPresenting": presenting.is_on(),
        "messages": told,
    }
    # In a list, since Streamlit would import pandas to see whether anything else is a table.
    _component()(key="summary", data=[data], on_actions_change=attempt(_apply_actions))


def show_panel(state: PanelState) -> None:
    _component()(key=f"live-{state.letter}", data=[state.letter])


def show_legend() -> None:
    _component()(key="legend", data=["legend"])


def _apply_actions() -> None:
    link, sent = visit().kept(_Link), st.session_state["summary"].get("actions")
    for action in sent if isinstance(sent, list) else ():
        match action:
            case {"serial": int(serial)} if serial > link.acknowledged:
                link.acknowledged = serial
                _apply(action)


def _apply(action: object) -> None:
    panels = {letter: index for index, letter in enumerate(LETTERS[: len(visit().view.panels)])}
    match action:
        case {"slide": [str(letter), str(name), value]} if letter in panels and name in SLIDERS:
            if value != visit().view.panels[panels[letter]].settings.value(name):
                actions.set_setting(panels[letter], name, value)
        case {"follow": str(word)}:
            visit().change(word=word[:LONGEST_WORD])
        case {"score": str(name)}:
            visit().change(score=name[:LONGEST_WORD])
        case {"play": [str(letter), bool(is_on)]} if letter in panels:
            others = set(visit().view.play) & set(LETTERS.lower()) - {letter.lower()}
            visit().change(play="".join(sorted([*others, letter.lower() * is_on])))
        case {"select": [str(key), list(places)]}:
            maps = visit().kept(Maps)
            if (atlas := maps.framing and maps.framing.atlas) and atlas.key == key:
                chosen = {place for place in places if isinstance(place, int)}
                maps.selected = tuple(w for place, w in enumerate(atlas.words) if place in chosen)


def _scene(board: Board, maps: Maps) -> Scene:
    states = board.states
    return Scene(
        board.subjects,
        board.before,
        maps.framing or Framing("", (), ""),
        maps.reference,
        maps.edition,
        board.picked,
        next(iter(presenting.sliders_at_issue()), None),
        tuple(each.trained.model if each.is_current and each.trained else None for each in states),
        visit().view.coloring,
        tuple(each.index for each in states if _is_playing(each)),
    )


def _why_no_play(state: PanelState) -> str:
    if state.panel.is_read_only:
        return "These vectors were trained before, so there is nothing to watch."
    if not has_course(state.panel.settings):
        return f"{METHOD_NAMES[state.panel.settings.method]} is computed in one step."
    return ""


def _is_playing(state: PanelState) -> bool:
    return state.letter.lower() in visit().view.play and not _why_no_play(state)


def _atlas(maps: Maps) -> dict[str, Any]:
    atlas, coloring = maps.framing and maps.framing.atlas, visit().view.coloring
    return {
        "key": atlas.key if atlas else "",
        "source": visit().view.panels[0].source,
        "coloring": coloring,
        "colors": ATLAS_COLORS[coloring],
        "selected": len(maps.selected),
    }


def _panel(board: Board, state: PanelState) -> dict[str, Any]:
    panel = state.panel
    shown = list(filter(presenting.shows, on_panel(panel.settings)))
    tracks = [
        {
            "stops": stops(panel.settings, name),
            "whyIgnored": why_ignored(panel.settings, name),
            "isShown": name in shown,
        }
        for name in (() if panel.is_read_only else SLIDERS)
    ]
    trained_with = "" if panel.is_read_only else f": {describe(panel.settings)}"
    return {
        "letter": state.letter,
        "color": PANEL_COLORS[state.index],
        "spot": board.subjects[state.index].spot,
        "description": title_of(panel.source) + trained_with,
        "tracks": tracks,
        "whyNoPlay": _why_no_play(state),
        "isPlaying": _is_playing(state),
        "isBlank": state.trained is None,
        "meanwhile": "" if state.slot.error else "".join(_MEANWHILE[state.index :][:1]),
    }


def _slider(name: str) -> dict[str, Any]:
    spec = SPECS[name]
    return {
        "name": name,
        "title": spec.title,
        "shortTitle": f"{spec.label.split()[0]} {spec.symbol}".strip(),
        "prefix": setting_in_words(name, 1).removesuffix("1"),
        "help": spec.help,
    }


def _headline(name: str, board: Board) -> dict[str, str]:
    title = board.titles[name]
    plain = plain_title(name, title)
    if name == TWINS.name:
        source = "favour PPMI, p = 1" if board.headlines[1:] else "need no test set"
        return {"name": name, "title": title, "source": source}
    if plain == title:
        return {"name": name, "title": title.removesuffix(" 3CosAdd"), "source": ""}
    return {"name": name, "title": plain.capitalize(), "source": re.split("[ -]", title)[0]}


def _about_scores(board: Board) -> str:
    """What is said in the room that missing scores leave."""
    if board.headlines:
        return WHAT_IT_FAVOURS if board.headlines == [TWINS.name] else ""
    is_saved = all(state.panel.is_read_only for state in board.states)
    twins = "twins need the corpus" if is_saved else "the text is too short for twins"
    return f"No test set covers this vocabulary, and {twins}. You can add a set on the Data page."


def _groups(maps: Maps) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "color": GROUP_COLORS[number % len(GROUP_COLORS)],
            "shape": GROUP_SYMBOLS[number % len(GROUP_SYMBOLS)],
            "words": words,
        }
        for number, (name, words) in enumerate(maps.words.groups.items())
    ]


def _stand_in(board: Board) -> str:
    if failed := [state.letter for state in board.states if state.slot.error]:
        return f"There is no comparison while panel {failed[0]} has no result. The panel says why."
    if not all(state.is_current for state in board.states):
        return "The comparison follows when every panel is up to date."
    if board.has_twins and not board.is_complete:
        return "The scores follow: twins take a second training."
    if len(board.compared) == 1 and _is_playing(board.states[0]):
        return _WHILE_PLAYING["spectrum" in METHODS[board.states[0].panel.settings.method].reads]
    if len(board.compared) == 1 and board.states[0].panel.is_read_only:
        return "Add a panel to compare these vectors with others."
    return "Drag a slider to see what it does, or add a panel." if len(board.compared) == 1 else ""


@cache
def _component() -> Any:
    style = Path(__file__).with_name("live.css").read_text("utf-8")
    return st.components.v2.component("embedlab_compare", js=_LOADER, css=style)
