import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from dashboard.server import job_queue
from dashboard.server.job_queue import JobQueue
from dashboard.server.jobs import Subscriber, Task
from engine.errors import Error
from engine.training.cache import Cache, Key

PATIENCE = 20


def person(name, slot="slot"):
    return Subscriber(name, f"{name}'s tab", slot)


class Work:
    """Runs, reporting progress, until it is let go."""

    def __init__(self):
        self.began, self.may_end, self.ended = (threading.Event() for _ in range(3))
        self.calls = 0

    def __call__(self, workers):
        self.calls += 1
        self.began.set()
        try:
            while not self.may_end.wait(0.005):
                workers.progress("Working", 0.5)
            return "done"
        finally:
            self.ended.set()


@pytest.fixture
def queue():
    queue = JobQueue()
    yield queue
    queue.close()


def finish(queue, job):
    assert queue.wait(lambda: job.is_done, PATIENCE)
    return job.result


def occupy(queue, who, seconds=5):
    work = Work()
    job = queue.submit(Task(object(), work, seconds), who)
    assert work.began.wait(PATIENCE)
    return work, job


def test_identical_requests_are_computed_once(queue):
    work = Work()
    first, second = (queue.submit(Task("same", work, 5), person(name)) for name in "ab")
    work.may_end.set()
    assert finish(queue, first) == finish(queue, second) == "done"
    del first, second
    assert queue.submit(Task("same", work, 5), person("c")).result == "done"
    assert work.calls == 1


def test_shorter_work_never_waits_behind_longer(queue):
    _, longest = occupy(queue, person("a"), seconds=100)
    _, middling = occupy(queue, person("b"), seconds=5)
    assert finish(queue, queue.submit(Task("quick", lambda _: 7), person("c"))) == 7
    assert not longest.is_done and not middling.is_done


def test_people_take_turns_and_see_their_place(queue):
    blocker, _ = occupy(queue, person("a"))
    order = []
    waiting = {
        name: queue.submit(Task(name, lambda _, n=name: order.append(n), 5), person(name[0], name))
        for name in ("a1", "a2", "b1", "b2", "c1")
    }
    expected = ["b1", "c1", "a1", "b2", "a2"]
    assert [queue.ahead_of(waiting[name]) for name in expected] == [1, 2, 3, 4, 5]
    blocker.may_end.set()
    finish(queue, waiting["a2"])
    assert order == expected


def test_a_cancel_spares_a_job_that_another_waits_for(queue):
    work = Work()
    job, _ = (queue.submit(Task("shared", work, 5), person(name)) for name in "ab")
    assert work.began.wait(PATIENCE)
    queue.release(job, person("a"))
    assert not work.ended.wait(0.1)
    work.may_end.set()
    assert finish(queue, job) == "done"


def test_the_last_cancel_stops_it_and_it_can_be_asked_for_again(queue):
    work, job = occupy(queue, person("a"))
    queue.release(job, person("a"))
    assert work.ended.wait(PATIENCE) and not job.is_done
    assert finish(queue, queue.submit(Task(job.key, lambda _: "again", 5), person("a"))) == "again"


def test_work_stops_when_its_tab_has_closed(monkeypatch):
    monkeypatch.setattr(job_queue, "_GRACE_SECONDS", 0.1)
    open_tabs = {person("a").tab}
    queue = JobQueue(is_open=open_tabs.__contains__)
    work, _ = occupy(queue, person("a"))
    assert not work.ended.wait(0.4)
    open_tabs.clear()
    assert work.ended.wait(PATIENCE)
    queue.close()


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (Error("Lower k."), "Lower k."),
        (MemoryError(), "memory"),
        (KeyError("secret"), "went wrong"),
    ],
)
def test_a_failure_is_a_plain_message_and_is_not_kept(queue, failure, message):
    def fail(_):
        raise failure

    job = queue.submit(Task("flaky", fail), person("a"))
    finish(queue, job)
    assert message in job.error and "secret" not in job.error
    assert finish(queue, queue.submit(Task("flaky", lambda _: 1), person("a"))) == 1


def test_parts_appear_before_the_job_ends(queue):
    may_end = threading.Event()

    def produce(_):
        yield 1
        may_end.wait(PATIENCE)
        yield 2

    job = queue.submit(Task("parts", produce), person("a"))
    deadline = time.monotonic() + PATIENCE
    while not job.parts and time.monotonic() < deadline:
        time.sleep(0.005)
    assert job.parts == [1] and not job.is_done
    may_end.set()
    assert finish(queue, job) == [1, 2]


def test_forgetting_an_owner_stops_its_work_and_drops_its_results(queue):
    for owner in ("mine", "theirs"):
        finish(queue, queue.submit(Task(owner, lambda _: 1, owners=(owner,)), person("a")))
    work = Work()
    queue.submit(Task("running", work, 5, owners=("mine",)), person("a"))
    assert work.began.wait(PATIENCE)
    queue.forget("mine")
    assert work.ended.is_set()
    assert [queue.has(key) for key in ("mine", "running", "theirs")] == [False, False, True]


def test_results_are_bounded_in_memory_and_large_ones_push_no_small_one_out(monkeypatch):
    monkeypatch.setattr(job_queue, "_RESULTS_BYTES", 25_000)
    monkeypatch.setattr(job_queue, "_SMALL_BYTES", 1000)
    monkeypatch.setattr(job_queue, "_SMALL_RESULTS_BYTES", 1500)
    queue = JobQueue()
    for key in "ab":
        finish(queue, queue.submit(Task(key, lambda _: bytes(800), 5), person("a")))
    for key in range(6):
        finish(queue, queue.submit(Task(key, lambda _: bytes(10_000), 5), person("a")))
    assert [queue.has(key) for key in range(6)] == [False] * 4 + [True] * 2
    assert queue.has("b") and not queue.has("a")
    queue.close()


class Steps:
    """Spare work that says when it has got past its next report of progress."""

    def __init__(self):
        self.stepped = threading.Event()

    def __call__(self, workers):
        while True:
            workers.progress("Working", 0.5)
            self.stepped.set()
            time.sleep(0.002)

    def moves(self, seconds=PATIENCE):
        self.stepped.clear()
        return self.stepped.wait(seconds)

    def stands_still(self):
        return any(not self.moves(0.15) for _ in range(5))


def test_spare_work_stands_still_for_any_real_work_and_for_a_page(queue):
    steps = Steps()
    queue.submit(Task("spare", steps, 5, is_spare=True), person("a"))
    assert steps.moves()
    real, job = occupy(queue, person("b"))
    assert steps.stands_still()
    real.may_end.set()
    assert finish(queue, job) == "done" and steps.moves()
    with queue.drawing_page():
        assert steps.stands_still()
    assert steps.moves()


def test_brisk_work_goes_on_however_busy_and_so_does_spare_work_once_asked_for_briskly(queue):
    occupy(queue, person("b"))
    slow = [Task(key, lambda _: "done", is_spare=True) for key in ("begun", "in the queue")]
    held_back = [queue.submit(task, person("a")) for task in slow]
    with queue.drawing_page():
        brisk = Task("brisk", lambda _: 7, is_spare=True, is_brisk=True)
        assert finish(queue, queue.submit(brisk, person("a"))) == 7
        for task, job in reversed(list(zip(slow, held_back, strict=True))):
            assert not job.is_done
            assert queue.submit(replace(task, is_brisk=True), person("c")) is job
            assert finish(queue, job) == "done"


def test_spare_work_goes_on_when_a_real_job_waits_for_its_stage():
    cache, key, work = Cache(), Key("owner", "svd", "digest"), Work()
    queue = JobQueue(is_awaited=lambda: cache.is_awaited)

    def ahead(workers):
        return cache.for_spare_work().get(key, lambda: {work(workers): np.ones(1)})

    queue.submit(Task("spare", ahead, 5, is_spare=True), person("a"))
    assert work.began.wait(PATIENCE)
    occupy(queue, person("c"), seconds=100)
    time.sleep(0.05)  # For the spare job to come to a stand.
    work.may_end.set()
    # It reports no progress, as a sweep's threads do not.
    real = queue.submit(Task("real", lambda _: cache.get(key, dict), 5), person("b"))
    assert list(finish(queue, real)) == ["done"] and not cache.is_awaited
    queue.close()


def test_spare_results_push_no_real_one_out(queue):
    kept = finish(queue, queue.submit(Task("real", lambda _: np.ones(9)), person("a")))
    huge = np.broadcast_to(np.zeros(1, np.uint8), 100_000_000)
    for number in range(8):
        finish(queue, queue.submit(Task(number, lambda _: huge, is_spare=True), person("a")))
    assert queue.result_of("real") is kept
    assert queue.result_of(0) is None and queue.result_of(7) is huge
