"""The parts of `benchmarks.paint` that time the map of all words, and Play."""

import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Locator, Page

import engine
from benchmarks.measuring import seconds
from engine.methods.lookup import trainer
from engine.runtime.threads import working
from engine.settings import METHOD_NAMES
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline
from engine.training.snapshots import course_of, snapshots
from tests.browser import driving
from tests.browser.live import shows_all_words, shows_its_model
from tests.browser.server import Server

Rows = Iterator[tuple[str, str]]

_BY_STEPS = "sgns", "cbow", "glove"
_PAIRS_OF_RUNS = 5
# One input for each frame, as a mouse gives at best. Only frames that show a new view count.
_MOVE = """async (canvas, kind) => {
  const { x, y, width, height } = canvas.getBoundingClientRect()
  const pen = canvas.getContext("2d")
  const put = pen.putImageData
  let painted = 0
  pen.putImageData = (...what) => { painted++; put.apply(pen, what) }
  const start = performance.now()
  for (let step = 0; step < 240; step++) {
    const at = {
      clientX: x + width * (0.5 + 0.3 * Math.sin(step / 15)),
      clientY: y + height * (0.5 + 0.3 * Math.sin(step / 23)),
      bubbles: true,
    }
    canvas.dispatchEvent(kind === "pan"
      ? new PointerEvent("pointermove", { ...at, pointerId: 1, buttons: 1 })
      : new WheelEvent("wheel", { ...at, deltaY: step % 80 < 40 ? -20 : 20 }))
    await new Promise(requestAnimationFrame)
  }
  delete pen.putImageData
  return 1000 * Math.min(painted, 240) / (performance.now() - start)
}"""


def map_rows(page: Page, server: Server) -> Rows:
    """The server goes on filling the sliders' tracks meanwhile, as it would."""
    for title, panels in (
        ("5,000 words of SVD", "a=wordnet~window-2&b=wordnet~window-10"),
        ("5,000 words of PPMI", "a=wordnet~method-ppmi~window-2&b=wordnet~method-ppmi"),
        ("20,000 words of SVD", "a=wordnet~window-2&b=wordnet~window-10&top=20000"),
    ):
        _open(page, server, panels, "AB")
        start = _press(page.get_by_text("All words", exact=True))
        for letter in "AB":
            _appears(driving.panel(page, letter).locator("canvas[data-layout]"))
        yield f"{title}: first picture in both panels", seconds(time.perf_counter() - start)
        canvas = [shows_all_words(page, letter) for letter in "AB"][-1]
        yield f"{title}: both laid out and at rest", seconds(time.perf_counter() - start)
        canvas.hover()
        page.mouse.down()
        pan = canvas.evaluate(_MOVE, "pan")
        page.mouse.up()
        yield f"{title}: frames a second, pan and zoom", f"{pan:.0f}, {canvas.evaluate(_MOVE):.0f}"


def play_rows(page: Page, server: Server) -> Rows:
    for method in (*_BY_STEPS, "svd"):
        _open(page, server, f"a=wordnet~method-{method}", "A")
        start = _press(page.get_by_role("button", name="Play"))
        _appears(player := page.locator(".player[data-place]"))
        first = time.perf_counter() - start
        slider = player.get_by_role("slider")
        slider.press("End")
        _appears(page.locator(f".player[data-place='{slider.get_attribute('aria-valuemax')}']"))
        waits = f"{seconds(first)}, {seconds(time.perf_counter() - start)}"
        yield f"Play, {METHOD_NAMES[method]}: first frame, and the last stop there", waits
    page.goto("about:blank")
    yield from snapshot_rows()


def snapshot_rows(clock: Callable[[], float] = time.perf_counter) -> Rows:
    """Training with and without its snapshots, by turns."""

    def lap(work: Callable[[], object]) -> float:
        start = clock()
        work()
        return clock() - start

    corpus, cache = engine.load_corpus("wordnet"), Cache()
    with working() as workers:
        for method in _BY_STEPS:
            pipeline = Pipeline(corpus, engine.Settings(method=method), cache, workers)
            course, source = course_of(pipeline.model()), pipeline.source(method)
            plain = partial(trainer(method).train, source, pipeline.settings, workers)
            laps = [
                (lap(plain), lap(partial(deque, snapshots(pipeline, course, workers))))
                for _ in range(_PAIRS_OF_RUNS)
            ]
            alone, watched = map(statistics.median, zip(*laps, strict=True))
            cost = f"{watched / alone - 1:+.0%} on {seconds(alone)}"
            yield f"{METHOD_NAMES[method]}: the cost of {len(course.stops)} snapshots", cost


def _open(page: Page, server: Server, panels: str, letters: str) -> None:
    driving.visit(page, f"{server.url}/?{panels}&word=bank&score=men&v=1")
    for letter in letters:
        shows_its_model(page, letter)


def _press(control: Locator) -> float:
    """Returns the time of the press."""
    control.hover()
    control.page.mouse.down()
    start = time.perf_counter()
    control.page.mouse.up()
    return start


def _appears(element: Locator) -> None:
    """Playwright's own waiting looks only every half second after the first few."""
    deadline = time.monotonic() + driving.PATIENCE_MS / 1000
    while not element.count():
        assert time.monotonic() < deadline
        time.sleep(0.02)
