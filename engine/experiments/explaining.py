"""Why a claim comes out differently here: change one suspected cause, and judge it again.

The suspects were chosen after seeing where small corpora depart from the paper. So an outcome here
never alters a claim's verdict.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from engine.errors import Error
from engine.evaluation.differences import Difference, corrected, from_runs
from engine.experiments.claim import Claim, Kind
from engine.experiments.claims import CLAIMS, settings_against_method
from engine.experiments.judging import (
    Finding,
    common_ground,
    contests,
    judge,
    margin_rows,
    paper_margin,
)
from engine.experiments.outcomes import Outcomes
from engine.experiments.presets import Choices
from engine.experiments.sizes import SHARES, MarginCurve, at_share, margin_curve, needs_of
from engine.experiments.study import DOCUMENT_LENGTH, Part, Setup, Study
from engine.experiments.trial import claims_called
from engine.experiments.verdicts import Verdict
from engine.text.corpus import Corpus


class Explained(StrEnum):
    FULLY = "explained"
    PARTLY = "partly explained"
    NOT = "not explained"


@dataclass(frozen=True)
class Suspect:
    label: str
    reason: str
    vary: Callable[[Claim], Claim]
    document_length: float = math.inf

    def is_control(self, corpus: Corpus) -> bool:
        """Shorter documents make all windows alike, whatever the cause, so they explain nothing."""
        return self.document_length < len(corpus.tokens) / corpus.document_count


def _giving(method: str | None, choices: Choices) -> Callable[[Claim], Claim]:
    """To the models of one method, or to all."""

    def change(own: Choices) -> Choices:
        return {**own, **choices} if method in (None, own["method"]) else own

    return lambda claim: claim.varied(change)


def _without_glove(kind: Kind) -> Callable[[Claim], Claim]:
    comparison = replace(settings_against_method("ppmi", "svd", "sgns"), kind=kind)
    return lambda claim: replace(claim, comparisons=(comparison,))


_WEAK_GLOVE = "Plain GloVe learns nothing from pairs that it never saw, which here is most pairs."
_UNSEEN = Suspect("Unseen pairs for GloVe", _WEAK_GLOVE, _giving("glove", {"unseen": 5}))
_LONGER = Suspect(
    "20 epochs for SGNS",
    "A small text gives SGNS few updates, while counting uses all of it at once.",
    _giving("sgns", {"epochs": 20}),
)
_BY_LENGTH = tuple(
    Suspect(
        f"Documents of about {length} tokens",
        "No window crosses a document's end, so in short ones a wide window adds little noise. "
        "Only longer documents can explain anything: shorter ones make all windows alike.",
        _giving(None, {DOCUMENT_LENGTH: length}),
        length,
    )
    for length in (8, 32, 512)
)

SUSPECTS: dict[str, Sequence[Suspect]] = {
    "settings": (
        Suspect("Without GloVe", _WEAK_GLOVE, _without_glove("test")),
        Suspect("Without GloVe or analogies", _WEAK_GLOVE, _without_glove("similarity")),
        _UNSEEN,
    ),
    "no-winner": (_LONGER,),
    "specialists": (_LONGER,),
    "sgns-glove": (_UNSEEN,),
    "window": _BY_LENGTH,
    "smoothing": (
        Suspect(
            "Without subsampling",
            "Subsampling already evens out the contexts, which may leave smoothing nothing to do.",
            _giving(None, {"subsample": 0}),
        ),
    ),
    "baseline": (_LONGER,),
}
"""Besides these, the corpus's size is a suspect for every claim."""

MORE_TEXT = "From an eighth of the text to all"
_SMALL_TEXT = "The paper had far more text."


@dataclass(frozen=True)
class Attempt:
    label: str
    reason: str
    finding: Finding | None
    """The claim with the suspect changed. For the size, the curve has the findings."""
    shift: Difference | None
    """What the change does to the margin: paired, on the items that both versions cover."""
    explains: Explained


@dataclass(frozen=True)
class Explanation:
    finding: Finding
    attempts: Sequence[Attempt]
    curve: MarginCurve

    @property
    def name(self) -> str:
        return self.finding.name

    @property
    def explained(self) -> Explained:
        return min((each.explains for each in self.attempts), key=list(Explained).index)


def inquiry(setup: Setup, names: Iterable[str]) -> Study[Explanation]:
    parts = []
    for name, claim in claims_called(names).items():
        varied = [each for s in SUSPECTS.get(name, ()) for each in s.vary(claim).configurations]
        parts.append(Part([*needs_of(name, setup), *varied], partial(explain, name, setup)))
    return Study(setup, parts)


def explain(name: str, setup: Setup, outcomes: Outcomes) -> Explanation:
    claim, suspects = CLAIMS[name], SUSPECTS.get(name, ())
    finding = judge(name, claim, outcomes)
    changes = {each.label: (claim, each.vary(claim)) for each in suspects}
    changes[MORE_TEXT] = at_share(claim, SHARES[0], setup), claim
    shifts = {label: _shift(*change, outcomes) for label, change in changes.items()}
    shifts |= corrected({label: shift for label, shift in shifts.items() if shift})

    controls = {each.label for each in suspects if each.is_control(setup.corpus)}

    def attempt(label: str, reason: str, after: Finding | None) -> Attempt:
        explains = Explained.NOT if label in controls else _outcome(finding, after, shifts[label])
        return Attempt(label, reason, after, shifts[label], explains)

    attempts = [
        attempt(each.label, each.reason, judge(name, each.vary(claim), outcomes))
        for each in suspects
    ]
    attempts.append(attempt(MORE_TEXT, _SMALL_TEXT, None))
    return Explanation(finding, attempts, margin_curve(name, setup, outcomes))


def _shift(before: Claim, after: Claim, outcomes: Outcomes) -> Difference | None:
    try:
        usable, _ = common_ground([before, after], outcomes)
        first, second = (margin_rows(c, contests(c, outcomes, usable)) for c in (before, after))
    except Error:
        return None
    return from_runs(second - first, sum(each.items for each in usable))


def _outcome(before: Finding, after: Finding | None, shift: Difference | None) -> Explained:
    """A cause must move the margin towards the paper beyond chance. To explain the departure
    fully, it must also make the claim hold."""
    if not (shift and shift.beyond_chance and before.margin):
        return Explained.NOT
    holds = before.verdict is Verdict.HOLDS
    towards_paper = paper_margin(before.name) - before.margin.value if holds else 1
    if shift.value * towards_paper <= 0:
        return Explained.NOT
    comes_to_hold = not holds and after is not None and after.verdict is Verdict.HOLDS
    return Explained.FULLY if comes_to_hold else Explained.PARTLY
