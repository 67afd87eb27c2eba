"""What differs between models, in plain words, with its size and whether it is beyond chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.analysis.comparison import in_words, setting_in_words, short_name
from engine.analysis.headlines import headlines, outdone_by_twins, plain_title
from engine.analysis.neighborhoods import Neighborhoods, share_kept
from engine.evaluation.differences import Difference, compare_scores
from engine.evaluation.scores import Score
from engine.evaluation.test_sets import TWINS
from engine.model import Origin
from engine.settings import METHOD_NAMES, Settings, changed, differing

_NOTABLY_RARER = 1.3
_WIDE_GAP = 0.05
_LONGEST_NAME = 32
"""Of a corpus in the sentence. A slice's can be far longer, and its panel's heading has it."""

Differences = Mapping[str, Difference]


@dataclass(frozen=True, eq=False)
class Portrait:
    """Enough of a model to compare it with others after its vectors are gone."""

    key: str
    settings: Settings | None
    origin: Origin | None
    scores: Mapping[str, Score]
    neighborhoods: Neighborhoods


@dataclass(frozen=True)
class Contrast:
    differences: tuple[Differences, ...]
    """Each later model minus the first."""
    on_scores: str
    on_frequency: str
    on_neighbors: str
    """It lacks its full stop, since the share that another seed keeps may follow."""
    is_one_text: bool = True
    """If not, another seed is no yardstick: two samples of the same text differ far more."""


def contrast(portraits: Sequence[Portrait], labels: Sequence[str], picked: str = "") -> Contrast:
    """The later models against the first. `labels` name those that no one setting tells apart."""
    first, *others = portraits
    everyone = [portrait.scores for portrait in portraits]
    differences = tuple(compare_scores(first.scores, other.scores, everyone) for other in others)
    names, aside = _names(portraits, labels)
    if all(other.key == first.key for other in others):
        return Contrast(
            differences, f"No difference: {in_words(names)} are the same model.", "", ""
        )

    compared = [name for name in first.scores if any(name in each for each in differences)]
    twins = [scores[TWINS.name] for scores in everyone if TWINS.name in scores]
    if twins:
        compared = [name for name in compared if name not in outdone_by_twins(everyone)]
    titles = {name: plain_title(name, first.scores[name].title) for name in compared}
    leading = headlines(compared, picked)
    if len({score.scope for score in twins if score.value is not None}) > 1 and not compared:
        scores = f"Twins are a corpus's own words, so they cannot compare {in_words(names)}."
    elif not compared and any(score.value is not None for score in twins):
        scores = "There are no scores to compare: twins need the text, which saved vectors lack."
    elif not compared:
        scores = f"There are no scores to compare: no test set covers {in_words(names)}."
    elif len(others) == 1:
        scores = _two(names, differences[0], leading, titles)
    else:
        name = picked if picked in compared else leading[0]
        scores = _several(names, [each.get(name) for each in differences], titles[name])
    return Contrast(
        differences,
        _capitalized(scores) + aside,
        _frequency(names, portraits) if len(others) == 1 else "",
        _neighbors(names, portraits),
        len({each.origin and each.origin.fingerprint for each in portraits}) == 1,
    )


def _names(portraits: Sequence[Portrait], labels: Sequence[str]) -> tuple[Sequence[str], str]:
    """A name for each model, and a sentence on what else differs if the names do not say it."""
    settings = [each.settings for each in portraits if each.settings]
    origins = [each.origin for each in portraits if each.origin]
    if not len(settings) == len(origins) == len(portraits):
        return labels, ""
    varied = dict.fromkeys(name for other in settings for name in differing(settings[0], other))
    one_corpus = len({origin.fingerprint for origin in origins}) == 1
    names: list[str] = []
    if one_corpus and "method" in varied:
        names = [METHOD_NAMES[each.method] for each in settings]
        # Each method's own defaults come with its name.
        varied = {name: None for name in varied if any(name in changed(s) for s in settings)}
    elif one_corpus and len(varied) == 1:
        names = [setting_in_words(name, each.value(name)) for name in varied for each in settings]
        varied = {}
    elif not one_corpus and all(len(origin.name) <= _LONGEST_NAME for origin in origins):
        names = [origin.name for origin in origins]
    if len(set(names)) == len(portraits):
        also = in_words([short_name(name) for name in varied])
        return names, f" They also differ in {also}." if also else ""
    varied = dict.fromkeys(name for other in settings for name in differing(settings[0], other))
    listed = in_words([*([] if one_corpus else ["corpus"]), *map(short_name, varied)])
    return labels, f" They differ in {listed}." if listed else ""


def _two(
    names: Sequence[str],
    differences: Differences,
    leading: Sequence[str],
    titles: Mapping[str, str],
) -> str:
    first, second = names
    real = [name for name in leading if differences[name].beyond_chance]
    real = real or [name for name in titles if differences[name].beyond_chance][:1]
    if not real:
        largest = max(leading, key=lambda name: abs(differences[name].value))
        gap = differences[largest]
        # A wide gap that is still within chance needs its reason.
        few = f", but on only {gap.items:,} items" if abs(gap.value) >= _WIDE_GAP else ""
        return (
            f"No difference in scores beyond chance between {first} and {second}: the gap on "
            f"{titles[largest]} is {_points(gap)}{few}."
        )
    clauses = [
        f"{_gap(differences[name], first if name == real[0] else None)} on {titles[name]}"
        for name in real
    ]
    extent = {1: "which is", 2: "both"}.get(len(real), "all")
    level = in_words([titles[name] for name in leading if name not in real])
    rest = f"; on {level} the gap is within chance" if level else ""
    return f"{second} scores {in_words(clauses)}, {extent} beyond chance{rest}."


def _several(names: Sequence[str], changes: Sequence[Difference | None], title: str) -> str:
    scored = [(name, change) for name, change in zip(names[1:], changes, strict=True) if change]
    clauses = [
        f"{name} {_gap(change)}" if place else f"{name} scores {_gap(change, names[0])}"
        for place, (name, change) in enumerate(scored)
    ]
    level = [name for name, change in scored if not change.beyond_chance]
    if len(level) == len(scored):
        extent = "none of it beyond chance"
    else:
        extent = f"beyond chance except for {in_words(level)}" if level else "all beyond chance"
    # Without this comma, "higher than A and C" would read as one phrase.
    listed = ", and ".join(clauses) if len(clauses) == 2 else in_words(clauses)
    return f"On {title}, {listed}, {extent}."


def _gap(change: Difference, than: str | None = None) -> str:
    """`9 points higher than X`, or later in a sentence just `4 lower`."""
    direction = "higher" if change.value >= 0 else "lower"
    if than:
        return f"{_points(change)} {direction} than {than}"
    return f"{_points(change).removesuffix(' points')} {direction}"


def _points(change: Difference) -> str:
    size = abs(100 * change.value)
    return f"{size:.0f} points" if size >= 2.95 else f"{size:.1f} points"


def _frequency(names: Sequence[str], portraits: Sequence[Portrait]) -> str:
    before, after = (portrait.neighborhoods.typical_count for portrait in portraits)
    if not (before and after) or 1 / _NOTABLY_RARER < after / before < _NOTABLY_RARER:
        return ""
    kind = "rarer" if after < before else "commoner"
    return _capitalized(
        f"{names[1]} picks {kind} neighbours, typically seen {after:,} times against {before:,}."
    )


def _neighbors(names: Sequence[str], portraits: Sequence[Portrait]) -> str:
    first, *others = (portrait.neighborhoods for portrait in portraits)
    shares = [share_kept(first, other) for other in others]
    known = [(name, s) for name, s in zip(names[1:], shares, strict=True) if s is not None]
    if not known:
        return ""
    if len(others) == 1:
        return f"They share {known[0][1]:.0%} of their nearest neighbours"
    (name, share), *rest = known
    clauses = [f"{name} keeps {share:.0%}", *(f"{name} {share:.0%}" for name, share in rest)]
    return f"Of the nearest neighbours in {names[0]}, {in_words(clauses)}"


def _capitalized(sentence: str) -> str:
    """A symbol keeps its case, since K and Α would be other things, as does a name like iPod."""
    first = sentence.split()[0]
    return (
        sentence if len(first) == 1 or not first.islower() else sentence[0].upper() + sentence[1:]
    )
