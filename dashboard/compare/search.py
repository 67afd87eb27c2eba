"""Find good settings: its button, its progress, and opening what it found."""

import dataclasses
from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard.compare import presenting
from dashboard.compare.scores import Board
from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live.scene import Subject
from dashboard.state import actions
from dashboard.state.slots import Area, Place, Slot, request, slot_at
from dashboard.state.sources import title_of
from dashboard.state.view import LETTERS, Panel
from dashboard.state.visit import visit
from dashboard.ui.status import status
from dashboard.ui.text import notice, plain, small
from dashboard.ui.widgets import bound, select
from engine.analysis.headlines import plain_title
from engine.errors import Error
from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import TWINS
from engine.evaluation.twins import texts_trained
from engine.experiments.moves import VOCABULARY
from engine.experiments.search import Found, Search
from engine.experiments.search_wording import changes, grounds, on_twins, so_far, verdict
from engine.settings import METHOD_NAMES, Settings
from engine.text.suggestions import suggested_values
from engine.training.costs import duration, seconds_needed

TITLE = "Find good settings"

_PLACE = Place(Area.PANELS, "search")
_POPOVER = "find-settings"
_SHORTEST, _LONGEST = 5, 24 * 3600
_KEPT = ("method", *VOCABULARY, "seed", "hogwild")
"""What a search takes from the panel. The rest starts from the corpus's defaults."""


@dataclass
class _Form:
    """It outlasts the popover."""

    panel: int = 0
    score: str = ""
    seconds: int = 60


@dataclass
class _Latest:
    """The last search that this tab started."""

    task: Task | None = None
    panel: Panel | None = None
    score: str = ""
    """For the curves, if they were showing another."""
    title: str = ""
    found: Found | None = None
    """Once it has ended."""
    where: str = ""
    """What was done with the result."""


def button(board: Board) -> None:
    popover = st.popover(TITLE, icon=":material/target:", key=_POPOVER, on_change="rerun")
    if popover.open:
        with popover.container(width=400, gap="xsmall"):
            _form(board)


def take_result() -> None:
    """Once the search has ended or been cancelled, open its best. Call before the panels train."""
    latest, slot = visit().kept(_Latest), slot_at(_PLACE)
    if latest.task is None or latest.panel is None:
        return
    if slot.task is None:  # Its corpus or test set was deleted.
        visit().keep(_Latest())
        return
    slot.catch_up()
    if latest.found or slot.is_working or slot.error:
        return
    if not slot.parts:  # It was cancelled before anything was scored.
        _dismiss()
        return
    found = latest.found = slot.parts[-1]
    if not changes(found):
        return
    panels, best = visit().view.panels, _with(latest.panel, found.best)
    if best in panels:
        latest.where = f"It is panel {LETTERS[panels.index(best)]}."
    elif actions.current_question(exactly=True) and panels[0].source == best.source:
        _show_pair()  # A ready question holds nothing of the reader's.
    elif len(panels) < len(LETTERS):
        visit().change(panels=(*panels, best), score=latest.score or visit().view.score)
        latest.where = f"It is the new panel {LETTERS[len(panels)]}."
    else:
        latest.where = "All four panels are in use, so it is not on show."


def show() -> None:
    latest, slot = visit().kept(_Latest), slot_at(_PLACE)
    # It is there even when empty, so that the panels below are not drawn anew.
    with st.container(key="search", gap="xxsmall"):
        if latest.task is None or latest.panel is None:
            return
        if slot.is_working:
            status(slot, prefix=f"{so_far(slot.parts[-1])} " if slot.parts else "")
        elif not presenting.is_on():
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                _outcome(latest, latest.panel, slot)
                close = ":material/close:"
                st.button(close, "close-search", "Close", _dismiss, type="tertiary")


def _outcome(latest: _Latest, panel: Panel, slot: Slot) -> None:
    with st.container(gap=None, key="search-outcome"):
        if (found := latest.found) is None:
            notice(slot.error or "", "warning")
            return
        is_elsewhere = any(each.source != panel.source for each in visit().view.panels)
        corpus = f"On {title_of(panel.source)}: " if is_elsewhere else ""
        plain(corpus + verdict(found, latest.title))
        pair = _pair(panel, found)
        is_shown = pair[1] in visit().view.panels
        # The panels may have changed since.
        where = latest.where if is_shown or "in use" in latest.where else ""
        flatters = " Scores below use both." if is_shown and found.gain else ""
        small(f"{where} {grounds(found, slot.is_cancelled)}{flatters}".strip())
    if changes(found) and visit().view.panels != pair:
        about = "In place of the panels on show. The browser's Back brings those back."
        st.button("Compare with the defaults", help=about, on_click=_show_pair, size="small")


def _form(board: Board) -> None:
    form = visit().kept(_Form)
    panels = {
        index: f"{METHOD_NAMES[each.settings.method]} on {each.corpus.name}"
        for index, each in enumerate(board.subjects)
        if each.corpus
    }
    if not panels:
        notice("A search needs a corpus to train on. Choose one, or wait until it has been read.")
        return
    # Panels that differ only in what is searched would be the same search.
    starts = {(panels[i], _start_of(board.subjects[i])): i for i in reversed(panels)}
    offered = {index: f"{LETTERS[index]}: {panels[index]}" for index in sorted(starts.values())}
    index = form.panel if form.panel in offered else next(iter(offered))
    if len(offered) > 1:
        select("For panel", "search-panel", offered, index, partial(setattr, form, "panel"))
    else:
        small(f"For {panels[index]}.")
    subject = board.subjects[index]
    own = score_titles(*subject.test_sets, TWINS)
    titles = {name: _capitalized(name, own[name]) for name in board.offered if name in own}
    if not titles:
        notice("There is no score to search against: no test set covers this little text.")
        return
    score = next(name for name in (form.score, board.picked, *titles) if name in titles)
    longest = int(min(_LONGEST, lab().allowance.job_seconds))
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        keep = partial(setattr, form, "score")
        select("Score to raise", "search-score", titles, score, keep, filter_mode=None)
        binding = bound("search-seconds", form.seconds, partial(setattr, form, "seconds"))
        label = f"Seconds, up to {longest}" if lab().is_classroom else "Seconds"
        st.number_input(label, _SHORTEST, longest, form.seconds, 15, width=140, **binding)
    small(_about(subject, score))
    is_running = slot_at(_PLACE).is_working
    st.button(
        "Search",
        type="primary",
        disabled=is_running,
        on_click=_start,
        args=(board, index, score),
    )
    if is_running:
        small("A search is under way. Cancel it to start another.")


def _about(subject: Subject, score: str) -> str:
    assert subject.corpus
    texts = texts_trained(subject.corpus, [TWINS])
    try:
        each = f" A model takes about {duration(seconds_needed([(texts[0], _start_of(subject))]))}."
    except Error:  # The panel says why.
        each = ""
    return (
        "It starts from the defaults and keeps your vocabulary. Half of the test items choose, and "
        f"the other half tell what was gained.{each}"
        + (f" {on_twins(subject.settings.method)}" if score == TWINS.name else "")
    )


def _capitalized(name: str, title: str) -> str:
    plain_words = plain_title(name, title)
    return title if plain_words == title else plain_words.capitalize()


def _start_of(subject: Subject) -> Settings:
    assert subject.corpus
    kept = {name: getattr(subject.settings, name) for name in _KEPT}
    return Settings(**suggested_values(subject.corpus) | kept)


def _start(board: Board, index: int, score: str) -> None:
    subject, title = board.subjects[index], plain_title(score, board.titles[score])
    corpus, defaults, seconds = subject.corpus, _start_of(subject), visit().kept(_Form).seconds
    assert corpus
    test_set = next(each for each in (*subject.test_sets, TWINS) if score in score_titles(each))
    search = Search(corpus, defaults, test_set, score, seconds, lab().cache, (), lab().job_bytes)
    # How far it gets depends on the cache and the load, so no earlier search stands in for it.
    task: Task = Task(("search", object()), search.run, seconds, subject.owners, lane="long")
    request(_PLACE, task, on_demand=True).start()
    visit().keep(_Latest(task, board.states[index].panel, score * (score != board.picked), title))
    st.session_state[_POPOVER] = False


def _dismiss() -> None:
    slot_at(_PLACE).refuse(None)
    visit().keep(_Latest())


def _show_pair() -> None:
    latest = visit().kept(_Latest)
    if latest.panel and latest.found:
        pair = _pair(latest.panel, latest.found)
        visit().change(panels=pair, score=latest.score or visit().view.score)
        latest.where = "It is now panel B, and A the defaults; Back undoes that."


def _pair(panel: Panel, found: Found) -> tuple[Panel, Panel]:
    return _with(panel, found.defaults), _with(panel, found.best)


def _with(panel: Panel, settings: Settings) -> Panel:
    return dataclasses.replace(panel, settings=settings, awaits_suggestions=False, chosen=None)
