import threading
import time

import pytest

from dashboard.server import jobs
from dashboard.server.jobs import JobQueue, Subscriber, Task
from engine.errors import Error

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
    monkeypatch.setattr(jobs, "_GRACE_SECONDS", 0.1)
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


def test_results_are_bounded_in_memory(monkeypatch):
    monkeypatch.setattr(jobs, "_RESULTS_BYTES", 25_000)
    queue = JobQueue()
    for key in range(6):
        finish(queue, queue.submit(Task(key, lambda _: bytes(10_000), 5), person("a")))
    assert [queue.has(key) for key in range(6)] == [False] * 4 + [True] * 2
    queue.close()
