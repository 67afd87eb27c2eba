"""Where each method stands against word2vec, at each step of the argument."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.evaluation.differences import Difference, corrected, from_runs
from engine.evaluation.intervals import statistic
from engine.evaluation.scores import FEWEST_ITEMS
from engine.experiments.argument import COUNTING, STEPS, TUNED, models_at, step_before
from engine.experiments.claim import KINDS, Kind
from engine.experiments.outcomes import TOO_FEW, Outcomes, Shared, scope_of
from engine.experiments.presets import Choices
from engine.experiments.study import Part, Setup, Study
from engine.experiments.tuning import folds
from engine.settings import Settings

Rows = dict[str, dict[Shared, np.ndarray]]
"""By method and test set, as `resampled_runs`."""


@dataclass(frozen=True)
class Table:
    """The methods on the mean of some test sets."""

    scope: str
    scores: Mapping[str, float]
    gaps: Mapping[str, Difference]
    """Each counting method minus word2vec."""
    gains: Mapping[str, Difference]
    """Each method minus itself a step earlier, on the same items."""


@dataclass(frozen=True)
class Standing:
    step: str
    tables: Mapping[Kind, Table]
    settings: Mapping[str, Settings]
    """By method. Once tuned, those that do best over all the items."""
    notes: Sequence[str]
    seeds: int


def argument(setup: Setup, steps: Iterable[str] = tuple(STEPS)) -> Study[Standing]:
    def needs(step: str) -> list[Choices]:
        both = [name for name in (step_before(step), step) if name]
        return [c for name in both for own in models_at(name, setup.base).values() for c in own]

    return Study(setup, (Part(needs(step), partial(standing, step, setup)) for step in steps))


def standing(step: str, setup: Setup, outcomes: Outcomes) -> Standing:
    def trained(name: str) -> dict[str, list[Choices]]:
        models = models_at(name, setup.base).items()
        kept = {method: [c for c in own if not outcomes.failure(c)] for method, own in models}
        return {method: own for method, own in kept.items() if own}

    planned = [each for own in models_at(step, setup.base).values() for each in own]
    notes = [why for each in planned if (why := outcomes.failure(each))]
    notes += outcomes.notes(*planned)
    now, before = trained(step), trained(step_before(step) or step)
    compared = [each for models in (now, before) for own in models.values() for each in own]
    usable, left_out = outcomes.shared(compared) if "sgns" in now else ([], [])
    if not usable:
        return Standing(step, {}, {}, notes or [TOO_FEW.format("test", FEWEST_ITEMS)], setup.seeds)

    best = {method: _winner(own, usable, outcomes) for method, own in now.items()}
    halves = {each: _halves(each) for each in usable if step == TUNED}
    left_out += [each.test_set.title for each in halves if not halves[each]]
    usable = [each for each in usable if halves.get(each, True)]

    def score(models: Sequence[Choices], shared: Shared) -> np.ndarray:
        if step == TUNED:
            return _cross_validated(models, halves[shared], outcomes)
        return outcomes.rows(models[0], shared)

    rows, earlier = (
        {m: {each: score(own, each) for each in usable} for m, own in models.items()}
        for models in (now, before)
    )
    if left_out:
        notes.append(f"Left out for lack of coverage: {', '.join(left_out)}.")
    tables = {
        kind: _table(rows, earlier if step_before(step) else {}, sets, kind)
        for kind in KINDS
        if (sets := [each for each in usable if each.is_of(kind)])
    }
    settings = {method: dataclasses.replace(setup.base, **own) for method, own in best.items()}
    return Standing(step, tables, settings, notes, setup.seeds)


def _table(now: Rows, earlier: Rows, sets: Sequence[Shared], kind: Kind) -> Table:
    def means(rows: Rows) -> dict[str, np.ndarray]:
        return {m: np.mean([own[each] for each in sets], axis=0) for m, own in rows.items()}

    mean, before, items = means(now), means(earlier), sum(each.items for each in sets)
    return Table(
        scope_of(sets, kind),
        {method: float(rows[:, 0].mean()) for method, rows in mean.items()},
        corrected({m: from_runs(mean[m] - mean["sgns"], items) for m in COUNTING if m in mean}),
        corrected(
            {
                method: from_runs(rows - before[method], items)
                for method, rows in mean.items()
                if method in before and not np.array_equal(rows, before[method], equal_nan=True)
            }
        ),
    )


def _halves(shared: Shared) -> list[Shared]:
    """None, if one would be too small."""
    halves = [Shared(shared.test_set, half) for half in folds(shared.test_set, shared.chosen)]
    return halves if min(half.items for half in halves) >= FEWEST_ITEMS // 2 else []


def _cross_validated(
    models: Sequence[Choices], halves: Sequence[Shared], outcomes: Outcomes
) -> np.ndarray:
    first, second = halves
    scored = [
        outcomes.rows(_winner(models, [chooser], outcomes), judge)
        for chooser, judge in ((first, second), (second, first))
    ]
    return np.nan_to_num(scored).mean(axis=0)  # A ranking of nothing but ties counts as 0.


def _winner(models: Sequence[Choices], sets: Sequence[Shared], outcomes: Outcomes) -> Choices:
    """Seeds are averaged, never picked."""

    def mean(choices: Choices) -> float:
        runs = [(run, each.chosen) for each in sets for run in outcomes.scores(choices, each)]
        values = [statistic(run.test_set, run.items, chosen) for run, chosen in runs]
        return float(np.nan_to_num(values).mean())

    return max(models, key=mean) if len(models) > 1 else models[0]
