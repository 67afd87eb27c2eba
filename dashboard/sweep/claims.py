"""The paper's claims, each beside what the current corpus shows."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from dashboard.server.lab import lab
from dashboard.state import actions
from dashboard.state.choices import SweepChoice
from dashboard.state.panels import with_suggestions
from dashboard.state.slots import Slot
from dashboard.state.sources import test_sets_for
from dashboard.state.visit import visit
from dashboard.sweep.figures import claim_figure
from dashboard.sweep.running import NOTHING_LEFT, experiment, look_in_cache
from dashboard.ui.status import status, watch
from dashboard.ui.text import line, plain, small
from dashboard.ui.widgets import chart, select, table
from dashboard.ui.window import halves
from engine.experiments.claims import CAVEAT, CLAIMS, PAPER
from engine.experiments.grid import describe
from engine.experiments.judging import Finding
from engine.experiments.trial import Trial
from engine.experiments.verdicts import Verdict
from engine.settings import Settings
from engine.text.corpus import Corpus

_JUDGING_SECONDS = 1
_ROOM_FOR_TABLE = 700
_BADGES: dict[Verdict, Any] = {
    Verdict.HOLDS: "green",
    Verdict.REVERSED: "orange",
    Verdict.TOO_CLOSE: "gray",
    Verdict.NOT_JUDGED: "gray",
}


@dataclass
class _Checked:
    key: object = None
    findings: dict[str, Finding] = field(default_factory=dict)


def show(source: str, corpus: Corpus) -> None:
    base, test_sets = with_suggestions(Settings(), corpus), test_sets_for(source)
    key = ("claims", source, corpus.fingerprint, corpus.options, test_sets)
    name = SweepChoice.CLAIM.one_of(CLAIMS)

    def run(slot: str, names: tuple[str, ...]) -> Slot[Any]:
        trial = partial(Trial, corpus, base, test_sets, lab().cache, names)
        return experiment(
            slot,
            (*key, names),
            source,
            lambda: trial().sweep,
            lambda workers: trial().run(workers),
            NOTHING_LEFT,
        )

    # Findings stay when another claim is opened, and go when the corpus or the test sets change.
    checked = visit().kept(_Checked)
    if checked.key != key:
        checked.key, checked.findings = key, {}
    findings = checked.findings
    everything = run("claims", tuple(CLAIMS))
    findings.update((finding.name, finding) for finding in everything.parts)
    single = None if name in findings or everything.is_working else run("claims one", (name,))
    findings.update((finding.name, finding) for finding in (single.parts if single else ()))
    # Those checked before the page was opened, or along with other claims that share their models.
    earlier = None
    if not everything.is_working:
        rest = tuple(each for each in CLAIMS if each not in findings)
        trial = partial(Trial, corpus, base, test_sets, lab().cache, rest)
        earlier = look_in_cache(
            "claims earlier",
            (key, rest),
            source,
            lambda: list(trial().cached_findings()),
            _JUDGING_SECONDS,
        )
        findings.update((finding.name, finding) for finding in earlier.result or ())

    plain(f"Do the claims of {PAPER} hold here? {Trial(corpus, base, test_sets, names=()).sizes}")
    left, right = halves()
    with left.container(gap="xsmall"):
        with st.container(key="status-claims", vertical_alignment="center"):
            if status(everything, f"Check all {len(CLAIMS)}"):
                line("All checked. Choose a claim for its details.")
        is_known = earlier is not None and (earlier.last is not None or not earlier.is_working)
        _overview(findings, "not checked yet" if is_known else "…")
        if earlier:
            watch(earlier, st.empty())
        small(CAVEAT)
    with right.container(border=True, gap="xsmall"):
        titles = {each: claim.statement for each, claim in CLAIMS.items()}
        choose = SweepChoice.CLAIM.keep
        select("Claim", "claim", titles, name, choose, label_visibility="collapsed")
        st.markdown("**In the paper.** " + CLAIMS[name].paper)
        if name in findings:
            _finding(findings[name])
        elif single:
            status(single, "Check this claim")
        _design(name, [test_set.title for test_set in test_sets])
        st.button(
            "Open its two key models on Compare",
            icon=":material/compare_arrows:",
            on_click=actions.open_on_compare,
            args=(source, CLAIMS[name].key_settings(base)),
        )


def _overview(findings: dict[str, Finding], unchecked: str) -> None:
    rows = []
    for name, claim in CLAIMS.items():
        found = findings.get(name)
        deciding = found.deciding[0].shown if found and found.deciding else None
        rows.append([claim.statement, str(found.verdict) if found else unchecked, deciding])
    if visit().width < _ROOM_FOR_TABLE:  # A table's cells cannot wrap.
        st.markdown("\n".join(f"- {statement}: **{verdict}**" for statement, verdict, _ in rows))
        return
    table(
        "claims",
        ["Claim", "Here", "Deciding difference"],
        rows,
        on_pick=lambda row: SweepChoice.CLAIM.keep(list(CLAIMS)[row]),
        in_view=len(rows),
    )


def _finding(finding: Finding) -> None:
    st.markdown(f"**On this corpus.** :{_BADGES[finding.verdict]}-badge[{finding.verdict}]")
    plain(finding.summary)
    if finding.comparisons:
        figure = claim_figure(finding, visit().width < _ROOM_FOR_TABLE)
        chart("claim", figure, "The claim's comparisons, with their intervals")
    if finding.left_out:
        small(f"Left out for lack of coverage: {', '.join(finding.left_out)}.")


def _design(name: str, test_sets: list[str]) -> None:
    claim = CLAIMS[name]
    st.markdown(f"**The experiment, fixed in advance.** {claim.design} {claim.rule_text}")
    with st.expander(f"Its {len(claim.configurations)} models, and the test sets"):
        st.code("\n".join(map(describe, claim.configurations)), None, wrap_lines=True)
        small(f"All else is at the corpus's defaults. Test sets: {', '.join(test_sets)}.")
