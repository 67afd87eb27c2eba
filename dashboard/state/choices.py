"""What the pages keep in the link, beside the panels.

Links are kept for good, so a spelling here never changes. Anyone can edit a link, so what a choice
holds may be nonsense.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, unique
from typing import TypeVar

from dashboard.state.visit import visit

Option = TypeVar("Option")


class Choice(Enum):
    @property
    def is_made(self) -> bool:
        return self.value in visit().view.choices

    def text(self, default: str = "") -> str:
        return visit().view.choices.get(self.value, default)

    def one_of(self, options: Iterable[Option], default: Option | None = None) -> Option:
        """The option that was kept; otherwise `default`, or the first."""
        allowed, text = list(options), visit().view.choices.get(self.value)
        usual = allowed[0] if default is None else default
        if text is None:
            return usual
        return next((option for option in allowed if _spelled(option) == text), usual)

    def keep(self, value: object) -> None:
        """`None` goes back to the default, and out of the link."""
        choose({self: value})


def choose(values: Mapping[Choice, object]) -> None:
    """`Choice.keep` for several."""
    merged = {**visit().view.choices, **{choice.value: new for choice, new in values.items()}}
    visit().change(choices={name: _spelled(v) for name, v in merged.items() if v is not None})


def forget(*choices: Choice) -> None:
    choose(dict.fromkeys(choices))


def _spelled(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


@unique
class WordsChoice(Choice):
    PART = "words.part"
    COUNT = "words.count"
    OTHER = "words.other"
    CONTEXT = "words.context"
    RUNS = "words.runs"
    A = "words.a"
    A_STAR = "words.a_star"
    B = "words.b"
    EXPECTED = "words.expected"
    INPUTS = "words.inputs"
    ANALOGY_SET = "words.analogy_set"
    RULE = "words.rule"
    ACROSS = "words.across"
    UP = "words.up"
    PLACED = "words.placed"
    PAIR = "words.pair"
    FLOOR = "words.floor"
    SIMILARITY_SET = "words.similarity_set"
    POSITIVE = "words.positive"
    NEGATIVE = "words.negative"
    LEXICONS = "words.lexicons"


@unique
class ChangeChoice(Choice):
    PART = "change"
    TEXT = "change.text"
    FIELD = "change.by"
    PERIODS = "change.periods"
    BREAKS = "change.breaks"
    GROUPS = "change.groups"
    SETTINGS = "change.settings"
    STEP = "change.step"
    WORD = "change.word"
    OTHERS = "change.others"


@unique
class SweepChoice(Choice):
    SECTION = "sweep"
    VARY = "vary"
    VARY_VALUES = "vary.values"
    AND = "and"
    AND_VALUES = "and.values"
    METHODS = "methods"
    SEEDS = "seeds"
    BASE = "base"
    SCORE = "score"
    CLAIM = "claim"
    CLAIM_PART = "claim.part"
    STEP = "step"
    KIND = "kind"
    STOPPED = "stopped"


@unique
class LearnChoice(Choice):
    LESSON = "lesson"
    BASE = "lesson-base"
    TEXT = "lesson-text"
    COUNTING_WINDOW = "counting.window"
    COUNTING_WEIGHTING = "counting.weighting"
    COUNTING_SUBSAMPLE = "counting.subsample"
    COUNTING_SUBSAMPLE_MODE = "counting.subsample_mode"
    COUNTING_MIN_COUNT = "counting.min_count"
    COUNTING_DELETE_RARE = "counting.delete_rare"
    COUNTING_SEED = "counting.seed"
    COUNTING_CENTRE = "counting.centre"
    COUNTING_SO_FAR = "counting.so-far"
    PPMI_ALPHA = "ppmi.alpha"
    PPMI_SHIFT = "ppmi.shift"
    PPMI_WORD = "ppmi.word"
    PPMI_CONTEXT = "ppmi.context"
    PPMI_CORPUS_ALPHA = "ppmi-corpus.alpha"
    PPMI_CORPUS_SHIFT = "ppmi-corpus.shift"
    SVD_KEPT = "svd.kept"
    SVD_EIG = "svd.eig"
    SGNS_ALPHA = "sgns.alpha"
    SGNS_SHIFT = "sgns.shift"
    SGNS_UPDATE = "sgns.update"
    SGNS_RATE = "sgns.rate"
    SGNS_DRAW = "sgns.draw"
    SGNS_PAIR = "sgns.pair"
    GLOVE_X_MAX = "glove.x_max"
    GLOVE_UNSEEN = "glove.unseen"
    GLOVE_PAIR = "glove.pair"
    SCORING_SET = "scoring.set"
    SCORING_DRAW = "scoring.draw"
    SCORING_MIN_COUNT = "scoring.min_count"
    SCORING_RIVAL = "scoring.rival"
    SCORING_PAIRS = "scoring.pairs"
    SCORING_BET = "scoring.bet"

    @property
    def setting(self) -> str:
        """For a choice that holds a setting, which is spelled `lesson.setting`."""
        return self.value.rpartition(".")[2]


@unique
class DataChoice(Choice):
    SECTION = "data"
    TEXT = "text"
