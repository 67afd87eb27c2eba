"""A search's outcome as sentences, the same on the page and on the command line."""

from engine.analysis.comparison import in_words, setting_in_words
from engine.evaluation.twins import WHAT_IT_FAVOURS
from engine.experiments.search import Found
from engine.settings import METHOD_NAMES, SPECS, in_effect


def on_twins(method: str) -> str:
    """What to know about a search against twins."""
    return WHAT_IT_FAVOURS + " So the search leaves p alone." * (method in SPECS["eig"].methods)


def changes(found: Found) -> str:
    """`window 10 and p = 0.25`, or nothing while the defaults are the best."""
    usual, best = in_effect(found.defaults), in_effect(found.best)
    names = [name for name in best if best[name] != usual.get(name, found.defaults.value(name))]
    return in_words([setting_in_words(name, best[name]) for name in names])


def so_far(found: Found) -> str:
    """It leaves the held-out gain out: stopping when that looks good would make it dishonest."""
    return f"{found.tried:,} tried. Best so far: {changes(found) or 'the defaults'}."


def verdict(found: Found, title: str) -> str:
    method, gain, show = METHOD_NAMES[found.best.method], found.gain, found.score.show
    if not changes(found):
        return f"Nothing that was tried beats the defaults of {method} on {title}."
    if gain is None:
        return f"{method} with {changes(found)} gives no ranking on the held-out items of {title}."
    extent = "beyond chance" if gain.beyond_chance else "within chance"
    points, ends = gain.in_points.replace("(", "(95% interval ").split(" ", 1)
    advice = "" if gain.beyond_chance and gain.value > 0 else " The defaults will do."
    return (
        f"{method} with {changes(found)} scores {show(found.after)} on {title}, against "
        f"{show(found.before)} at the defaults: {points} points {ends}, {extent}.{advice}"
    )


def grounds(found: Found, was_stopped: bool) -> str:
    """What was tried, why it ended, and what the figures rest on."""
    models = f"{found.tried:,} model{'s' * (found.tried != 1)}"
    if was_stopped:
        text = f"Stopped after {models}."
    elif found.is_exhausted:
        text = f"Tried {models}, until no single change helped."
    else:
        text = f"Tried {models}; more time may find more."
    if found.gain:
        text += f" Chosen on half of the items, and judged on the other {found.gain.items:,}."
    return text
