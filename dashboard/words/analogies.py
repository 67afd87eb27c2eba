"""One analogy in every panel: the answers by both rules, and the offsets as arrows."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.choices import WordsChoice, choose
from dashboard.state.panels import PanelState, Trained
from dashboard.state.sources import word_groups
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, chart, table
from dashboard.ui.window import panel_width
from dashboard.words import accuracy, choices, frames
from dashboard.words.arrows import arrows_figure
from engine.analysis.analogy_answers import Offsets, Solution, solve
from engine.analysis.examples import Question, analogy_questions
from engine.analysis.neighbors import Unknown
from engine.model import RULES

_FIELDS = {
    WordsChoice.A: "This word",
    WordsChoice.A_STAR: "is to",
    WordsChoice.B: "as",
    WordsChoice.EXPECTED: "is to (optional)",
}


def show(states: Sequence[PanelState]) -> None:
    examples = _examples(states)
    default = examples[0] if examples else ("",) * len(_FIELDS)
    question = tuple(map(choices.chosen_word, _FIELDS, default))
    allow_inputs = WordsChoice.INPUTS.text() == "yes"
    a, a_star, b, expected = question

    def solving(_: PanelState, trained: Trained) -> Task[Solution | Unknown] | None:
        if not (a and a_star and b):
            return None
        return frames.about_words(
            trained,
            ("analogy", expected, allow_inputs),
            [a, a_star, b],
            lambda _: solve(trained.model, (a, a_star, b), expected, allow_inputs),
        )

    slots = frames.ask_each("analogies", states, solving)
    _controls(question, examples, allow_inputs)
    for state in frames.frames(states):
        found = frames.outcome(slots[state.index])
        if isinstance(found, Solution):
            _answers(state, found)
            if found.offsets:
                _arrows(state, found.offsets, panel_width(len(states)))
            found = found.unknown
        elif found is None and examples and not (a and a_star and b):
            notice("Type the first three words, or take another example.")
        if found:
            frames.show_unknown(found, state, partial(_respell, question, found.word))
    small(
        "Both rules look for a word that is like the second and third and unlike the first: "
        "3CosAdd adds the cosines, and 3CosMul multiplies them. The input words are usually "
        "barred, because one of them so often wins. The grey arrow repeats the first offset from "
        "the third word, and ends at the target. The picture is the plane through the three input "
        "words, so all others are further off than they look."
    )
    accuracy.show(states, _ask)


def _examples(states: Sequence[PanelState]) -> list[Question]:
    test_sets, groups = accuracy.analogy_sets(states), word_groups()
    slot = frames.ask_all(
        "analogies examples",
        states,
        (*test_sets, *groups),
        lambda models: analogy_questions(models, test_sets, groups),
    )
    return frames.on_show(slot) or []


def _ask(question: Question) -> None:
    choose(dict(zip(_FIELDS, question, strict=True)))


def _respell(question: Question, old: str, new: str) -> None:
    _ask(tuple(new if word == old else word for word in question))


def _set_word(question: Question, index: int, word: str) -> None:
    _ask((*question[:index], word, *question[index + 1 :]))


def _controls(question: Question, examples: list[Question], allow_inputs: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for index, (choice, label) in enumerate(_FIELDS.items()):
            apply = partial(_set_word, question, index)
            choices.word_input(label, choice.name.lower(), question[index], apply, width=140)
        following = examples.index(question) + 1 if question in examples else 0
        st.button(
            "Another example",
            disabled=not examples,
            on_click=lambda: _ask(examples[following % len(examples)]),
        )
        st.toggle(
            "Allow the input words",
            allow_inputs,
            help="Let the three words of the question be its answer. Test scores never do.",
            **bound(
                "words-inputs",
                allow_inputs,
                lambda on: WordsChoice.INPUTS.keep("yes" if on else None),
            ),
        )


def _answers(state: PanelState, found: Solution) -> None:
    if found.expected:
        frames.figures(
            *(
                (f"“{found.expected}” by {RULES[rule]}", _place(answers.rank))
                for rule, answers in found.rules.items()
            )
        )
    rows = [
        (*add, *mul) for add, mul in zip(*(each.best for each in found.rules.values()), strict=True)
    ]
    if not rows:
        notice("No word is left to be the answer. Allow the input words, or add text.")
        return
    table(
        f"answers-{state.letter}",
        [RULES["add"], "Sum", RULES["mul"], "Ratio"],
        rows,
        {"Sum": "%.3f", "Ratio": "%.3f"},
    )


def _place(rank: int | None) -> str:
    return "barred" if rank is None else f"rank {rank:,}"


def _arrows(state: PanelState, offsets: Offsets, width: int) -> None:
    chart(
        f"offsets-{state.letter}",
        arrows_figure(offsets, width),
        f"The analogy's two offsets as arrows in panel {state.letter}",
    )
    a, a_star, b, answer = offsets.words[:4]
    small(
        f"{a} → {a_star} and {b} → {answer} have a cosine of {offsets.cosine:z.2f}; 1 is parallel."
    )
