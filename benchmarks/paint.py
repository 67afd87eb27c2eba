"""What a user waits for on Compare, in Chromium: the tracks, the map of all words, and Play.

python -m benchmarks.paint [tracks] [map] [play]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.all_words import map_rows, play_rows
from benchmarks.measuring import hardware, print_table, seconds
from tests.browser import driving
from tests.browser.live import Thumb, shows_its_model
from tests.browser.server import Server

_OTHER_PARTS = {"map": map_rows, "play": play_rows}
_COARSE_STOPS = 5
_WINDOWS = 15
_SWEEPS = 4
# From each input that moves the thumb until the frame after the one that draws that stop's model.
_WATCH = """slider => {
  const panel = slider.closest(".panel")
  const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
  window.waits = []
  window.frameTimes = []
  window.watching?.abort()
  const { signal } = window.watching = new AbortController()
  const lap = async event => {
    const before = slider.ariaValueNow
    await painted()
    if (slider.ariaValueNow === before) return
    while (panel.dataset.match !== "exact") await painted()
    waits.push((performance.now() - event.timeStamp) / 1000)
  }
  for (const kind of ["pointermove", "keydown"]) slider.addEventListener(kind, lap, { signal })
  const tick = time => signal.aborted || (frameTimes.push(time), requestAnimationFrame(tick))
  requestAnimationFrame(tick)
}"""


def _first_result(browser: Browser, server: Server) -> tuple[float, float, Page]:
    """From typing the command until there is something to read, and until both maps are there."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    start = time.perf_counter()
    server.start()
    page.goto(server.url)
    page.locator(".meanwhile:visible, [data-word]").first.wait_for(timeout=driving.PATIENCE_MS)
    readable = time.perf_counter() - start
    for letter in "AB":
        word = driving.panel(page, letter).locator("[data-word]").first
        word.wait_for(timeout=driving.PATIENCE_MS)
    return readable, time.perf_counter() - start, page


def _untrained_stop(page: Page, server: Server, label: str, setting: str) -> float:
    """A key press, on panels whose seed is new so that no stop is cached."""
    laps = []
    for seed in (10, 20, 30):
        driving.visit(page, f"{server.url}/?a=wordnet&b=wordnet~seed-{seed}{setting}&word=bank&v=1")
        shows_its_model(page, "B")
        slider = Thumb(page, "B", label).slider
        slider.evaluate(_WATCH)
        slider.press("ArrowRight")
        page.wait_for_function("waits.length", timeout=driving.PATIENCE_MS)
        laps += page.evaluate("waits")
    return statistics.median(laps)


def _coarse_stops(page: Page, server: Server, label: str) -> float:
    driving.visit(page, f"{server.url}/?a=wordnet&b=wordnet~seed-40&word=bank&v=1")
    shows_its_model(page, "B")
    thumb, start = Thumb(page, "B", label), time.perf_counter()
    thumb.hover()
    # The window rests on a fine stop, and the others on a coarse one.
    thumb.wait_for_stops(_COARSE_STOPS + (label == "Window"))
    return time.perf_counter() - start


def _drag(page: Page) -> tuple[list[float], float]:
    """Back and forth over the filled window track, while the server fills the others."""
    thumb = Thumb(page, "B", "Window")
    thumb.hover()
    thumb.wait_for_stops(_WINDOWS)
    thumb.hold()
    thumb.slider.evaluate(_WATCH)
    for window in [*range(9, 0, -1), *range(2, 11)] * _SWEEPS:
        thumb.go_to(window)
        page.wait_for_timeout(60)
    waits, times = page.evaluate("[waits, frameTimes]")
    page.mouse.up()
    return waits, 1000 * (len(times) - 1) / (times[-1] - times[0])


def _track_rows(browser: Browser, folder: Path) -> Iterator[tuple[str, str]]:
    server = Server(folder / "home", environment={"NUMBA_CACHE_DIR": str(folder / "compiled")})
    try:
        readable, elapsed, page = _first_result(browser, server)
        yield "First result on a new install, compiling included", seconds(elapsed)
        yield "Something to read meanwhile", seconds(readable)
        driving.settle(page)
        page.close()
        server.stop()
        _, elapsed, page = _first_result(browser, server)
        yield "First result on a second start", seconds(elapsed)
        waits, rate = _drag(page)
        median, worst = map(seconds, (statistics.median(waits), max(waits)))
        yield "Drag to paint on a filled track: median, worst", f"{median}, {worst}"
        yield "Frames a second during that drag", f"{rate:.0f}"
        for label, setting in (("Window", ""), ("Shift", "~shift-4"), ("Smoothing", "~alpha-0.8")):
            wait = _untrained_stop(page, server, label, setting)
            yield f"{label}: a stop not yet trained", seconds(wait)
        for label in ("Window", "Shift", "Smoothing", "Eigenvalue"):
            yield f"{label}: coarse stops from cold", seconds(_coarse_stops(page, server, label))
    finally:
        server.stop()


def _rows(browser: Browser, folder: Path, parts: list[str]) -> Iterator[tuple[str, str]]:
    if "tracks" in parts:
        yield from _track_rows(browser, folder)
    for part in filter(parts.__contains__, _OTHER_PARTS):
        with Server(folder / part) as server:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            yield from _OTHER_PARTS[part](page, server)
            page.close()


if __name__ == "__main__":
    known = ["tracks", *_OTHER_PARTS]
    if not set(asked := sys.argv[1:] or known) <= set(known):
        sys.exit(__doc__)
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch, driving.chromium() as chromium:
        print_table(("Wait", "Time"), _rows(chromium, Path(scratch), asked))
