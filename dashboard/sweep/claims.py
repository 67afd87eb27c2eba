"""The paper's claims, each beside what the current corpus shows."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboard.server.wording import for_page
from dashboard.state import actions
from dashboard.state.choices import SweepChoice
from dashboard.state.slots import Slot
from dashboard.state.visit import visit
from dashboard.sweep.paper_charts import attempts_figure, claim_figure
from dashboard.sweep.running import look_in_cache
from dashboard.sweep.studies import Subject, show_notes, side_by_side
from dashboard.ui.results import answer
from dashboard.ui.seed_check import CHECK
from dashboard.ui.status import status, watch
from dashboard.ui.text import line, plain, small
from dashboard.ui.widgets import chart, segments, select, table
from dashboard.ui.window import is_phone
from engine.experiments.claims import CLAIMS, PAPER
from engine.experiments.explaining import SUSPECTS, Explanation, inquiry
from engine.experiments.grid import describe
from engine.experiments.judging import Finding, paper_margin
from engine.experiments.paper_figures import IN_THE_PAPER
from engine.experiments.trial import both_sizes, trial
from engine.experiments.verdicts import Verdict
from engine.experiments.wording import caveat, conclusion, reading, shifts
from engine.text.corpus import Corpus

_JUDGING_SECONDS = 1
_TITLES = {name: f"{n}. {claim.statement}" for n, (name, claim) in enumerate(CLAIMS.items(), 1)}
_PARTS = {"result": "Result", "why": "Why?", "design": "The experiment"}
_HOLLOW = "A hollow dot is too close to call."
_BADGES: dict[Verdict, Any] = {Verdict.HOLDS: "green", Verdict.REVERSED: "orange"}


@dataclass
class _Checked:
    key: object = None
    findings: dict[str, Finding] = field(default_factory=dict)
    has_looked: bool = False


def show(source: str, corpus: Corpus) -> None:
    subject, name = Subject.of(source, corpus), SweepChoice.CLAIM.one_of(CLAIMS)
    # Findings stay when another claim is opened, and go when the corpus or the test sets change.
    checked = visit().kept(_Checked)
    if checked.key != subject.key:
        checked.key, checked.findings, checked.has_looked = subject.key, {}, False
    findings = checked.findings
    everything = subject.run("claims", trial, tuple(CLAIMS))
    findings.update((finding.name, finding) for finding in everything.parts)
    is_due = name in findings or everything.is_working
    single = None if is_due else subject.run("claims one", trial, (name,))
    findings.update((finding.name, finding) for finding in (single.parts if single else ()))
    # Those checked before the page was opened, or along with other claims that share their models.
    rest = () if everything.is_working else tuple(each for each in CLAIMS if each not in findings)
    earlier = look_in_cache(
        "claims earlier",
        (subject.key, rest),
        source,
        lambda: list(trial(subject.setup, rest).cached()),
        _JUDGING_SECONDS,
    )
    watch(earlier)
    findings.update((finding.name, finding) for finding in earlier.result or ())
    checked.has_looked |= bool(rest) and earlier.result is not None

    left, right = side_by_side(1, 1.1)
    with left.container(gap="xxsmall"):
        with st.container(key="status-claims", vertical_alignment="center"):
            if status(everything, f"Check all {len(CLAIMS)}"):
                line("All checked. Choose a claim for its details.")
        is_looking = everything.is_working or (earlier.is_working and not checked.has_looked)
        _overview(findings, "…" if is_looking else "not checked yet")
        small(
            f"A margin above 0 goes the claim's way, here and in the tables of {PAPER}. "
            + both_sizes(subject.setup)
        )
    with right.container(border=True, gap="xsmall"):
        _details(subject, claim_picker(), findings.get(name), single)


def claim_picker() -> str:
    name = SweepChoice.CLAIM.one_of(CLAIMS)
    select("Claim", "claim", _TITLES, name, SweepChoice.CLAIM.keep, label_visibility="collapsed")
    return name


def _overview(findings: dict[str, Finding], unchecked: str) -> None:
    rows = []
    for name, title in _TITLES.items():
        found = findings.get(name)
        margin = 100 * found.margin.value if found and found.margin else None
        rows.append([title, str(found.verdict if found else unchecked), margin, _paper(name)])
    if is_phone():  # A table's cells cannot wrap.
        st.markdown("\n".join(f"{title}: **{verdict}**" for title, verdict, *_ in rows))
        return
    table(
        "claims",
        ["Claim", "Here", "Margin", "Paper"],
        rows,
        {"Margin": "%+.1f", "Paper": "%+.1f"},
        on_pick=lambda row: SweepChoice.CLAIM.keep(list(CLAIMS)[row]),
        in_view=len(rows),
    )


def _paper(name: str) -> float:
    return round(100 * paper_margin(name), 1) + 0.0  # No -0.0.


def _details(
    subject: Subject, name: str, finding: Finding | None, single: Slot[Any] | None
) -> None:
    part = SweepChoice.CLAIM_PART.one_of(_PARTS)
    st.markdown(f"{_badge(finding) if finding else ''} {CLAIMS[name].meaning}")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        keep = SweepChoice.CLAIM_PART.keep
        segments("Show", "claim-part", _PARTS, part, keep, label_visibility="collapsed")
        st.space("stretch")
        st.button(
            "Open its two key models on Compare",
            icon=":material/compare_arrows:",
            type="tertiary",
            on_click=actions.open_on_compare,
            args=(subject.source, CLAIMS[name].key_settings(subject.setup.base)),
        )
    if part == "design":
        _design(subject, name)
    elif finding is None:
        st.markdown("**In the paper.** " + CLAIMS[name].paper)
        if single:
            status(single, "Check this claim")
    elif finding.problem:
        plain(for_page(finding.problem))
        show_notes(finding.notes)
    else:
        (_why if part == "why" else _result)(subject, finding)


def _badge(finding: Finding) -> str:
    return f":{_BADGES.get(finding.verdict, 'gray')}-badge[{finding.verdict}]"


def _result(subject: Subject, finding: Finding) -> None:
    slot = subject.run("claims seeds", trial, (finding.name,), five_seeds=True)
    seeded: Finding | None = next(iter(slot.parts), None)
    source = f"A hollow dot is within chance. The paper: {IN_THE_PAPER[finding.name].source}."
    plain(reading(finding))
    chart(
        "claim",
        claim_figure(finding, seeded, is_phone()),
        f"“{finding.claim.statement}”: {finding.verdict}",
        about=f"{subject.about()} {source}",
    )
    status(slot, CHECK, quiet=True)
    if seeded:
        st.markdown(f"**With five seeds:** {_badge(seeded)}")
        if seeded.problem:
            plain(for_page(seeded.problem))
    left_out = f" Left out for lack of coverage: {', '.join(finding.left_out)}."
    small(source + (left_out if finding.left_out else ""))
    show_notes(finding.notes)


def _why(subject: Subject, finding: Finding) -> None:
    slot = subject.run("claims why", inquiry, (finding.name,))
    reasons = " ".join(dict.fromkeys(each.reason for each in SUSPECTS.get(finding.name, ())))
    found: Explanation | None = next(iter(slot.parts), None)
    if found is None:
        plain(f"The paper had far more text. {reasons}")
        status(slot, "Run the experiments")
        return
    answer(conclusion(found))
    description = f"“{finding.claim.statement}”, with one suspected cause changed at a time"
    chart(
        "causes",
        attempts_figure(found, is_phone()),
        description,
        about=f"{subject.about()} {_HOLLOW}",
    )
    checking = subject.run("claims why seeds", inquiry, (finding.name,), five_seeds=True)
    status(checking, CHECK, quiet=True)
    for seeded in checking.parts:
        plain(f"Five seeds. {conclusion(seeded)}")
    small(f"{_HOLLOW} {shifts(found)}")
    small(f"{reasons} These experiments were chosen afterwards, and change no verdict.".strip())
    varied = [each.finding for each in found.attempts if each.finding]
    varied += found.curve.findings.values()
    problems = [each.problem for each in varied if each.problem]
    show_notes(list(dict.fromkeys(problems + [note for each in varied for note in each.notes])))


def _design(subject: Subject, name: str) -> None:
    claim, titles = CLAIMS[name], [each.title for each in subject.setup.test_sets]
    st.markdown("**In the paper.** " + claim.paper)
    st.markdown(f"**The experiment, fixed in advance.** {claim.design} {claim.rule_text}")
    st.code("\n".join(map(describe, claim.configurations)), None, wrap_lines=True)
    small(f"All else is at the corpus's defaults. Test sets: {', '.join(titles)}. {caveat(1)}")
