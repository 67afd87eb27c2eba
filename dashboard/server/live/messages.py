"""What the browser is told about models, as JSON. `types.js` describes the same from its side.

Every number arrives with its text, so that the browser computes and rounds nothing.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from dashboard.server.live.scene import Scene, Spot, Subject
from dashboard.server.wording import for_page
from engine.analysis.contrast import Contrast
from engine.analysis.glimpse import LAYOUTS, Glimpse, turned
from engine.evaluation.differences import Difference
from engine.evaluation.scores import Score
from engine.evaluation.twins import WHAT_IT_FAVOURS, WHAT_IT_IS
from engine.training.snapshots import Course

_SIMILARITY = "how well the model ranks pairs of words as people do, from 0 (chance) to 1"
_ANALOGY = "the share of questions like “man is to king as woman is to what?” answered correctly"
_TWINS = f"{WHAT_IT_IS}. {WHAT_IT_FAVOURS.removesuffix('.')}"
_LOSS = "What training makes smaller: the mean for the pairs trained on since the stop before."
_LEFT_OUT = "The share of the PPMI matrix, measured in squares, that these dimensions cannot hold."
_FINAL_NEIGHBORS = "The share of the finished model's nearest neighbours that are there already."

Message = dict[str, Any]


def encoded(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"))


def with_edition(shared_frame: str, edition: int) -> str:
    """A class shares a frame's JSON, but each tab counts its own editions."""
    return f'{{"edition":{edition},{shared_frame[1:]}'


def frame(spot: Spot, seen: Glimpse, scores: Mapping[str, Score], scene: Scene) -> Message:
    return {
        "kind": "frame",
        "spot": spot,
        "edition": scene.edition,
        "word": scene.framing.word,
        "neighbors": [(word, seen.counts.get(word)) for word in seen.neighbors],
        "typicalCount": seen.typical_count,
        "problem": for_page(seen.problem),
        "points": [
            (word, round(float(x), 4), round(float(y), 4), seen.counts.get(word))
            for word, (x, y) in turned(seen, scene.reference).items()
        ],
        "hosts": [(word, *host) for word, host in seen.hosts.items()],
        "layout": seen.layout,
        "caption": _caption(seen, scene.framing.layout),
        "scores": [_score(name, score) for name, score in scores.items()],
    }


def comparison(compared: Sequence[Subject], found: Contrast, score: str) -> Message:
    """`score` is the one that the reader picked."""
    scores = compared[0].portrait.scores if compared[0].portrait else {}
    return {
        "kind": "comparison",
        "spots": [each.spot for each in compared],
        "score": score,
        "onScores": found.on_scores,
        "onFrequency": found.on_frequency,
        "onNeighbors": found.on_neighbors,
        "isOneText": found.is_one_text,
        "changes": [
            [_change(name, scores[name], change) for name, change in each.items()]
            for each in found.differences
        ],
    }


def reseeded(spot: Spot, share: float | None) -> Message:
    return {"kind": "reseeded", "spot": spot, "kept": "" if share is None else f"{share:.0%}"}


def failure(spot: Spot, reason: str) -> Message:
    return {"kind": "failure", "spot": spot, "reason": for_page(reason)}


def trouble(spot: Spot, part: str, reason: str) -> Message:
    """Why a panel's "map" or "play" is not there yet. No `reason` takes an earlier one back."""
    return {"kind": "trouble", "spot": spot, "part": part, "reason": for_page(reason)}


def course(spot: Spot, way: Course, vocabulary: int) -> Message:
    few = f"Only the {way.words:,} most frequent words are watched, to save memory."
    figure = partial(np.format_float_positional, precision=3, fractional=False, trim="-")
    return {
        "kind": "course",
        "spot": spot,
        "unit": "Epoch" if way.is_training else "Dimensions",
        "stops": [figure(stop) if way.is_training else str(stop) for stop in way.stops],
        "lossTitle": "Loss" if way.is_training else "Left out",
        "aboutLoss": _LOSS if way.is_training else _LEFT_OUT,
        "note": few if way.words < vocabulary else "",
    }


def still(
    spot: Spot, place: int, loss: float | None, seen: Glimpse, score: Score | float, scene: Scene
) -> Message:
    """One stop of Play. A bare `score` is the share of the finished model's neighbours."""
    drawn = replace(scene, framing=replace(scene.framing, layout=seen.layout))
    return {
        "kind": "still",
        "place": place,
        "frame": frame(spot, seen, {}, drawn),
        "loss": None if loss is None else _figure(loss, f"{loss:#.3g}", ""),
        "asked": scene.score,
        "isScored": isinstance(score, Score),
        "score": _score(scene.score, score)
        if isinstance(score, Score)
        else _figure(score, f"{score:.0%}", _FINAL_NEIGHBORS),
    }


def _figure(value: float, text: str, details: str) -> Message:
    return {"name": "", "text": text, "details": details, "interval": (value,) * 3}


def _caption(seen: Glimpse, asked: str) -> str:
    if not seen.layout:
        return ""
    if seen.layout == "rings":
        return "Further out: ranks lower. Larger: commoner."
    name = LAYOUTS[seen.layout]
    if asked not in (seen.layout, "rings"):
        return f"{name}, since {LAYOUTS[asked]} needs five different words."
    if seen.preserved is None:
        return f"{name}. These are too few words to measure how true it is."
    return f"{name} keeps {seen.preserved:.0%} of the true top-five neighbours among these words."


def _score(name: str, score: Score) -> Message:
    meaning = _TWINS if score.is_twins else _ANALOGY if score.is_analogy else _SIMILARITY
    details = (
        for_page(score.note)
        if score.note
        else (
            f"{score.title}: {meaning}. "
            f"Its 95% interval is {score.show(score.low)} to {score.show(score.high)}, "
            f"on {score.covered:,} of {score.total:,} items."
        )
    )
    return {
        "name": name,
        "text": score.show(),
        "details": details,
        "interval": None if score.value is None else (score.low, score.value, score.high),
    }


def _change(name: str, score: Score, change: Difference) -> Message:
    text = score.show(change.value, signed=True).removesuffix("%")
    return {"name": name, "text": text, "isReal": change.beyond_chance}
