"""Ctrl-C on a real server, while it works."""

import atexit
import os
import signal
import sys
import threading
import time

import pytest

from dashboard.server import backstage, job_queue
from dashboard.server.jobs import Subscriber, Task
from dashboard.server.lab import lab
from engine.cli.terminal import say
from engine.runtime.atomic import replacing
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from tests.browser.server import NO_HEAD_START, Server

PATIENCE = 60


def start(work):
    """In the server's process, as are the three kinds of work below."""
    lab().queue._is_open = lambda tab: True
    lab().queue.submit(Task("work", work, 5), Subscriber("person", "tab", "slot"))


def writing(workers):
    job_queue._CLOSING_SECONDS = PATIENCE
    with replacing(cache_folder() / "half-written"):
        say("at work")
        while True:
            time.sleep(0.5)
            workers.progress("Writing", 0)


def never_reporting(_):
    job_queue._CLOSING_SECONDS = 0.1
    is_exiting = threading.Event()
    atexit.register(lab().queue.wait, lambda: not lab().queue._running, PATIENCE)
    atexit.register(is_exiting.set)  # Runs first, when Python has shut every pool.
    with working(2) as workers:
        say("at work")
        is_exiting.wait()
        say("outlasted")
        workers.map(abs, [1], "Too late")


def idling(_):
    say("at work")


def busy_server(home, work):
    prelude = (
        f"{NO_HEAD_START}; from tests.dashboard import test_stopping as this; "
        f"opening._load = lambda: this.start(this.{work.__name__})"
    )
    return Server(home, prelude=prelude)


def wait_for_work(server):
    deadline = time.monotonic() + PATIENCE
    while "at work" not in server.log:
        assert time.monotonic() < deadline, server.log
        time.sleep(0.02)


def test_running_work_gets_to_clear_up(tmp_path):
    with busy_server(tmp_path, writing) as server:
        wait_for_work(server)
        assert list(tmp_path.rglob("*.partial"))
        assert server.stop() == 0
    assert not list(tmp_path.rglob("*.partial"))


def test_work_that_outlasts_the_server_is_dropped_without_a_word(tmp_path):
    with busy_server(tmp_path, never_reporting) as server:
        wait_for_work(server)
        assert server.stop() == 0
    assert server.log.endswith("outlasted\n"), server.log


def test_a_second_ctrl_c_is_as_quiet_as_the_first(tmp_path):
    with busy_server(tmp_path, idling) as server:
        wait_for_work(server)
        server.process.send_signal(signal.SIGINT)
        time.sleep(0.05)  # Sooner, and the system might deliver the two as one.
    assert "Traceback" not in server.log, server.log


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not tell a process's group.")
def test_the_terminals_ctrl_c_does_not_reach_a_training_process():
    try:
        assert os.getpgid(backstage._worker().pid) != os.getpgid(0)
    finally:
        backstage.stop()
