"""The experiments' outcomes as sentences, the same on the page and on the command line."""

from collections.abc import Iterable, Mapping, Sequence

from engine.analysis.comparison import in_words
from engine.evaluation.differences import Difference
from engine.experiments.argument import TUNED
from engine.experiments.explaining import MORE_TEXT, Attempt, Explained, Explanation
from engine.experiments.judging import Finding, Measured
from engine.experiments.sizes import SHARES, MarginCurve, ScoreCurve
from engine.experiments.standings import Table
from engine.experiments.verdicts import Verdict
from engine.settings import METHOD_NAMES


def coverage_of_intervals(seeds: int) -> str:
    if seeds == 1:
        return "The 95% intervals cover the choice of test items, not the seed or the corpus."
    return (
        f"Each figure is the mean of {seeds} seeds. The 95% intervals cover the seed and the "
        "choice of test items, not the corpus."
    )


def caveat(seeds: int) -> str:
    return (
        "Differences are in points (hundredths), on the items that all of a claim's models cover, "
        f"with analogies by 3CosMul. {coverage_of_intervals(seeds)} “Beyond chance” also allows "
        "for the number of comparisons in the claim."
    )


def reading(finding: Finding) -> str:
    """What this corpus shows, or why the claim cannot be judged."""
    if finding.problem:
        return finding.problem
    sentences = [_measured(each, finding.claim.bar) for each in finding.deciding]
    if (count := len(finding.comparisons)) > 1:
        outcomes = [each.outcome for each in finding.comparisons]
        won, lost = outcomes.count("won"), outcomes.count("lost")
        sentences.insert(0, f"Of {count} comparisons, {won} won and {lost} lost beyond chance.")
    return " ".join(sentences)


def conclusion(explanation: Explanation) -> str:
    """It starts with whether the departure is explained, if there is one."""
    finding, explained = explanation.finding, explanation.explained
    if finding.problem:
        return finding.problem
    causes = [_clause(each) for each in explanation.attempts if each.explains is explained]
    if finding.verdict is Verdict.HOLDS:
        nearer = f" It comes nearer the paper's margin {in_words(causes)}."
        return "The claim holds." + (nearer if explained is not Explained.NOT else "")
    if explained is Explained.FULLY:
        return f"Explained: the claim holds {in_words(causes)}."
    if explained is Explained.PARTLY:
        return (
            f"Partly explained: the margin moves the paper's way {in_words(causes)}, but not "
            "far enough for the claim to hold."
        )
    if not any(each.shift for each in explanation.attempts):
        return "Not explained: too few test items are covered to try any cause."
    return "Not explained: no suspected cause moves the margin the paper's way beyond chance."


def shifts(explanation: Explanation) -> str:
    moved = [f"{100 * a.shift.value:+z.1f} {_clause(a)}" for a in explanation.attempts if a.shift]
    return f"On the same test items, the margin moves {in_words(moved)}." if moved else ""


def where_they_stand(table: Table) -> str:
    """Each counting method against word2vec."""

    def gap(difference: Difference) -> str:
        size = abs(100 * difference.value)
        if not difference.beyond_chance:
            return f"level ({100 * difference.value:+z.1f}, within chance)"
        return f"{size:.1f} points {'ahead' if difference.value > 0 else 'behind'}"

    gaps = [f"{METHOD_NAMES[method]} is {gap(each)}" for method, each in table.gaps.items()]
    return f"Against word2vec, {in_words(gaps)}." if gaps else ""


def what_it_did(step: str, table: Table) -> str:
    """What a step after the first changed."""
    real = {method: gain for method, gain in table.gains.items() if gain.beyond_chance}
    if not real:
        return "This changes no score beyond chance." if table.gains else "This changes no model."
    effects = [
        f"{verb} {_points(chosen)}"
        for verb, sign in (("gains", 1), ("costs", -1))
        if (chosen := [each for each in real.items() if sign * each[1].value > 0])
    ]
    return f"{'Tuning' if step == TUNED else 'This'} {', and '.join(effects)}."


def method_name(method: str) -> str:
    return "word2vec" if method == "sgns" else METHOD_NAMES[method]


def _points(gains: Iterable[tuple[str, Difference]]) -> str:
    first, *rest = (f"{method_name(m)} {abs(100 * gain.value):.1f}" for m, gain in gains)
    return in_words([f"{first} points", *rest])


def _clause(attempt: Attempt) -> str:
    label = attempt.label
    if label == MORE_TEXT:
        return "with more text"
    label = label[0].lower() + label[1:]
    return label if label.startswith("without") else f"with {label}"


def _measured(each: Measured, bar: float) -> str:
    def more_or_less(value: float) -> str:
        return f"{abs(100 * value):.1f} points {'more' if value >= 0 else 'less'}"

    comparison = each.comparison
    where = f"the {each.scope}" if each.scope.startswith("mean of") else each.scope
    text = (
        f"On {where}, {comparison.favoured.label} {comparison.verb} "
        f"{more_or_less(each.difference.value)} than {comparison.other.label}"
    )
    if each.outcome == "within chance":
        text += f", within chance of the {-100 * bar:g} allowed" if bar else ", within chance"
    return text + ("." if each.paper is None else f"; in the paper, {more_or_less(each.paper)}.")


def over_five_seeds(
    first: str, second: str, differences: Mapping[str, Difference], titles: Mapping[str, str]
) -> str:
    """`differences` are `second` minus `first`. Those that have `titles` are told."""
    parts: list[str] = []
    for name in (name for name in titles if name in differences):
        each = differences[name]
        side = "ahead of" if each.value > 0 else "behind"
        verdict = f"{side if each.beyond_chance else 'within chance of'} {'it' if parts else first}"
        parts.append(
            f"{verdict} on {titles[name]}, at {each.in_points}{'' if parts else ' points'}"
        )
    if not parts:
        return f"Over five seeds, {first} and {second} share too few test items for a verdict."
    return f"Over five seeds, {second} is {'; '.join(parts)}."


def gain_from_text(curves: Sequence[ScoreCurve]) -> str:
    gains = {
        METHOD_NAMES[each.method]: 100 * (scores[-1].value - scores[0].value)
        for each in curves
        if len(scores := list(each.scores.values())) == len(SHARES)
    }
    if not gains:
        return "No method could be trained at every size."
    least, most = (pick(gains, key=gains.__getitem__) for pick in (min, max))
    return (
        f"Eight times the text moves a score by between {gains[least]:+z.1f} points ({least}) and "
        f"{gains[most]:+z.1f} ({most})."
    )


def margin_by_size(curve: MarginCurve) -> str:
    margins = [(size, each.margin.value) for size, each in curve.findings.items() if each.margin]
    if not margins:
        return list(curve.findings.values())[-1].problem
    ends = dict([margins[0], margins[-1]])
    ours = [f"{100 * value:+z.1f} at {size:,} tokens" for size, value in ends.items()]
    return f"The margin is {in_words(ours)}. In the paper it is {100 * curve.paper:+z.1f}."
