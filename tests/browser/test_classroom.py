import random
import re

import pytest
from playwright.sync_api import expect

from engine.formats.tables import as_text
from engine.workspace import Workspace
from tests.browser.afresh import BLANK_PAGE
from tests.browser.driving import (
    choose,
    click,
    go_to,
    panel,
    settle,
    slide,
    table_rows,
    type_into,
    upload,
    visit,
)
from tests.browser.live import Thumb, saved_rows, shown_map
from tests.browser.nginx import find_nginx, nginx_before
from tests.browser.server import NO_HEAD_START, Server

TINY = "a=blackboard~min_count-1~subsample-0~dim-4"
ODD_WORDS = ["<img/src=x.png>", "<b>bold</b>", "![a](b.png)", "**stars**", "=1+1", "$x$", "@home"]
OPENS = """address => new Promise(resolve => {
  const socket = new WebSocket(address)
  socket.onopen = () => { resolve(true); socket.close() }
  socket.onerror = () => resolve(false)
})"""
ODD_NAME = "![n](n.png) **name** `x` $y$.txt"


@pytest.fixture(scope="module")
def classroom(browser, tmp_path_factory):
    flags = "--classroom", "--host", "127.0.0.1", "--code", "owl & hoot"
    prelude = f"{NO_HEAD_START}; {BLANK_PAGE}"
    with Server(tmp_path_factory.mktemp("class"), *flags, prelude=prelude) as server:
        yield server
    assert "Traceback" not in server.log, server.log


def link(server, page, view):
    return f"{server.link.replace('/?', f'/{page}?')}&{view}&v=1"


def random_text(words, seed=0):
    choices = random.Random(seed).choices
    return "\n".join(" ".join(choices(words, k=6)) for _ in range(300)).encode()


def files_in(server):
    return {path for part in ("cache", "data") for path in (server.home / part).rglob("*.*")}


def test_an_upload_belongs_to_its_browser_and_leaves_nothing_when_deleted(new_page, classroom):
    owner, neighbour = new_page(), new_page()
    visit(owner, link(classroom, "", TINY))
    before = files_in(classroom)
    go_to(owner, "Data")
    upload(owner, ("diary.txt", random_text([f"secret{n}" for n in range(30)])))
    click(owner, "Train on this")
    assert any(path.suffix == ".npz" for path in files_in(classroom) - before)
    sockets = []
    owner.on("websocket", lambda socket: sockets.append(socket.url))
    visit(owner, owner.url)
    assert "secret1" in shown_map(owner, "A")[0]
    assert [row["Corpus"] for row in table_rows(owner, "history")] == ["diary.txt", "Blackboard"]

    visit(neighbour, re.sub(r"&word=\w+", "", owner.url))  # A link names the word that it follows.
    expect(panel(neighbour, "A").get_by_role("alert")).to_contain_text("not available")
    tracks = next(url for url in sockets if "/live/tracks/" in url)
    assert [tab.evaluate(OPENS, tracks) for tab in (neighbour, owner)] == [False, True]
    for title in ("Words", "Sweep", "Learn", "Data"):
        go_to(neighbour, title)
        assert "secret" not in neighbour.content() and "diary" not in neighbour.content()

    go_to(owner, "Data")
    click(owner, "Delete")
    click(owner, "Delete for good")
    left = files_in(classroom) - before
    assert not [path for path in left if b"secret1" in path.read_bytes() or "diary" in path.name]
    upload_cache = {path.parent for path in left if path.name.startswith("svd-")}
    assert not upload_cache
    assert all(b"upload." not in path.read_bytes() for path in classroom.home.rglob("history.json"))


def test_oversized_work_is_refused_with_the_limit(page, classroom):
    visit(page, link(classroom, "", "a=toyland~method-sgns~epochs-99999&b=wordnet~dim-2000"))
    expect(panel(page, "A").get_by_role("alert")).to_contain_text("the limit is 5 min")
    expect(panel(page, "B").get_by_role("alert")).to_contain_text("the limit here is 1.0 GB")


def test_a_second_person_sees_their_place_and_outlasts_the_firsts_cancel(new_page, classroom):
    first, second = new_page(), new_page()
    slow = "toyland~method-sgns~epochs-1500"
    visit(first, link(classroom, "", f"a={slow}"))
    first.get_by_role("button", name="Train (about").click()
    expect(first.get_by_text("Training SGNS")).to_be_visible(timeout=60_000)
    second.goto(link(classroom, "", f"a={slow}&b={slow}~seed-1"))
    panel(second, "B").get_by_role("button", name="Train (about").click()
    expect(panel(second, "B")).to_contain_text("In the queue, 1 ahead of you")

    first.get_by_role("button", name="Cancel").click()
    settle(first)
    expect(panel(second, "A")).to_contain_text("Training SGNS")
    panel(second, "A").get_by_role("button", name="Cancel").click()
    expect(panel(second, "B")).to_contain_text("Training SGNS")
    panel(second, "B").get_by_role("button", name="Cancel").click()
    settle(second)


def test_words_and_names_that_look_like_markup_stay_text(page, classroom):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.partition("?")[0]))
    visit(page, link(classroom, "data", TINY))
    upload(page, (ODD_NAME, random_text(ODD_WORDS)))
    choose(page, "Tokeniser", "Split at spaces")
    assert {"<b>bold</b>", "=1+1"} < set(page.locator(".lab-tokens span").all_inner_texts())
    click(page, "Thresholds")
    assert {"'=1+1", "'@home"} < {row["Word"] for row in table_rows(page, "frequent-words")}

    click(page, "Train on this")
    assert shown_map(page, "A")[0] == sorted(ODD_WORDS)
    labels = panel(page, "A").locator("[data-word] text").all_text_contents()
    assert set(labels) == set(ODD_WORDS)
    assert {row["word"] for row in saved_rows(page, "A", "map")} == set(map(as_text, ODD_WORDS))
    for title in ("Compare", "Words", "Sweep", "Learn", "Data"):
        go_to(page, title)
        assert not page.locator("strong, b").filter(has_text="name").count()
        assert not page.locator("strong, b").get_by_text("stars", exact=True).count()
        assert not page.locator("strong, b").get_by_text("bold", exact=True).count()
    assert not [url for url in fetched if url.endswith(("/x.png", "/b.png", "/n.png"))]


def test_a_refusal_for_lack_of_room_keeps_what_was_typed(page, classroom):
    visit(page, link(classroom, "data", TINY))
    others = set(classroom.home.glob("data/classroom/*"))
    click(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("nothing to add")
    upload(page, ("first.txt", random_text("abc")))
    expect(page.get_by_role("alert")).to_have_count(0)
    (folder,) = set(classroom.home.glob("data/classroom/*")) - others
    ballast = Workspace(folder).items("corpus")[0].path.with_name("ballast")
    with ballast.open("wb") as file:
        file.truncate(2**28)

    click(page, "Add your own text")
    type_into(page, "Or paste it", "the cat sat")
    type_into(page, "Name", "My essay")
    click(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("saved work is limited to 200 MB")
    ballast.unlink()
    click(page, "Add")
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("My essay")
    expect(page.locator(".lab-tokens")).to_contain_text("the cat sat")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.skipif(find_nginx() is None, reason="nginx is not installed.")
def test_a_class_behind_the_documented_nginx(page, classroom, tmp_path):
    with nginx_before(classroom, tmp_path) as proxy:
        assert page.goto(proxy).status == 403
        visit(page, link(classroom, "data", TINY).replace(classroom.url, proxy))
        assert {
            cookie["secure"] for cookie in page.context.cookies() if "embedlab" in cookie["name"]
        } == {True}
        # More than the megabyte that nginx allows by itself.
        upload(page, ("long.txt", random_text([f"word{n}" for n in range(30)]) * 100))
        click(page, "Train on this")
        visit(page, page.url)
        thumb = Thumb(page, "A", "Window")
        thumb.hold()
        thumb.drag_to(2)  # Stops come over a socket of their own.
        page.mouse.up()
        settle(page)
        assert "word1" in shown_map(page, "A")[0]
        go_to(page, "Data")
        click(page, "Files", page.get_by_role("tablist"))
        assert [row["File"] for row in table_rows(page, "files")] == ["long.txt"]


def test_ctrl_c_stops_training_and_an_open_tab_goes_on_after_a_restart(new_page, server):
    training, idle = new_page(), new_page()
    visit(idle, f"{server.url}/data?{TINY}~window-3&v=1")
    visit(idle, idle.url)  # A tab that has waited for work would redraw on reconnecting anyway.
    visit(training, f"{server.url}/?a=toyland~method-sgns~epochs-99999&v=1")
    cached = set(server.home.rglob("sgns-*"))
    training.get_by_role("button", name="Train (about").click()
    expect(training.get_by_text("Training SGNS")).to_be_visible(timeout=60_000)
    status = server.stop()  # Hours of work were left, and `stop` waits half a minute.
    server.start()
    assert status == 0 and set(server.home.rglob("sgns-*")) == cached

    expect(idle.locator("[data-test-connection-state=CONNECTED]")).to_be_visible(timeout=90_000)
    settle(idle)
    slide(training, "Window", 1, wait=False)
    training.wait_for_url("**window-6**")
    # Every widget's first change would be lost, but only a click is sure never to be sent again.
    click(idle, "Add as a panel")
    assert "&b=blackboard" in idle.url
