"""One analogy in every panel: the answers by both rules, and the offsets as arrows."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.choices import Choice, WordsChoice, choose
from dashboard.state.panels import PanelState, Trained
from dashboard.state.sources import word_groups
from dashboard.ui.results import latest, on_show
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, chart, table
from dashboard.ui.window import panel_width
from dashboard.words import accuracy, choices, frames
from dashboard.words.arrows import arrows_figure
from engine.analysis.analogy_answers import Offsets, Solution, solve
from engine.analysis.examples import Question, analogy_questions
from engine.analysis.neighbors import Unknown

_FIELDS: dict[Choice, str] = {
    WordsChoice.A: "This word",
    WordsChoice.A_STAR: "is to",
    WordsChoice.B: "as",
    WordsChoice.EXPECTED: "is to (optional)",
}
_WAYS = {"add": "adding", "mul": "multiplying"}


def show(states: Sequence[PanelState]) -> None:
    examples = _examples(states)
    default = examples[0] if examples else ("",) * len(_FIELDS)
    if any(choice.is_made for choice in _FIELDS):  # The example's answer is not this question's.
        default = (*default[:3], "")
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
    known = [examples, *(each.items for each in accuracy.analogy_sets(states))]
    _controls(question, any(question in each for each in known), examples, allow_inputs)
    for state in frames.frames(states):
        found = latest(slots[state.index], "Run")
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
        "one adds the cosines (3CosAdd), and one multiplies them (3CosMul). Inputs are usually "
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
    return on_show(slot) or []


def _ask(question: Question) -> None:
    choose(dict(zip(_FIELDS, question, strict=True)))


def _respell(question: Question, old: str, new: str) -> None:
    _ask(tuple(new if word == old else word for word in question))


def _set_word(question: Question, is_ours: bool, choice: Choice, word: str) -> None:
    """An answer that came with an example goes with it. One that the user typed stays."""
    choices.edit(dict(zip(_FIELDS, question, strict=True)), choice, word)
    if is_ours and WordsChoice.EXPECTED.text() == question[3]:
        WordsChoice.EXPECTED.keep("")


def _controls(
    question: Question, is_ours: bool, examples: list[Question], allow_inputs: bool
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for index, (choice, label) in enumerate(_FIELDS.items()):
            apply = partial(_set_word, question, is_ours, choice)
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
    cells = [("The model's answer", word) for word, _ in found.rules["add"].best[:1]]
    if found.expected:
        cells += [
            (f"“{found.expected}” by {_WAYS[rule]}", _place(answers.rank))
            for rule, answers in found.rules.items()
        ]
    frames.figures(*cells)
    rows = [
        (*add, *mul) for add, mul in zip(*(each.best for each in found.rules.values()), strict=True)
    ]
    if not rows:
        notice("No word is left to be the answer. Allow the input words, or add text.")
        return
    table(
        f"answers-{state.letter}",
        ["By adding", "Sum", "By multiplying", "Ratio"],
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
    a, a_star, b, b_star = offsets.words[:4]
    small(
        f"{a} → {a_star} and {b} → {b_star} have a cosine of {offsets.cosine:z.2f}; 1 is parallel."
    )
