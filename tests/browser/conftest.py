from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.server import Server

expect.set_options(timeout=30_000)  # Other tests may be compiling on the same cores.


@pytest.fixture(scope="session")
def browser():
    if driving.find_chromium() is None:
        pytest.skip("Chromium is not installed. Put it on PATH, or name it in CHROMIUM.")
    with driving.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared between tests. One that uploads or saves anything starts a `Server` of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. Nothing may fail on it or leave loopback."""
    contexts, outside = [], []

    def note(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            outside.append(request.url)

    def open_page(width=1440):
        context = browser.new_context(viewport={"width": width, "height": 900})
        context.set_default_timeout(30_000)
        context.on("request", note)
        contexts.append(context)
        return context.new_page()

    yield open_page
    texts = [page.inner_text("body") for context in contexts for page in context.pages]
    for context in contexts:
        context.close()
    assert outside == []
    assert not any("Something went wrong" in text or "Traceback" in text for text in texts)


@pytest.fixture
def page(new_page):
    return new_page()
