"""A run of a page that is still going when the next one has changed the view."""

import logging
import time

from playwright.sync_api import expect

from tests.browser.driving import choose, visit
from tests.browser.server import NO_HEAD_START, NO_SPARE_TRACKS, Server

TOY = "toyland~subsample-0~dim-32"


def hold_a_run_until_its_panels_are_gone():
    from dashboard.state import panels

    def settle(slots):
        if len(slots) == 3 and panels.visit().view.projection == "pca":
            logging.warning("Held")
            deadline = time.monotonic() + 30
            while len(panels.visit().view.panels) == 3 and time.monotonic() < deadline:
                time.sleep(0.02)

    panels.settle = settle


def test_it_ends_without_an_error(page, tmp_path):
    holding = f"import {__name__} as test; test.hold_a_run_until_its_panels_are_gone()"
    with Server(tmp_path, prelude=f"{NO_HEAD_START}; {NO_SPARE_TRACKS}; {holding}") as server:
        visit(page, f"{server.url}/?a={TOY}&b={TOY}&c={TOY}&map=rings&word=king&v=1")
        page.get_by_text("PCA", exact=True).first.click()
        deadline = time.monotonic() + 30
        while "Held" not in server.log:
            assert time.monotonic() < deadline
            page.wait_for_timeout(20)
        choose(page, "Question", "What does the window do?")
        expect(page.get_by_role("status")).to_contain_text("indow")
    assert "Traceback" not in server.log
