"""`evaluate`: a model's scores, each with its coverage and a 95% interval."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, count
from weakref import WeakKeyDictionary

import numpy as np

from engine.errors import Error
from engine.evaluation.analogy import answered_correctly
from engine.evaluation.display import Line, scores_html
from engine.evaluation.intervals import bootstrap, interval, statistic
from engine.evaluation.matching import FEWEST_ITEMS, match
from engine.evaluation.reading import TestSetChoice, load_test_sets
from engine.evaluation.similarity import pair_cosines
from engine.evaluation.test_sets import TWINS, AnalogySet, TestSet, TwinSet
from engine.evaluation.twins import NO_CORPUS, twin_outcomes, why_too_few
from engine.model import RULES, Model
from engine.runtime.threads import Workers, working
from engine.text.corpus import Corpus
from engine.training.cache import Arrays, Cache, Key
from engine.training.pipeline import cache_in

OUTCOMES_VERSION = 4
"""Raise it when outcomes or intervals are computed differently, to retire what is cached."""

_FOREIGN_COVERAGE = 0.05
"""A large test set with less coverage than this is taken to be for another language or domain."""

_twin_scores: "WeakKeyDictionary[Model, Score]" = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Score:
    """`value`, `low`, `high`, `covered`, `total`, `sections` and `note` are public."""

    value: float | None
    low: float | None
    high: float | None
    covered: int
    total: int

    title: str = field(repr=False, compare=False)
    test_set: TestSet = field(repr=False, compare=False)
    items: np.ndarray = field(repr=False, compare=False)
    """For each item, its cosine, its twin's score, or 1 or 0 for a right or wrong answer; NaN if
    not covered."""
    scope: str = field(default="", repr=False, compare=False)
    """For twins, the fingerprint of the corpus whose words the items are."""
    resamples: np.ndarray | None = field(default=None, repr=False, compare=False)
    """The bootstrap behind the interval, which a comparison on the same items can use again."""
    is_section: bool = field(default=False, repr=False, compare=False)
    remark: str = field(default="", repr=False, compare=False)
    """A choice made in matching words, to be shown; or, if nothing is covered, the likely cause."""

    @property
    def is_analogy(self) -> bool:
        return isinstance(self.test_set, AnalogySet)

    @property
    def is_twins(self) -> bool:
        return isinstance(self.test_set, TwinSet)

    @property
    def is_foreign(self) -> bool:
        """Whether so little is covered that the set seems made for another language or subject."""
        return self.total >= FEWEST_ITEMS and self.covered < _FOREIGN_COVERAGE * self.total

    @property
    def note(self) -> str | None:
        """Why there is no value, if there is none."""
        if self.value is not None or (self.covered and not self.is_twins):
            return self.shortfall
        return f"{self.shortfall}; {self.remark or 'each item has a word that the model lacks'}"

    @property
    def shortfall(self) -> str | None:
        """The `note` in a few words, for a table's cell."""
        if self.value is not None:
            return None
        if self.is_twins and not self.scope:
            return "needs the corpus"
        if self.is_twins:
            return "too few words"
        coverage = f"{self.covered:,} of {self.total:,} covered"
        if self.covered >= FEWEST_ITEMS:
            return f"{coverage}, but all tied, so there is no ranking"
        if self.is_foreign:
            return f"not applicable: {coverage}"
        return f"{coverage}, too few"

    @cached_property
    def sections(self) -> Mapping[str, "Score"]:
        """A score for each section of an analogy set that has sections."""
        if self.is_section or not isinstance(self.test_set, AnalogySet):
            return {}
        # Numbered, since NumPy would pad every name to the longest.
        numbers = {name: n for n, name in enumerate(dict.fromkeys(self.test_set.sections))}
        sections = np.array([numbers[name] for name in self.test_set.sections], np.int32)
        totals = np.bincount(sections).tolist()
        members = np.split(np.argsort(sections, kind="stable"), np.cumsum(totals))
        covered = np.bincount(sections[~np.isnan(self.items)], minlength=len(totals)).tolist()
        unscored = replace(self, value=None, low=None, high=None, resamples=None)

        def score(name: str, number: int) -> Score:
            if covered[number] >= FEWEST_ITEMS:
                return summarize(self.test_set, self.items, name, members[number])
            return replace(unscored, title=name, covered=covered[number], total=totals[number])

        remark = "" if self.covered else self.remark
        return {
            name: replace(score(name, number), is_section=True, remark=remark)
            for name, number in numbers.items()
            if name
        }

    def show(self, value: float | None = None, signed: bool = False) -> str:
        """This score, or another `value` on its scale, as people write it: .703 or 17.8%."""
        value = self.value if value is None else value
        if value is None:
            return "n/a"
        sign = "+" if signed else "-"
        if self.is_analogy:
            return f"{value:{sign}z.1%}"
        return f"{value:{sign}z.3f}".replace("0.", ".", 1)

    def _repr_html_(self) -> str:
        return scores_html(self.title, _lines({"All": self, **self.sections}), are_sections=True)


class Scores(dict[str, Score]):
    """A plain dict to programs, and a table in a notebook."""

    def _repr_html_(self) -> str | None:
        # A user may have put other things in it.
        if not self or not all(isinstance(score, Score) for score in self.values()):
            return None
        return scores_html("Scores", _lines(self), are_sections=False)


def _lines(scores: dict[str, Score]) -> dict[str, Line]:
    def line(score: Score) -> Line:
        has_value = score.value is not None
        interval = f"{score.show(score.low)} to {score.show(score.high)}" if has_value else ""
        note = "" if score.is_section else score.remark or ("" if has_value else score.shortfall)
        covered = f"{score.covered:,} of {score.total:,}"
        return Line(score.title, score.show(), interval, covered, note or "")

    return {str(key): line(score) for key, score in scores.items()}


def evaluate(model: Model, test_sets: Iterable[TestSetChoice] | None = None) -> dict[str, Score]:
    """Score `model` on built-in test sets by name and on files; by default, on the usual seven.

    A file's key is its stem. An analogy set gives two scores, such as `google_add` and
    `google_mul`. Items with an unknown word are left out, and below 20 items `value` is `None`.
    `"twins"` needs no test set, only the model's corpus, and costs a second training.
    """
    if not isinstance(model, Model):
        raise Error("evaluate needs a model. Call engine.train or engine.load first.")
    with working() as workers:
        return Scores(score_all(model, load_test_sets(test_sets), workers))


def score_all(
    model: Model, test_sets: Iterable[TestSet], workers: Workers, cache: Cache | None = None
) -> dict[str, Score]:
    test_sets, scores = list(test_sets), {}
    titles = score_titles(*test_sets)
    for test_set in test_sets:
        if isinstance(test_set, TwinSet):
            scores[test_set.name] = _twins_of(model, workers, cache)
            continue
        outcomes = item_outcomes(model, test_set, workers, cache)
        remark = match(model, test_set).remark
        for name, items in zip(score_titles(test_set), outcomes, strict=True):
            scores[name] = replace(summarize(test_set, items, titles[name]), remark=remark)
    return scores


def twin_score(corpus: Corpus, items: np.ndarray) -> Score:
    score = summarize(TWINS, items, TWINS.title)
    return replace(score, scope=corpus.fingerprint, remark=why_too_few(corpus, items))


def _twins_of(model: Model, workers: Workers, cache: Cache | None) -> Score:
    """Without a `cache`, it uses the one that the model was trained with."""
    if (inputs := model.inputs) is None:
        return replace(summarize(TWINS, np.empty(0), TWINS.title), remark=NO_CORPUS)
    if model not in _twin_scores:
        folder = inputs.cache_folder
        cache = cache or (cache_in(folder) if folder else Cache(memory_limit=0))
        outcomes = twin_outcomes(inputs.corpus, inputs.settings, workers, cache)
        _twin_scores[model] = twin_score(inputs.corpus, outcomes["items"])
    return _twin_scores[model]


def remarks(scores: Iterable[Score]) -> list[str]:
    """Each distinct remark once, after the test sets that it is about."""
    titles: dict[str, dict[str, None]] = {}
    for score in scores:
        titles.setdefault(score.remark, {})[score.test_set.title] = None
    return [f"{', '.join(sets)}: {remark}." for remark, sets in titles.items() if remark]


def score_titles(*test_sets: TestSet) -> dict[str, str]:
    """The key and title of each score that `test_sets` give."""
    titles: dict[str, str] = {}
    for each in test_sets:
        own = {each.name: each.title}
        if isinstance(each, AnalogySet):
            own = {f"{each.name}_{rule}": f"{each.title} {RULES[rule]}" for rule in RULES}
        if clash := own.keys() & titles.keys():
            raise Error(f"Two test sets would both give a score called {min(clash)}. Rename one.")
        titles |= own
    return titles


def with_free_names(own: Iterable[TestSet], others: Iterable[TestSet]) -> list[TestSet]:
    """`own`, with a number after each name whose scores could pass for another set's.

    Their titles stay. A similarity set called `google_add` thus stands beside Google's analogies.
    """
    taken, renamed = {each.name for each in others}, []
    for test_set in own:
        names = chain([test_set.name], (f"{test_set.name} ({number})" for number in count(2)))
        rules = tuple(f"_{rule}" for rule in RULES)
        name = next(name for name in names if name not in taken and not name.endswith(rules))
        renamed.append(test_set if name == test_set.name else _renamed(test_set, name))
        taken.add(name)
    return renamed


@lru_cache(maxsize=256)
def _renamed(test_set: TestSet, name: str) -> TestSet:
    """The same object each time, since the dashboard's tasks tell test sets apart by identity."""
    return replace(test_set, name=name)


def item_outcomes(
    model: Model, test_set: TestSet, workers: Workers, cache: Cache | None = None
) -> np.ndarray:
    """`Score.items` for each of the test set's scores, as rows."""

    def compute() -> Arrays:
        found = match(model, test_set)
        rows, covered = found.rows, found.covered
        outcomes = np.full((len(score_titles(test_set)), len(rows)), np.nan, np.float32)
        if isinstance(test_set, AnalogySet) and covered.any():
            forms = found.forms and found.forms.of(covered)
            outcomes[:, covered] = answered_correctly(model, rows[covered], workers, forms).T
        elif covered.any():
            outcomes[:, covered] = pair_cosines(model, rows[covered])
        return {"outcomes": outcomes}

    if cache is None or not isinstance(test_set, AnalogySet):  # Cosines are quicker than a disk.
        return compute()["outcomes"]
    return cache.get(outcomes_key(model, test_set), compute, workers.progress)["outcomes"]


def outcomes_key(model: Model, test_set: AnalogySet) -> Key:
    owner = model.corpus.owner if model.corpus else model.key
    return Key(owner, "model", model.key).then("analogies", test_set.fingerprint, OUTCOMES_VERSION)


def summarize(
    test_set: TestSet, items: np.ndarray, title: str, among: np.ndarray | None = None
) -> Score:
    """The score that `items` add up to, optionally over only those with the indices `among`."""
    among = np.arange(len(items)) if among is None else among
    chosen = among[~np.isnan(items[among])]
    value = low = high = resamples = None
    if len(chosen) >= FEWEST_ITEMS and not math.isnan(point := statistic(test_set, items, chosen)):
        resamples = bootstrap(test_set, items, chosen)
        low, high = interval(resamples)
        if isinstance(test_set, AnalogySet) and point in (0, 1):
            # Resampling answers that are all alike shows no doubt; the rule of three does.
            doubt = min(1, 3 / len(np.unique(test_set.pairs[chosen])))
            low, high = max(0, point - doubt), min(1, point + doubt)
        value, low, high = point, float(min(low, point)), float(max(high, point))
    return Score(
        value=value,
        low=low,
        high=high,
        covered=len(chosen),
        total=len(among),
        title=title,
        test_set=test_set,
        items=items,
        resamples=resamples,
    )
