"""What a user waits for in Chromium: the first result, and from a slider to a new picture.

python -m benchmarks.paint
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.measuring import hardware, print_table, seconds
from tests.browser import driving
from tests.browser.server import Server

_MOVES = 5
# Resolves at the first frame that shows both another MEN score and other points on panel B's map.
_UNTIL_REPAINTED = """() => {
  const panel = () => document.querySelector(".st-key-panel-B")
  const look = () => [
    panel().querySelector("[data-score=men]")?.title.split("items")[0],
    JSON.stringify(panel().querySelector(".js-plotly-plot")?._fullData?.[0]?.x),
  ]
  const before = look()
  window.repainted = new Promise(resolve => {
    let start
    const begin = () => { start = performance.now() }
    document.addEventListener("keydown", begin, {once: true, capture: true})
    const check = () => look().every((now, i) => now && now !== before[i])
      ? requestAnimationFrame(() => resolve((performance.now() - start) / 1000))
      : requestAnimationFrame(check)
    check()
  })
}"""


def _first_result(browser: Browser, server: Server) -> tuple[float, Page]:
    """From typing the command until both panels show a map."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    server.start()
    page.goto(server.url)
    for letter in "AB":
        label = driving.panel(page, letter).locator(".textpoint").first
        label.wait_for(timeout=driving.PATIENCE_MS)
    return time.perf_counter() - start, page


def _slide(page: Page, label: str, direction: int) -> float:
    laps = []
    for _ in range(_MOVES):
        driving.settle(page)
        page.evaluate(_UNTIL_REPAINTED)
        driving.slide(page, label, direction, driving.panel(page, "B"), wait=False)
        laps.append(page.evaluate("window.repainted"))
    return statistics.median(laps)


def _rows(browser: Browser, folder: Path) -> Iterator[tuple[str, str]]:
    server = Server(folder / "home", environment={"NUMBA_CACHE_DIR": str(folder / "compiled")})
    try:
        elapsed, page = _first_result(browser, server)
        yield "First result on a new install, compiling included", seconds(elapsed)
        page.close()
        server.stop()
        elapsed, page = _first_result(browser, server)
        yield "First result on a second start", seconds(elapsed)
        for label, name, direction in (
            ("Eigenvalue", "p", 1),
            ("Shift", "k", 1),
            ("Smoothing", "α", -1),
            ("Window", "window", 1),
        ):
            yield f"Slider to paint: {name}", seconds(_slide(page, label, direction))
            back = _slide(page, label, -direction)
        yield "Slider to paint: back to a setting already seen", seconds(back)
    finally:
        server.stop()


if __name__ == "__main__":
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch, driving.chromium() as chromium:
        print_table(("Wait", "Time"), _rows(chromium, Path(scratch)))
