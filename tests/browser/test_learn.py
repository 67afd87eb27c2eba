"""A student's walk through the six lessons."""

import math
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import driving

TOYLAND = "toyland~subsample-0~dim-32"


def open_lesson(page, server, lesson, panel=TOYLAND, **choices):
    parameters = {f"x.{name}": value for name, value in {"lesson": lesson, **choices}.items()}
    driving.visit(page, f"{server.url}/learn?{urlencode({'a': panel, **parameters, 'v': 1})}")
    # The page runs once more for each result that it has waited for.
    page.locator(".st-key-question").wait_for(timeout=driving.PATIENCE_MS)


def formulas(page):
    assert page.locator(".katex-error").count() == 0
    return " ".join(page.locator(".katex-display annotation").all_text_contents())


def asked(page, pattern):
    """The numbers that `pattern` finds in the question."""
    question = page.locator(".st-key-question")
    expect(question).to_contain_text(re.compile(pattern), timeout=driving.PATIENCE_MS)
    return [float(number) for number in re.search(pattern, question.inner_text()).groups()]


def answer(page, value, verdict="Right."):
    """Choose the option that is, or is nearest to, `value`."""
    question = page.locator(".st-key-question")
    if not isinstance(value, str):
        options = question.get_by_role("radiogroup").inner_text().split()
        value = min(options, key=lambda option: abs(float(option.replace("−", "-")) - value))
    question.get_by_text(value, exact=True).click()
    expect(question.locator(".lab-notice")).to_contain_text(verdict)


def experiment(page):
    """Press the button, and return the panels that Compare opens with."""
    page.get_by_role("button", name="Open on Compare").click()
    page.locator(".st-key-panel-B").wait_for()
    page.wait_for_url(re.compile("[?&]b="))
    parameters = parse_qs(urlsplit(page.url).query)
    return [set(parameters[letter][0].split("~")) for letter in "abcd" if letter in parameters]


def test_counting(page, server):
    open_lesson(page, server, "counting", f"{TOYLAND}~window-2")
    expect(page.get_by_role("radio", name="Default settings")).to_be_checked()
    driving.type_into(page, "Your text", "a b c d\na b odd c d")
    contexts = page.locator(".lesson-line .context b")
    expect(contexts).to_have_text(["a", "odd", "c"])
    driving.slide(page, "Minimum count", 1)
    expect(contexts).to_have_text(["a", "c", "d"])
    expect(page.locator(".lesson-line .rare b")).to_have_text("odd")
    asked(page, "row “a” and column “d” holds 0. What will it hold with a window of 3")
    answer(page, 0, "Not quite.")
    answer(page, 2)
    driving.slide(page, "Window", 1)  # The question stays while the student checks it.
    expect(page.locator(".st-key-question .lab-notice")).to_contain_text("Right.")
    driving.click(page, "Ask about the numbers now on show")
    asked(page, "window of 4")

    lesson = page.url
    first, second = experiment(page)
    assert first ^ second == {"window-3", "window-10"}
    driving.settle(page)
    page.go_back()
    asked(page, "window of 4")
    driving.settle(page)
    assert page.url == lesson


def test_the_other_lessons_on_a_phone(page, server):
    def go_on(lesson):
        """Return the panels of this lesson's experiment, once nothing is seen to be cut off."""
        widths = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
        assert max(page.locator(".katex-display").evaluate_all(widths)) <= 2
        panels = re.findall("(?m)^[A-D]: (.*)", page.locator(".st-key-experiment").inner_text())
        driving.click(page, lesson)
        return panels

    text = {"lesson-text": "a b\na b\na b\na c\nd e\nd e"}
    open_lesson(page, server, "ppmi", f"{TOYLAND}~method-glove", **text)
    driving.click_point(page, "counts", 0, 1)  # Row a, column b: 3 against 4 · 3/12 by chance.
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".katex-display .mtable")).to_have_count(0)
    driving.settle(page)
    driving.slide(page, "Shift k", 1)
    assert r"\max(0,\ 1.1 - 0.69) = \mathbf{0.41}" in formulas(page)
    assert len(driving.traces(page, "survival")) == 3
    answer(page, 3)
    assert go_on("3 · SVD")[2] == "PPMI, smoothing α = 0.75, shift k = 5"

    before = driving.traces(page, "weights")[0]["y"]
    driving.slide(page, "Eigenvalue weight", 10)
    assert driving.traces(page, "weights")[0]["y"] == pytest.approx([y**2 for y in before], 1e-4)
    first, last, eig = asked(page, r"is ([\d.]+) and the last is ([\d.]+)\. At p = ([\d.]+),")
    answer(page, (first / last) ** eig)
    assert [panel.split()[-1] for panel in go_on("4 · SGNS")] == ["1", "0.5", "0"]

    [real, *_] = driving.table_rows(page, "update")
    driving.slide(page, "Update number", 1)
    assert driving.table_rows(page, "update")[0]["w·c"] == real["w·c after"] != real["w·c"]
    pmi, shift = asked(page, r"PMI of ([-\d.]+)\. With (\d+) negatives")
    assert r"- 1.61 =" in formulas(page)
    answer(page, pmi - math.log(shift))
    driving.click(page, "SGNS in plain NumPy")
    expect(page.locator(".st-key-source-sgns code")).to_contain_text("labels - sigmoid(w @ c.T)")
    assert go_on("5 · GloVe") == ["SGNS", "SVD"]

    driving.slide(page, "Full-weight count", 1)
    [count] = asked(page, r"count of ([\d.]+)\. With x_max at 30,")
    assert r"\frac{x}{30}" in formulas(page)
    answer(page, (count / 30) ** 0.75)
    assert [panel.split()[-1] for panel in go_on("6 · Scoring")] == ["no", "yes"]

    expect(page.get_by_role("button", name="B wins")).to_be_visible()
    assert not re.search("B's score minus|A scores", page.inner_text("body"))
    driving.click(page, "B wins")
    expect(page.locator(".lab-answer")).to_contain_text("You bet “B wins”.")
    asked(page, "On these 628 pairs")
    driving.slide(page, "Pairs in the test", -1)
    asked(page, "On these 500 pairs")
    low, _, high = driving.traces(page, "intervals")[-2]["y"]
    assert low < 0 < high
    answer(page, "These pairs cannot tell them apart")
    driving.choose(page, "Model B is model A with", "p moved by 0.1")
    expect(page.get_by_role("button", name="B wins")).to_be_visible()


def test_odd_choices_saved_vectors_and_an_uncovered_corpus_still_teach(page, server):
    odd = {"counting.window": "9999", "counting.centre": "-1", "counting.subsample": "nan"}
    open_lesson(page, server, "seventh", f"run.{'0' * 32}", **odd, **{"lesson-text": "<b>x</b>!"})
    expect(page.locator(".lesson-line b")).to_have_text(["b", "x", "b"])
    asked(page, "window of 3")
    driving.type_into(page, "Your text", "word")
    expect(page.locator(".lab-notice")).to_contain_text("nothing to count")
    expect(page.locator(".st-key-experiment")).to_contain_text("On WordNet")

    driving.choose(page, "Corpus", "Blackboard")
    driving.click(page, "6 · Scoring")
    expect(page.locator(".lab-notice")).to_contain_text("the scores below are from WordNet")
    expect(page.get_by_role("combobox", name="Test set")).to_have_value("SimLex-999")
    assert max(driving.traces(page, "coverage")[1]["x"]) < 0.01
