"""What the browser is told about the map of all words. Arrays travel in base 64."""

from base64 import b64encode

import numpy as np

from dashboard.server.live.messages import Message
from engine.analysis.atlas import Atlas, Layout, mean_move
from engine.analysis.colorings import Coloring, by_difference


def words(atlas: Atlas) -> Message:
    return {"kind": "atlas", "key": atlas.key, "words": atlas.words}


def layout(spot: object, role: str | int, laid: Layout) -> Message:
    """`role` is "own", "sketch" or "reseeded", or the place of a snapshot."""
    count = f"{len(laid.atlas.words):,} words"
    if laid.preserved is not None:
        caption = f"{count}. t-SNE keeps {laid.preserved:.0%} of the true top-ten neighbours."
    else:
        caption = f"{count}, by PCA{'; t-SNE follows' if role == 'sketch' else ''}."
    return {
        "kind": "layout",
        "atlas": laid.atlas.key,
        "key": laid.key,
        "spot": spot,
        "role": role,
        "points": _packed(laid.points / laid.reach, "<c8"),
        "caption": caption,
    }


def coloring(atlas: Atlas, name: str, found: Coloring, whose: str) -> Message:
    return {"kind": "coloring", "atlas": atlas.key, "name": name, **_classes(found, whose)}


def shift(first: Layout, second: Layout) -> Message:
    """How two layouts differ: in the words' places, and in their true neighbours."""
    move = mean_move(first, second)
    return {
        "kind": "shift",
        "atlas": first.atlas.key,
        "layouts": (first.key, second.key),
        "move": move,
        "text": f"{move:.1%}",
        **_classes(by_difference(first, second)),
    }


def _classes(found: Coloring, whose: str = "") -> Message:
    title = f"{found.title} in {whose}" if whose else found.title
    return {"title": title, "names": found.names, "classes": _packed(found.classes, "u1")}


def _packed(array: np.ndarray, kind: str) -> str:
    return b64encode(array.astype(kind).tobytes()).decode()
