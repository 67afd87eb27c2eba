"""The panels' scores, and how the panels compare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from dashboard.compare import twins
from dashboard.server.jobs import Task
from dashboard.server.live.scene import Spot, Subject, before_and_after
from dashboard.server.live.work import contrasting
from dashboard.state.panels import PanelState, analogy_slot, corpus_of
from dashboard.state.slots import Area, Place, Slot, need, request, settle
from dashboard.state.sources import owners_of, test_sets_for
from dashboard.state.visit import visit
from dashboard.ui.status import watch
from engine.analysis.contrast import Contrast, Differences, Portrait
from engine.analysis.headlines import headlines, outdone_by_twins
from engine.analysis.measurements import neighborhoods_of
from engine.analysis.neighborhoods import Neighborhoods
from engine.evaluation.scores import Score, score_titles
from engine.evaluation.test_sets import TWINS
from engine.experiments.tracks import SLIDERS
from engine.runtime.fingerprints import fingerprint
from engine.settings import SPECS
from engine.workspace import Workspace

Scores = Mapping[str, Score]


@dataclass(frozen=True, eq=False)
class Board:
    states: Sequence[PanelState]
    subjects: tuple[Subject, ...]
    scores: dict[int, Scores]
    """For each panel that is up to date, the scores that are in so far."""
    titles: dict[str, str]
    """Every score that some panel has or will have, and twins."""
    has_twins: bool
    """Whether the panels are scored on twins."""
    is_complete: bool
    before: Subject | None
    """What a lone panel showed last."""
    contrast: Contrast | None = None

    @cached_property
    def offered(self) -> list[str]:
        """The scores that have a value in some panel, or may yet get one."""

        def gives_score(name: str) -> bool:
            have = [scores[name] for scores in self.scores.values() if name in scores]
            is_final = self.is_complete and self.scores
            return any(score.value is not None for score in have) or not (have or is_final)

        left_out = outdone_by_twins([*self.scores.values()]) if self.has_twins else set()
        others = [name for name in self.titles if name not in (*left_out, TWINS.name)]
        offers_twins = self.has_twins or any(map(twins.are_possible, self.states))
        return [*filter(gives_score, others), *[TWINS.name] * offers_twins]

    @property
    def headlines(self) -> list[str]:
        scored = (name for name in self.offered if name != TWINS.name or self.has_twins)
        return headlines(scored, visit().view.score)

    @property
    def picked(self) -> str:
        """The score on the curves."""
        score = visit().view.score
        return score if score in self.offered else next(iter(self.headlines), "")

    @property
    def compared(self) -> tuple[Subject, ...]:
        return before_and_after(self.before, *self.subjects) if self.before else self.subjects

    def differences(self, index: int) -> Differences:
        """That panel minus the first."""
        return self.contrast.differences[index - 1] if self.contrast and index else {}


@dataclass
class _Lone:
    """A lone panel's last two finished models."""

    before: Subject | None = None
    latest: Subject | None = None


def scoreboard(states: Sequence[PanelState]) -> Board:
    analogies = [analogy_slot(state) for state in states]
    samples = {state.index: _neighborhoods(state) for state in states if state.is_current}
    slots: list[Slot] = [*analogies, *samples.values()]
    settle(slots)
    has_twins = twins.are_wanted(states, analogies)
    awaiting_twins = twins.advance(states, has_twins)
    for slot in (*slots, *map(twins.slot_of, states)):
        watch(slot)
    scores: dict[int, Scores] = {}
    subjects = []
    for state in states:
        portrait = None
        if state.is_current and state.trained:
            model, answers = state.trained.model, analogies[state.index]
            later = (answers.result or {}) | (twins.slot_of(state).result or {})
            own = scores[state.index] = state.trained.similarities | later
            is_scored = not (answers.is_working or state.index in awaiting_twins)
            if is_scored and (sample := samples[state.index].result):
                portrait = Portrait(model.key, model.settings, model.origin, own, sample)
        subjects.append(_subject(state, portrait))
    sets = (test_set for subject in subjects for test_set in subject.test_sets)
    titles = {name: title for each in sets for name, title in score_titles(each).items()}
    titles |= score_titles(TWINS)
    is_complete = not (awaiting_twins or any(slot.is_working for slot in analogies))
    return Board(states, tuple(subjects), scores, titles, has_twins, is_complete, _before(subjects))


def with_contrast(board: Board) -> Board:
    if len(board.compared) < 2 or not all(subject.portrait for subject in board.compared):
        return board
    task = contrasting(board.compared, board.picked)
    slot = need(Place(Area.PANELS, "contrast"), task)
    watch(slot)
    return replace(board, contrast=slot.result)


def _neighborhoods(state: PanelState) -> Slot[Neighborhoods]:
    assert state.trained
    measure = partial(neighborhoods_of, state.trained.model, cache=state.trained.cache)
    task = Task(("neighborhoods", state.trained.key), measure, owners=state.trained.owners)
    return request(Place(Area.PANELS, "neighborhoods", state.index), task)


def _subject(state: PanelState, portrait: Portrait | None) -> Subject:
    panel, corpus = state.panel, corpus_of(state.index)
    test_sets, owners = test_sets_for(panel.source), owners_of(panel.source)
    base = fingerprint(
        panel.source,
        corpus and (corpus.name, corpus.fingerprint, repr(corpus.options)),
        [panel.settings.value(name) for name in SPECS if name not in SLIDERS],
        [(each.name, each.fingerprint) for each in test_sets],
        owners,
    )
    spot = Spot(base, tuple(float(panel.settings.value(name)) for name in SLIDERS))
    exists = partial(_still_exist, visit().workspace, owners)
    return Subject(state.letter, spot, panel.settings, corpus, test_sets, owners, exists, portrait)


def _still_exist(workspace: Workspace, item_ids: Sequence[str]) -> bool:
    return all(map(workspace.get, item_ids))


def _before(subjects: Sequence[Subject]) -> Subject | None:
    lone, now = visit().kept(_Lone), subjects[0]
    if len(subjects) > 1 or (lone.latest and lone.latest.corpus is not now.corpus):
        lone.before = lone.latest = None
    if lone.latest and lone.latest.spot != now.spot:
        lone.before, lone.latest = lone.latest, None
    if len(subjects) == 1 and now.corpus and now.portrait:
        lone.latest = now
    before = lone.before
    is_comparable = before and before.corpus is now.corpus and before.test_sets == now.test_sets
    return before if before and is_comparable and before.spot != now.spot else None
