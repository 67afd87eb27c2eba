"""Checking the sentence at the top with five seeds, since its “chance” leaves the seed out."""

import streamlit as st

from dashboard.compare import presenting
from dashboard.compare.scores import Board
from dashboard.state.slots import Area, Place, slot_at
from dashboard.ui.seed_check import CHECK, seed_check
from dashboard.ui.status import status
from dashboard.ui.text import plain
from engine.analysis.contrast import Differences
from engine.analysis.headlines import plain_title
from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import TWINS, TestSet
from engine.experiments.wording import over_five_seeds

_PLACE = Place(Area.PANELS, "five seeds")


def show(board: Board) -> None:
    if presenting.is_on():
        return
    subjects = board.compared
    models = [(each.corpus, each.settings) for each in subjects if each.corpus]
    has_verdict = board.contrast and any(board.contrast.differences)
    # It is there even when empty, so that the panels below are not drawn anew.
    with st.container(key="five-seeds", gap="xxsmall"):
        if not has_verdict or len(models) < len(subjects):  # Saved vectors cannot be retrained.
            slot_at(_PLACE).refuse(None)
            return
        first, *others = subjects
        owners = tuple(owner for each in subjects for owner in each.owners)
        slot = seed_check(_PLACE, models, _test_sets(board), owners)
        status(slot, CHECK, quiet=True)
        if slot.result and board.contrast:
            checks = zip(others, board.contrast.differences, slot.result, strict=True)
            for other, with_one, with_five in checks:
                titles = _told(board, with_one, with_five)
                plain(over_five_seeds(first.label, other.label, with_five, titles))


def _test_sets(board: Board) -> tuple[TestSet, ...]:
    """Where only twins give a verdict, the models themselves need no training."""
    if not (board.has_twins and board.contrast):
        return board.compared[0].test_sets
    judged = {name for each in board.contrast.differences for name in each}
    every = (*board.compared[0].test_sets, TWINS)
    return tuple(each for each in every if judged.intersection(score_titles(each)))


def _told(board: Board, with_one: Differences, with_five: Differences) -> dict[str, str]:
    """The headline scores' titles. If no star is among them, the first score with one too."""
    starred = [
        name for found in (with_one, with_five) for name in found if found[name].beyond_chance
    ]
    names = board.headlines
    names += [] if set(names) & set(starred) else starred[:1]
    return {name: plain_title(name, board.titles[name]) for name in names}
