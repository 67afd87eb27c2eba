"""From a claim's scored models to its differences and its verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.evaluation.differences import Difference, corrected, from_resamples, shared_items
from engine.evaluation.intervals import bootstrap, statistic
from engine.evaluation.scores import FEWEST_ITEMS, Score, score_titles
from engine.experiments.claim import Claim, Comparison, Kind, Side, identity
from engine.experiments.grid import Point, distinct
from engine.experiments.verdicts import Tally, Verdict


@dataclass(frozen=True)
class Measured:
    """One comparison as it came out. Figures are on the scores' scale, so 0.01 is a point."""

    label: str
    scope: str
    """The test set's title, or which of them were averaged."""
    favoured: float
    other: float
    difference: Difference
    """`favoured` minus `other`. Its `beyond_chance` is about the distance from the claim's bar."""
    outcome: str
    """"won", "lost" or "within chance"."""

    @property
    def shown(self) -> str:
        each = self.difference
        return f"{100 * each.value:+z.1f} ({100 * each.low:+z.1f} to {100 * each.high:+z.1f})"


@dataclass(frozen=True)
class Finding:
    name: str
    claim: Claim
    verdict: Verdict
    summary: str
    """What this corpus shows, or why the claim cannot be judged."""
    comparisons: Sequence[Measured] = ()
    deciding: Sequence[Measured] = ()
    """The comparison that the verdict turns on, or two if the claim is that each side wins one."""
    left_out: Sequence[str] = ()
    """The titles of the test sets on which its models share too few items."""


@dataclass(frozen=True)
class _Resampled:
    """One test set: for each model, its score and then its score on each resample."""

    title: str
    is_analogy: bool
    items: int
    rows: Mapping[object, np.ndarray]

    def of(self, side: Side) -> np.ndarray:
        return side.combine(np.array([self.rows[identity(each)] for each in side.configurations]))


def judge(name: str, claim: Claim, points: Iterable[Point]) -> Finding:
    """`points` must include one for each of the claim's configurations."""
    available = {identity(point.choices): point for point in points}
    models = {key: available[key] for key in map(identity, claim.configurations)}

    def not_judged(reason: str) -> Finding:
        return Finding(name, claim, Verdict.NOT_JUDGED, reason)

    if failed := next((point for point in models.values() if point.error), None):
        return not_judged(f"The model with {failed.label} failed. {failed.error}")
    if len(distinct(models.values())) == 1:
        return not_judged("With these base settings both sides are the same model.")

    usable, left_out = _resample(models, {each.kind for each in claim.comparisons})
    parts: list[tuple[Comparison, Sequence[_Resampled]]] = []
    for comparison in claim.comparisons:
        sets = [each for each in usable if _counts(comparison.kind, each.is_analogy)]
        if not sets:
            return not_judged(
                f"No {comparison.kind} set has {FEWEST_ITEMS} items that all its models can "
                "score. Use more text, a lower min_count, or test sets that suit this corpus."
            )
        groups = [[each] for each in sets] if comparison.each_set else [sets]
        parts += [(comparison, group) for group in groups]

    measured = _measure(parts, claim.bar)
    tally = Tally.of([each.difference for each in measured], claim.bar)
    verdict = claim.rule.verdict(tally)
    if verdict is Verdict.NOT_JUDGED:
        return not_judged(f"It takes {claim.rule.fewest} test sets that its models can score.")
    deciding = _deciding(measured, claim, verdict)
    figures = "; ".join(f"{each.scope}: {each.shown} points" for each in deciding)
    summary = f"{deciding[0].label}, {figures}."
    if tally.count > 1:
        summary = f"{tally.won} of {tally.count} comparisons won, {tally.lost} lost; {summary}"
    summary = summary[0].upper() + summary[1:]
    return Finding(name, claim, verdict, summary, measured, deciding, left_out)


def _counts(kind: Kind, is_analogy: bool) -> bool:
    return kind == "test" or is_analogy == (kind == "analogy")


def _resample(
    models: Mapping[frozenset[tuple[str, object]], Point], kinds: set[Kind]
) -> tuple[list[_Resampled], list[str]]:
    usable, left_out = [], []
    for name, first in next(iter(models.values())).scores.items():
        is_last_rule = name == list(score_titles(first.test_set))[-1]  # 3CosMul, for analogies.
        if not is_last_rule or not any(_counts(kind, first.is_analogy) for kind in kinds):
            continue
        scores = {key: point.scores[name] for key, point in models.items()}
        chosen, title = shared_items(list(scores.values())), first.test_set.title
        if chosen.sum() >= FEWEST_ITEMS:
            rows: dict[object, np.ndarray] = {k: _row(s, chosen) for k, s in scores.items()}
            if not any(np.isnan(row[0]) for row in rows.values()):
                usable.append(_Resampled(title, first.is_analogy, int(chosen.sum()), rows))
                continue
        left_out.append(title)
    return usable, left_out


def _row(score: Score, chosen: np.ndarray) -> np.ndarray:
    arguments = score.test_set, score.items, chosen
    return np.append(statistic(*arguments), bootstrap(*arguments))


def _measure(
    parts: Sequence[tuple[Comparison, Sequence[_Resampled]]], bar: float
) -> list[Measured]:
    sides, leads = [], {}
    for number, (comparison, sets) in enumerate(parts):
        favoured = np.mean([each.of(comparison.favoured) for each in sets], axis=0)
        other = np.mean([each.of(comparison.other) for each in sets], axis=0)
        lead, items = favoured - other - bar, sum(each.items for each in sets)
        leads[str(number)] = from_resamples(float(lead[0]), lead[1:], items)
        sides.append((float(favoured[0]), float(other[0])))

    measured = []
    for (comparison, sets), side, over in zip(parts, sides, corrected(leads).values(), strict=True):
        scope = sets[0].title if len(sets) == 1 else f"mean of {len(sets)} {comparison.kind} sets"
        difference = replace(over, value=over.value + bar, low=over.low + bar, high=over.high + bar)
        outcome = ("won" if over.value > 0 else "lost") if over.beyond_chance else "within chance"
        measured.append(Measured(comparison.label, scope, *side, difference, outcome))
    return measured


def _deciding(measured: Sequence[Measured], claim: Claim, verdict: Verdict) -> list[Measured]:
    def strength(each: Measured) -> tuple[int, float]:
        return ("lost", "within chance", "won").index(each.outcome), each.difference.value

    ranked = sorted(measured, key=strength)
    if claim.rule.turns_on == "both":
        return [ranked[-1], ranked[0]]
    wants_best = claim.rule.turns_on == "strongest" and verdict is not Verdict.REVERSED
    return [ranked[-1] if wants_best else ranked[0]]
