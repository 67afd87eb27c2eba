"""Which models the lessons train, and which they put side by side on Compare.

Each experiment starts with the model that its lesson shows. Lessons may build on the first panel,
so a student who comes back from Compare finds the lesson as it was.
"""

from dataclasses import replace

from engine.settings import METHODS, SPECS, Settings, in_effect

ON_THE_BLACKBOARD = Settings(
    method="ppmi", window=2, weighting="flat", subsample=0, min_count=1, alpha=1, shift=1
)
"""No trick is on, so that the typed text can be counted by hand."""

RIVALS = {"window": "a window one wider", "eig": "p moved by 0.1", "method": "SGNS for SVD"}
OPENING_RIVAL = "window"
OPENING_UNSEEN = 1

_NARROW, _WIDE = 2, 10
_USUAL_ALPHA = SPECS["alpha"].default
_USUAL_SHIFT = SPECS["shift"].default_for("sgns")


def for_method(base: Settings, method: str) -> Settings:
    """`base` for another method, and with the plain word vectors that the formulas describe.

    A setting whose default depends on the method does not carry over: k = 1 is no shift for
    counting, but far too few negatives for SGNS.
    """
    is_kin = METHODS[base.method].defaults == METHODS[method].defaults
    own = {name: None for name, spec in SPECS.items() if spec.method_defaults and not is_kin}
    return replace(base, **own, method=method, add_context=False, normalize="row", unseen=0)  # type: ignore[arg-type]


def smoothed(base: Settings) -> Settings:
    """Where the PPMI lesson starts on a real corpus. At α = 1 it would have nothing to show."""
    return replace(for_method(base, "ppmi"), alpha=_USUAL_ALPHA, shift=1)


def rival(first: Settings, change: str) -> Settings:
    """The SVD model `first`, with one of the `RIVALS` changes."""
    if change == "eig":
        return replace(first, eig=round(first.eig + (0.1 if first.eig < 0.5 else -0.1), 10))
    if change == "window":
        return replace(first, window=first.window + 1)
    return for_method(first, "sgns")


def window_experiment(base: Settings, counted: Settings) -> list[Settings]:
    """Only the window carries over: thresholds that suit a few lines would ruin a corpus."""
    first = replace(base, window=counted.window, weighting=counted.weighting)
    return [first, replace(first, window=_WIDE if 2 * first.window <= _WIDE else _NARROW)]


def ppmi_experiment(shown: Settings) -> list[Settings]:
    """`shown`, then with α changed, and with k."""
    return [
        shown,
        replace(shown, alpha=_USUAL_ALPHA if shown.alpha == 1 else 1),
        replace(shown, shift=_USUAL_SHIFT if shown.value("shift") == 1 else 1),
    ]


def svd_experiment(shown: Settings) -> list[Settings]:
    return [replace(shown, eig=eig) for eig in dict.fromkeys([shown.eig, 1, 0.5, 0])]


def sgns_experiment(shown: Settings) -> list[Settings]:
    """SGNS, and SVD of the shifted matrix that SGNS aims at."""
    return [shown, replace(for_method(shown, "svd"), shift=shown.value("shift"))]


def glove_experiment(shown: Settings) -> list[Settings]:
    return [shown, replace(shown, add_context=True)]


def lesson_settings(base: Settings) -> list[Settings]:
    """Every distinct model that the lessons, and their buttons, train at their opening controls.

    `base` is the first panel's settings, with the corpus's suggestions applied.
    """
    svd = for_method(base, "svd")
    models = [
        *window_experiment(base, ON_THE_BLACKBOARD),
        *ppmi_experiment(smoothed(base)),
        *svd_experiment(svd),
        *sgns_experiment(for_method(base, "sgns")),
        *glove_experiment(for_method(base, "glove")),
        replace(for_method(base, "glove"), unseen=OPENING_UNSEEN),
        rival(svd, OPENING_RIVAL),
    ]
    return list({tuple(in_effect(model).items()): model for model in models}.values())
