"""What a study found, in words."""

from collections.abc import Sequence

from engine.analysis.change.chance import FALSE_DISCOVERIES
from engine.analysis.change.path import Move, WordPath
from engine.analysis.change.similarity import Course
from engine.analysis.change.study import Change, Step

LIMITS = "A word moves when its company changes: topic and genre do that, as well as meaning."


def how_many(step: Step) -> str:
    count = f"{step.changed_count:,}" if step.changed_count else "None"
    return (
        f"{count} of {len(step.words):,} words changed beyond chance between "
        f"{step.labels[0]} and {step.labels[1]}."
    )


def verdict(found: Change, path: WordPath, move: Move | None) -> str:
    word = f"“{path.word}”"
    if move is None:
        return f"{word} has a vector in {'only one' if path.places else 'no'} slice, so no path."
    between = f"between {path.stops[move.start].label} and {path.stops[move.end].label}"
    if move.expected is None:
        floor = found.steps[move.start].floor
        return (
            f"{word} is too rare to test {between}. That takes {floor} occurrences in each of two "
            "successive slices, over several texts."
        )
    moved = f"moved {move.distance:.2f}, against about {move.expected:.2f} by chance"
    if move.is_change:
        return f"{word} changed beyond chance {between}: it {moved}."
    among = f" among {len(found.steps[move.start].words):,} words" * (move.p < FALSE_DISCOVERIES)
    return f"{word} {moved}, {between}. That may be chance{among} (p = {move.p:.1g})."


def moves(path: WordPath) -> str:
    """Every move, for a caption."""
    listed = (
        f"{move.distance:.2f} ({'untested' if move.expected is None else f'{move.expected:.2f}'})"
        for move in path.moves
    )
    return f"Cosine distance of each move (and by chance): {', '.join(listed)}." * bool(path.moves)


def drift(word: str, courses: Sequence[Course], labels: Sequence[str]) -> str:
    """Of the similarities that leave their bands, the one that varies most."""
    if not (leaving := [course for course in courses if course.is_outside.any()]):
        if all(course.is_untested for course in courses):
            return "These words are too rare to say what chance would do."
        return f"No similarity of “{word}” varies more than chance would make it."
    course = max(leaving, key=lambda each: each.span)
    first, last = sorted(course.extremes)
    return (
        f"The similarity of “{word}” to “{course.other}” goes from {course.cosines[first]:z.2f} in "
        f"{labels[first]} to {course.cosines[last]:z.2f} in {labels[last]}."
    )
