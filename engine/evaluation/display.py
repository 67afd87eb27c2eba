"""Scores as a notebook shows them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from engine.runtime.notebook import card

if TYPE_CHECKING:
    from engine.evaluation.scores import Score


class Scores(dict[str, "Score"]):
    """A plain dict to programs, and a table in a notebook."""

    def _repr_html_(self) -> str | None:
        # A user may have put other things in it.
        if not self or not all(hasattr(score, "shortfall") for score in self.values()):
            return None
        return scores_html("Scores", self, "Key")


def score_html(score: "Score") -> str:
    return scores_html(score.title, {"All": score, **score.sections}, "Items")


def scores_html(title: str, scores: Mapping[str, "Score"], heading: str) -> str:
    def row(key: str, score: "Score") -> list[str]:
        has_value = score.value is not None
        return [
            str(key),
            *([score.title] if heading == "Key" else []),
            score.show(),
            f"{score.show(score.low)} to {score.show(score.high)}" if has_value else "",
            f"{score.covered:,} of {score.total:,}",
        ]

    said: dict[str, list[str]] = {}
    for key, score in scores.items():
        reason = score.remark or (score.value is None and score.shortfall)
        if reason and not score.is_section:
            said.setdefault(reason, []).append(str(key))
    header = [heading, *["Test set"] * (heading == "Key"), "Score", "95% interval", "Covered"]
    return card(
        title,
        [row(key, score) for key, score in scores.items()],
        header=header,
        numbers=range(len(header) - 3, len(header)),
        notes=[f"{', '.join(keys)}: {reason}." for reason, keys in said.items()],
    )
