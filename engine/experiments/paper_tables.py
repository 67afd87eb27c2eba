"""The equivalents of the paper's Tables 2 to 6 and 8, from the points of its grid."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import SimilaritySet, TestSet
from engine.experiments.grid import Point, distinct
from engine.experiments.paper_grid import EIGS, WINDOWS
from engine.experiments.presets import FOUR_METHODS, VANILLA, WORD2VEC_STYLE, Choices
from engine.experiments.tuning import best_settings
from engine.settings import METHOD_NAMES, Settings, why_ignored

Cell = tuple[float | None, ...]
"""One figure, or two for an analogy set: 3CosAdd and 3CosMul."""

_SWITCHES: dict[str, tuple[str, Callable[[Settings], bool]]] = {
    "dyn": ("weighting", lambda settings: settings.weighting != "flat"),
    "sub": ("subsample", lambda settings: settings.subsample > 0),
    "neg > 1": ("shift", lambda settings: settings.value("shift") > 1),
    "cds 0.75": ("alpha", lambda settings: settings.alpha < 1),
    "w+c": ("add_context", lambda settings: settings.add_context),
}


@dataclass(frozen=True)
class Table:
    number: int
    title: str
    corner: str
    """The heading over the rows' labels."""
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    in_points: bool = False

    def shown(self) -> list[list[str]]:
        """The rows as the paper prints them."""
        return [
            [label, *(" / ".join(map(self._show, cell)) for cell in cells)]
            for label, cells in self.rows.items()
        ]

    def _show(self, figure: float | None) -> str:
        if figure is None:
            return "-"
        return f"{100 * figure:+z.1f}" if self.in_points else f"{figure:z.3f}".replace("0.", ".", 1)


def paper_tables(points: Iterable[Point], test_sets: Sequence[TestSet]) -> list[Table]:
    models = distinct(points)
    titles = [test_set.title for test_set in test_sets]

    def by_method(
        among: Sequence[Point], figure: Callable[[Sequence[Point], str], float | None], prefix: str
    ) -> dict[str, list[Cell]]:
        rows = {}
        for method in FOUR_METHODS:
            own = _matching(among, {"method": method})
            rows[prefix + METHOD_NAMES[method]] = [
                tuple(figure(own, name) for name in score_titles(each)) for each in test_sets
            ]
        return rows

    def best_among(number: int, title: str, among: Sequence[Point]) -> Table:
        return Table(number, title, "Method", titles, by_method(among, _highest, ""))

    subsampled = [point for point in models if point.choices["subsample"]]
    cross_validated: dict[str, list[Cell]] = {}
    for window in WINDOWS:
        among = _matching(models, {"window": window})
        cross_validated |= by_method(among, _cross_validated, f"{window:<3} ")
    return [
        best_among(2, "Vanilla settings", _matching(models, VANILLA)),
        best_among(3, "word2vec's settings", _matching(subsampled, WORD2VEC_STYLE)),
        best_among(
            4,
            "The best of each method at window 2, chosen on the test data",
            _matching(models, {"window": 2}),
        ),
        Table(5, "Tuned by two-fold cross-validation", "win Method", titles, cross_validated),
        _by_eigenvalue_weight(models, test_sets),
        _gains(models, test_sets),
    ]


def _by_eigenvalue_weight(models: Sequence[Point], test_sets: Sequence[TestSet]) -> Table:
    names = [each.name for each in test_sets if isinstance(each, SimilaritySet)]

    def mean_similarity(window: int, eig: float) -> Cell:
        own = _matching(models, {**VANILLA, "method": "svd", "window": window, "eig": eig})
        values = [value for name in names if (value := _highest(own, name)) is not None]
        return (fmean(values) if values else None,)

    rows = {str(window): [mean_similarity(window, eig) for eig in EIGS] for window in WINDOWS}
    title = "SVD's mean similarity score by eigenvalue weight, vanilla settings"
    return Table(6, title, "win", [f"eig {eig:g}" for eig in EIGS], rows)


def _gains(models: Sequence[Point], test_sets: Sequence[TestSet]) -> Table:
    names = [list(score_titles(each))[-1] for each in test_sets]  # 3CosMul, for analogies.
    rows = {}
    for label, (setting, is_on) in _SWITCHES.items():
        for method in (method for method in FOUR_METHODS if _reads(method, setting)):
            own = _matching(models, {"method": method})
            on = [point for point in own if point.settings and is_on(point.settings)]
            off = [point for point in own if point not in on]
            rows[f"{label:<9}{METHOD_NAMES[method]}"] = [_gain(on, off, name) for name in names]
    title = "The best model with a setting minus the best without, in points; analogies by 3CosMul"
    columns = [test_set.title for test_set in test_sets]
    return Table(8, title, "Setting  Method", columns, rows, in_points=True)


def _gain(on: Sequence[Point], off: Sequence[Point], score: str) -> Cell:
    better, baseline = _highest(on, score), _highest(off, score)
    return (None if better is None or baseline is None else better - baseline,)


def _matching(points: Sequence[Point], choices: Choices) -> list[Point]:
    """The points that agree with `choices` in every setting that they do not ignore."""
    return [
        point
        for point in points
        if (settings := point.settings)
        and all(
            settings.value(name) == value or why_ignored(settings, name)
            for name, value in choices.items()
        )
    ]


def _highest(points: Sequence[Point], score: str) -> float | None:
    """The grid has one vocabulary, so all of its models cover the same items."""
    values = (point.scores[score].value for point in points if point.scores)
    return max((value for value in values if value is not None), default=None)


def _cross_validated(points: Sequence[Point], score: str) -> float | None:
    return next((best.cross_validated for best in best_settings(points, score).values()), None)


def _reads(method: str, setting: str) -> bool:
    """The paper's GloVe is plain, so it has no use for α."""
    return not why_ignored(Settings(method=method), setting)
