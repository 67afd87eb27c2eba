"""What `embedlab claims` prints."""

import textwrap
from collections.abc import Sequence

from engine.cli.output import print_notes, print_table
from engine.cli.terminal import say
from engine.evaluation.differences import Difference
from engine.experiments.claims import CLAIMS
from engine.experiments.explaining import Explanation
from engine.experiments.grid import describe
from engine.experiments.judging import Finding, paper_margin
from engine.experiments.paper_figures import IN_THE_PAPER
from engine.experiments.sizes import Curve, MarginCurve, ScoreCurves
from engine.experiments.wording import conclusion, reading
from engine.settings import METHOD_NAMES

NUMBERS = {name: number for number, name in enumerate(CLAIMS, 1)}

_WIDTH = 100


def print_finding(finding: Finding) -> None:
    claim = finding.claim
    say(f"\n{NUMBERS[finding.name]}. {claim.statement}: {finding.verdict}")
    paragraph(claim.paper, "Paper")
    paragraph(claim.design, "Design")
    for number, choices in enumerate(claim.configurations):
        paragraph(describe(choices), "" if number else "Models", hanging=True)
    paragraph(claim.rule_text, "Rule")
    paragraph(reading(finding), "Here")
    if finding.left_out:
        paragraph(f"Left out for lack of coverage: {', '.join(finding.left_out)}.", hanging=True)
    rows = [
        (
            f"  {each.label}, {each.scope}",
            f"{100 * each.favoured:.1f} - {100 * each.other:.1f}",
            each.shown,
            _points(each.paper),
            each.outcome,
        )
        for each in finding.comparisons
    ]
    if rows:
        print_table(("  Comparison", "Points", "Difference (95%)", "Paper", "Outcome"), rows)
        say(f"  The paper's figures: {IN_THE_PAPER[finding.name].source}.")


def print_explanation(explanation: Explanation) -> None:
    finding = explanation.finding
    say(f"\n{NUMBERS[finding.name]}. {finding.claim.statement}")
    paragraph(conclusion(explanation), "Why")
    rows = [("  As designed", _shown(finding.margin), "", str(finding.verdict))]
    for each in explanation.attempts:
        shift = _shown(each.shift) + ("*" if each.shift and each.shift.beyond_chance else " ")
        then = each.finding or finding
        rows.append((f"  {each.label}", _shown(then.margin), shift, str(then.verdict)))
    print_table(("  Experiment", "Margin", "Moved by (* beyond chance)", "Verdict"), rows)


def print_curves(curves: Sequence[Curve]) -> None:
    for scores in (each for each in curves if isinstance(each, ScoreCurves)):
        sizes = sorted({size for curve in scores.curves for size in curve.scores})
        rows = [
            (
                f"{METHOD_NAMES[curve.method]}, {curve.scope}",
                *(_points(s.value if (s := curve.scores.get(n)) else None, "-") for n in sizes),
                _points(curve.paper, "-"),
            )
            for curve in scores.curves
        ]
        if rows:
            say()
            print_table(("Score in points, by tokens", *map("{:,}".format, sizes), "Paper"), rows)
        print_notes(scores.notes)
    margins = [each for each in curves if isinstance(each, MarginCurve)]
    rows = [
        (
            _title(curve.name),
            *(_points(f.margin.value if f.margin else None) for f in curve.findings.values()),
            _points(curve.paper),
        )
        for curve in sorted(margins, key=lambda curve: NUMBERS[curve.name])
    ]
    say()
    sizes = list(margins[0].findings)
    print_table(("Margin in points, by tokens", *map("{:,}".format, sizes), "Paper"), rows)


def print_summary(findings: Sequence[Finding], explanations: Sequence[Explanation]) -> None:
    explained = {each.name: f", {each.explained}" for each in explanations}
    rows = [
        (
            _title(finding.name),
            _shown(finding.margin),
            _points(paper_margin(finding.name)),
            f"{finding.verdict}{explained.get(finding.name, '')}",
        )
        for finding in sorted(findings, key=lambda finding: NUMBERS[finding.name])
    ]
    say()
    print_table(("Claim", "Margin (95%)", "Paper", "Verdict"), rows)


def paragraph(text: str, label: str = "", hanging: bool = False) -> None:
    indent = " " * 10 if label or hanging else ""
    first = f"  {label}".ljust(10) if label else indent
    say(textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=indent))


def _title(name: str) -> str:
    return f"{NUMBERS[name]:>2}. {CLAIMS[name].statement}"


def _points(value: float | None, sign: str = "+") -> str:
    return "-" if value is None else f"{100 * value:{sign}z.1f}"


def _shown(difference: Difference | None) -> str:
    return difference.in_points if difference else "-"
