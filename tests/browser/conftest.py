import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from engine.workspace import Workspace
from tests.browser import afresh, driving
from tests.browser.server import FIXED_RATES, NO_SPARE_TRACKS, Server

WINDOW = {"width": 1440, "height": 900}

expect.set_options(timeout=30_000)  # Other tests may be compiling on the same cores.


@pytest.fixture(scope="session")
def browser():
    if driving.find_chromium() is None:
        pytest.skip("Chromium is not installed. Put it on PATH, or name it in CHROMIUM.")
    with driving.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared between tests. One that uploads or saves anything also asks for `workspace`."""
    prelude = f"{NO_SPARE_TRACKS}; {FIXED_RATES}; {afresh.BLANK_PAGE}"
    with Server(tmp_path_factory.mktemp("server"), prelude=prelude) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def workspace(server):
    """The shared server's saved work and history, empty before the test and after it."""
    folder = server.home / "data" / "workspace"
    shutil.rmtree(folder, ignore_errors=True)
    yield Workspace(folder)
    shutil.rmtree(folder, ignore_errors=True)


class Tab:
    """A page in a browser profile of its own. Nothing may fail on it or leave loopback."""

    def __init__(self, browser):
        # Without a GPU, animations cost a third of a page's time.
        self.context = browser.new_context(
            viewport=WINDOW, reduced_motion="reduce", ignore_https_errors=True
        )
        self.context.set_default_timeout(30_000)
        self.context.on("request", self._note)
        driving.listen_in(self.context)
        afresh.allow_in(self.context)
        self.page = self.context.new_page()
        self._outside = []

    def leave(self):
        """Close the dashboard, and return what went wrong on it."""
        text = self.page.inner_text("body")
        afresh.empty(self.page)
        self.page.mouse.up()
        self.page.set_viewport_size(WINDOW)
        self.context.clear_cookies()
        outside, self._outside = self._outside, []
        return outside + re.findall("Something went wrong|Traceback", text)

    def _note(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self._outside.append(request.url)


@pytest.fixture(scope="session")
def kept_tabs(browser):
    """A tab loads the dashboard three times as fast once it has compiled the scripts."""
    return []


@pytest.fixture
def new_page(browser, kept_tabs):
    used = []

    def open_page():
        used.append(kept_tabs.pop() if kept_tabs else Tab(browser))
        return used[-1].page

    yield open_page
    problems = [problem for tab in used for problem in tab.leave()]
    kept_tabs.extend(reversed(used))
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
