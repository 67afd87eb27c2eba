"""Reading and dragging the live panels of the Compare page."""

import csv
import io

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import PATIENCE_MS, download, panel

_POINTS = """words => words.map(word => {
  const { e, f } = word.transform.baseVal.getItem(0).matrix
  return [word.dataset.word, e, f]
})"""


def shows_its_model(page, letter):
    """Wait until the panel shows the model under its thumbs, and its words have arrived."""
    exact = panel(page, letter).locator("[data-match=exact] [data-moving=false]")
    exact.wait_for(state="attached", timeout=PATIENCE_MS)


def shown_scores(page, letter):
    panel(page, letter).locator("[data-score]").first.wait_for()
    cells = panel(page, letter).locator("[data-score]").all()
    return {cell.get_attribute("data-score"): cell.locator("b").inner_text() for cell in cells}


def shown_neighbors(page, letter):
    return panel(page, letter).locator("li button").all_text_contents()


def shown_map(page, letter):
    """Each word on the map, in alphabetical order, and where they stand."""
    shows_its_model(page, letter)
    points = sorted(panel(page, letter).locator("[data-word]").evaluate_all(_POINTS))
    return [word for word, *_ in points], np.array([place for _, *place in points])


def shows_all_words(page, letter):
    """Wait until the panel's map of all words is laid out, and at rest. Returns its canvas."""
    laid_out = 'canvas[aria-label*="t-SNE keeps"][data-layout][data-moving=false]'
    panel(page, letter).locator(laid_out).wait_for(timeout=PATIENCE_MS)
    return panel(page, letter).locator("canvas")


def saved(page, letter, chart, kind):
    """The file that a panel's Save menu gives."""
    menu = panel(page, letter).locator(".save")
    if menu.get_attribute("open") is None:
        menu.locator("summary").click()
    return download(page, menu.get_by_role("button", name=f"Save the {chart} as {kind}"))


def saved_rows(page, letter, chart):
    return list(csv.DictReader(io.StringIO(saved(page, letter, chart, "CSV").decode("utf-8-sig"))))


class Thumb:
    """One slider under the mouse."""

    def __init__(self, page, letter, name):
        self.page, self.letter = page, letter
        self.slider = panel(page, letter).get_by_role("slider", name=name)

    def go_to(self, value, steps=1):
        low, high = (float(self.slider.get_attribute(f"aria-value{e}")) for e in ("min", "max"))
        rail = self.slider.locator(".rail").bounding_box()
        x = rail["x"] + rail["width"] * (value - low) / (high - low)
        self.page.mouse.move(x, rail["y"] + rail["height"], steps=steps)

    def hover(self):
        self.go_to(float(self.slider.get_attribute("aria-valuenow")))

    def hold(self):
        self.hover()
        self.page.mouse.down()

    def drag_to(self, value):
        """With the button still down, and until that stop's model is on show."""
        self.go_to(value, steps=3)
        expect(self.slider).to_have_attribute("aria-valuenow", f"{value:g}")
        shows_its_model(self.page, self.letter)

    def wait_for_stops(self, count):
        """Until its curve has that many."""
        curve = self.slider.locator(".curve").element_handle()
        filled = "([curve, count]) => Number(curve.dataset.stops) >= count"
        self.page.wait_for_function(filled, arg=[curve, count], timeout=PATIENCE_MS)
