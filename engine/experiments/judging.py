"""From a claim's scored models to its differences and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import Error
from engine.evaluation.differences import Difference, corrected, from_runs
from engine.evaluation.scores import FEWEST_ITEMS
from engine.experiments.claim import Claim, Comparison, Side
from engine.experiments.claims import CLAIMS
from engine.experiments.grid import distinct
from engine.experiments.outcomes import TOO_FEW, Outcomes, Shared, scope_of
from engine.experiments.paper_figures import IN_THE_PAPER, TEST_SETS, mean_on
from engine.experiments.verdicts import Tally, Verdict


@dataclass(frozen=True)
class Measured:
    """One comparison as it came out. Figures are on the scores' scale, so 0.01 is a point."""

    comparison: Comparison
    scope: str
    """The test set's title, or which of them were averaged."""
    favoured: float
    other: float
    difference: Difference
    """`favoured` minus `other`. Its `beyond_chance` is about the distance from the claim's bar."""
    outcome: str
    """"won", "lost" or "within chance"."""
    paper: float | None
    """The same difference in the paper's tables."""

    @property
    def label(self) -> str:
        return self.comparison.label

    @property
    def shown(self) -> str:
        return self.difference.in_points


@dataclass(frozen=True)
class Finding:
    name: str
    claim: Claim
    verdict: Verdict
    problem: str = ""
    """Why the claim cannot be judged."""
    comparisons: Sequence[Measured] = ()
    deciding: Sequence[Measured] = ()
    """The comparison that the verdict turns on, or two if the claim is that each side wins one."""
    margin: Difference | None = None
    """One figure for the whole claim, which is above 0 where the scores go the claim's way."""
    left_out: Sequence[str] = ()
    """The titles of the test sets on which its models share too few items."""
    notes: Sequence[str] = ()
    seeds: int = 1


@dataclass(frozen=True, eq=False)
class Contest:
    """A comparison on one test set, or on the mean of several. Rows are as `resampled_runs`."""

    comparison: Comparison
    sets: Sequence[Shared]
    favoured: np.ndarray
    other: np.ndarray

    @property
    def items(self) -> int:
        return sum(each.items for each in self.sets)


def judge(name: str, claim: Claim, outcomes: Outcomes) -> Finding:
    """`claim` is the one called `name`, or a variation of it."""
    models = claim.configurations
    notes, seeds = outcomes.notes(*models), len(outcomes.points(models[0]))
    try:
        usable, left_out = common_ground([claim], outcomes)
        if len(distinct(outcomes.points(choices)[0] for choices in models)) == 1:
            raise Error("With these base settings both sides are the same model.")
        held = contests(claim, outcomes, usable)
    except Error as error:
        return Finding(name, claim, Verdict.NOT_JUDGED, str(error), notes=notes, seeds=seeds)

    measured = _measure(name, claim, held)
    verdict = claim.rule.verdict(Tally.of([each.difference for each in measured], claim.bar))
    margin = from_runs(margin_rows(claim, held), sum(each.items for each in usable))
    deciding = _deciding(measured, claim, verdict)
    return Finding(name, claim, verdict, "", measured, deciding, margin, left_out, notes, seeds)


def common_ground(claims: Sequence[Claim], outcomes: Outcomes) -> tuple[list[Shared], list[str]]:
    """`Outcomes.shared` for all the models of `claims`."""
    models = [choices for claim in claims for choices in claim.configurations]
    if failure := outcomes.failure(*models):
        raise Error(failure)
    return outcomes.shared(models, (each.kind for claim in claims for each in claim.comparisons))


def contests(claim: Claim, outcomes: Outcomes, usable: Sequence[Shared]) -> list[Contest]:
    def mean(side: Side, sets: Sequence[Shared]) -> np.ndarray:
        rows = ([outcomes.rows(choices, each) for choices in side.configurations] for each in sets)
        return np.mean([side.combine(np.array(models)) for models in rows], axis=0)

    held = []
    for each in claim.comparisons:
        if not (sets := [shared for shared in usable if shared.is_of(each.kind)]):
            raise Error(TOO_FEW.format(each.kind, FEWEST_ITEMS))
        for group in [[one] for one in sets] if each.each_set else [sets]:
            held.append(Contest(each, group, mean(each.favoured, group), mean(each.other, group)))
    if len(held) < claim.rule.fewest:
        raise Error(f"It takes {claim.rule.fewest} test sets that its models can score.")
    return held


def margin_rows(claim: Claim, held: Sequence[Contest]) -> np.ndarray:
    leads = [each.favoured - each.other - claim.bar for each in held]
    index, sign = claim.rule.margin([lead[:, 0].mean() for lead in leads])
    return sign * leads[index]


def paper_margin(name: str) -> float:
    """The margin that the claim has in the paper's own tables."""
    claim, leads = CLAIMS[name], []
    for each, row in zip(claim.comparisons, IN_THE_PAPER[name].differences, strict=True):
        leads += list(row - claim.bar) if each.each_set else [mean_on(row, each.kind) - claim.bar]
    index, sign = claim.rule.margin(leads)
    return sign * float(leads[index])


def _measure(name: str, claim: Claim, held: Sequence[Contest]) -> list[Measured]:
    leads = {
        str(number): from_runs(each.favoured - each.other - claim.bar, each.items)
        for number, each in enumerate(held)
    }
    measured, bar = [], claim.bar
    for each, over in zip(held, corrected(leads).values(), strict=True):
        measured.append(
            Measured(
                each.comparison,
                scope_of(each.sets, each.comparison.kind),
                float(each.favoured[:, 0].mean()),
                float(each.other[:, 0].mean()),
                replace(over, value=over.value + bar, low=over.low + bar, high=over.high + bar),
                ("won" if over.value > 0 else "lost") if over.beyond_chance else "within chance",
                _in_the_paper(name, each) if claim is CLAIMS[name] else None,
            )
        )
    return measured


def _in_the_paper(name: str, contest: Contest) -> float | None:
    comparison, names = contest.comparison, [each.test_set.name for each in contest.sets]
    if comparison.each_set and names[0] not in TEST_SETS:
        return None
    row = IN_THE_PAPER[name].differences[CLAIMS[name].comparisons.index(comparison)]
    return mean_on(row, comparison.kind, names)


def _deciding(measured: Sequence[Measured], claim: Claim, verdict: Verdict) -> list[Measured]:
    def strength(each: Measured) -> tuple[int, float]:
        return ("lost", "within chance", "won").index(each.outcome), each.difference.value

    ranked = sorted(measured, key=strength)
    if claim.rule.turns_on == "both":
        return [ranked[-1], ranked[0]]
    wants_best = claim.rule.turns_on == "strongest" and verdict is not Verdict.REVERSED
    return [ranked[-1] if wants_best else ranked[0]]
