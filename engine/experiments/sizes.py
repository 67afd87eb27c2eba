"""Size curves: scores and margins against the amount of text, doubling up to the whole corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.evaluation.differences import Difference, from_runs
from engine.evaluation.scores import FEWEST_ITEMS
from engine.experiments.claim import KINDS, Claim, Kind
from engine.experiments.claims import CLAIMS, PAPER_TOKENS
from engine.experiments.judging import Finding, judge, paper_margin
from engine.experiments.outcomes import TOO_FEW, Outcomes, scope_of
from engine.experiments.paper_figures import TEST_SETS, WITH_WORD2VEC_SETTINGS, mean_on
from engine.experiments.presets import Choices
from engine.experiments.study import Part, Setup, Study
from engine.experiments.trial import claims_called
from engine.settings import METHOD_NAMES

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
"""Below an eighth, a corpus of classroom size covers hardly any test item."""

COLUMNS = ("curve", "scope", "source", "tokens", "value", "low", "high", "items", "verdict")


@dataclass(frozen=True)
class MarginCurve:
    """The claim as it would be judged with each amount of text, on the items covered there."""

    name: str
    findings: dict[int, Finding]
    """By the number of tokens."""

    @property
    def paper(self) -> float:
        return paper_margin(self.name)


@dataclass(frozen=True)
class ScoreCurve:
    method: str
    kind: Kind
    scope: str
    scores: dict[int, Difference]
    """By the number of tokens. Each is the mean over the test sets, with its interval."""
    paper: float | None
    """With word2vec's settings, from the paper's Table 3."""


@dataclass(frozen=True)
class ScoreCurves:
    """Each method at the base settings, on the items that all cover at every size."""

    curves: Sequence[ScoreCurve]
    notes: Sequence[str]


Curve = MarginCurve | ScoreCurves


def size_study(setup: Setup, names: Iterable[str] = tuple(CLAIMS)) -> Study[Curve]:
    """The methods' curves, and those of the claims called `names`."""
    methods = [_on({"method": each}, share, setup) for share in SHARES for each in METHOD_NAMES]
    parts: list[Part[Curve]] = [Part(methods, partial(_score_curves, setup))]
    for name in claims_called(names):
        parts.append(Part(needs_of(name, setup), partial(margin_curve, name, setup)))
    return Study(setup, parts)


def at_share(claim: Claim, share: float, setup: Setup) -> Claim:
    return claim if share == 1 else claim.varied(lambda choices: _on(choices, share, setup))


def needs_of(name: str, setup: Setup) -> list[Choices]:
    return [
        each for share in SHARES for each in at_share(CLAIMS[name], share, setup).configurations
    ]


def margin_curve(name: str, setup: Setup, outcomes: Outcomes) -> MarginCurve:
    claims = {_tokens(setup, share): at_share(CLAIMS[name], share, setup) for share in SHARES}
    return MarginCurve(name, {size: judge(name, each, outcomes) for size, each in claims.items()})


def tidy_rows(curves: Iterable[Curve]) -> list[list[object]]:
    """A row of `COLUMNS` for each point, on the scores' own scale."""
    rows: list[list[object]] = []

    def add(label: list[str], size: int, found: Difference | None, verdict: str = "") -> None:
        figures = [found.value, found.low, found.high, found.items] if found else [None] * 4
        rows.append([*label, "here", size, *figures, verdict])

    def add_paper(label: list[str], value: float | None) -> None:
        if value is not None:
            rows.append([*label, "paper", PAPER_TOKENS, round(value, 5), None, None, None, ""])

    for curve in curves:
        if isinstance(curve, MarginCurve):
            label = [CLAIMS[curve.name].statement, "margin"]
            for size, finding in curve.findings.items():
                add(label, size, finding.margin, str(finding.verdict))
            add_paper(label, curve.paper)
            continue
        for each in curve.curves:
            label = [METHOD_NAMES[each.method], each.scope]
            for size, score in each.scores.items():
                add(label, size, score)
            add_paper(label, each.paper)
    return rows


def _on(choices: Choices, share: float, setup: Setup) -> Choices:
    own = choices.get("corpus_share", setup.base.corpus_share)
    return choices if share == 1 else {**choices, "corpus_share": own * share}


def _tokens(setup: Setup, share: float) -> int:
    return round(len(setup.corpus.tokens) * setup.base.corpus_share * share)


def _score_curves(setup: Setup, outcomes: Outcomes) -> ScoreCurves:
    models = {
        (m, share): _on({"method": m}, share, setup) for m in METHOD_NAMES for share in SHARES
    }
    failures = {key: why for key, each in models.items() if (why := outcomes.failure(each))}
    models = {key: each for key, each in models.items() if key not in failures}
    usable, left_out = outcomes.shared(list(models.values())) if models else ([], [])
    notes = [*failures.values(), *outcomes.notes(*models.values())]
    if not usable:
        notes.insert(0, TOO_FEW.format("test", FEWEST_ITEMS))
    elif left_out:
        notes.append(f"Left out for lack of coverage: {', '.join(left_out)}.")

    curves = []
    for kind in KINDS:
        if not (sets := [each for each in usable if each.is_of(kind)]):
            continue
        names, items = [each.test_set.name for each in sets], sum(each.items for each in sets)
        for method in METHOD_NAMES:
            scores = {
                _tokens(setup, share): from_runs(
                    np.mean([outcomes.rows(choices, each) for each in sets], axis=0), items
                )
                for (own, share), choices in models.items()
                if own == method
            }
            row = WITH_WORD2VEC_SETTINGS.get(method)
            paper = (
                None if row is None or set(names) - set(TEST_SETS) else mean_on(row, kind, names)
            )
            curves.append(ScoreCurve(method, kind, scope_of(sets, kind), scores, paper))
    return ScoreCurves(curves, notes)
