"""The feeds of the tracks, the map of all words and Play, with a list in place of the browser."""

import asyncio
import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import engine
from dashboard.server import mode
from dashboard.server.lab import lab
from dashboard.server.live import album
from dashboard.server.live.atlas_feed import AtlasFeed
from dashboard.server.live.feed import Feed
from dashboard.server.live.plan import Focus
from dashboard.server.live.play_feed import PlayFeed
from dashboard.server.live.scene import Channel, Scene, Spot, Subject
from dashboard.server.live.wire import Wire
from engine.analysis.atlas import Atlas, Layout
from engine.analysis.contrast import Portrait
from engine.analysis.glimpse import Framing
from engine.analysis.measurements import neighborhoods_of
from engine.experiments.tracks import SLIDERS, at_stop, stops
from engine.runtime.threads import Workers
from engine.training.pipeline import Pipeline

SETTINGS = engine.Settings(method="glove", dim=8, min_count=1, subsample=0)
SPOT = Spot("base", ())


@pytest.fixture
def classroom(monkeypatch):
    monkeypatch.setattr(mode.MODE, "access_code", "code")
    lab.cache_clear()
    yield lab()
    lab().queue.close()
    lab.cache_clear()


def heard(corpus, framing, loops, is_last, exists=True):
    """What a tab with one panel is sent."""
    subject = Subject("A", SPOT, SETTINGS, corpus, (), ("upload",), lambda: exists, None)
    models = (engine.train(corpus, SETTINGS),)
    scene = Scene((subject,), None, framing, {}, 1, "", None, models, "cluster", (0,))
    return heard_of(scene, loops, is_last)


def heard_of(scene, loops, is_last):
    async def listen():
        queue, sent = asyncio.Queue(), []
        feeding = asyncio.gather(*loops(Wire(Channel("person", "tab", scene=scene), queue.put)))
        while not (sent and is_last(sent)):
            sent.append(await asyncio.wait_for(queue.get(), 120))
        feeding.cancel()
        await asyncio.gather(feeding, return_exceptions=True)
        return sent

    with ThreadPoolExecutor(1) as thread:  # Playwright may be running a loop on this one.
        return thread.submit(asyncio.run, listen()).result()


def played(corpus, word="w3", exists=True):
    def is_last(sent):
        return "reason" in sent[-1] or sent[-1].get("place") == len(sent[0]["stops"]) - 1

    framing = Framing(word, (), "pca")
    return heard(corpus, framing, lambda wire: [PlayFeed(wire, 0).run()], is_last, exists)


def test_a_prepared_track_arrives_while_the_server_is_busy_and_nothing_is_trained(zipf, classroom):
    resting, workers = engine.Settings(dim=8, min_count=1, subsample=0), Workers()
    track = [at_stop(resting, "eig", stop) for stop in stops(resting, "eig")]
    models = {each.eig: Pipeline(zipf, each, classroom.cache).model() for each in track}
    near = {eig: neighborhoods_of(each, workers, classroom.cache) for eig, each in models.items()}
    portrait = Portrait(models[0.5].key, resting, models[0.5].origin, {}, near[0.5])
    spot = Spot("base", tuple(float(resting.value(name)) for name in SLIDERS))
    subject = Subject("A", spot, resting, zipf, (), (), lambda: True, portrait)
    computed = classroom.cache.computed.total()

    def loops(wire):
        feed = Feed(wire)
        feed.look_at(Focus(0, "eig"))
        return map(wire.repeat, feed.steps)

    def is_frame(message):
        return isinstance(message, str) and json.loads(message)["kind"] == "frame"

    for edition, word in ((1, "w3"), (7, "w3"), (1, "w4")):
        framing = Framing(word, ("w1", "w2"), "rings")
        scene = Scene((subject,), None, framing, {}, edition, "", None, (None,), "cluster", ())
        with classroom.queue.drawing_page():
            sent = heard_of(scene, loops, lambda sent: sum(map(is_frame, sent)) == len(track))
        frames = [json.loads(each) for each in sent if is_frame(each)]
        assert {each["edition"] for each in frames} == {edition}
        lists = {f["spot"][1][SLIDERS.index("eig")]: [w for w, _ in f["neighbors"]] for f in frames}
        assert lists == {eig: [w for w, _ in each.neighbors(word)] for eig, each in models.items()}
    assert classroom.cache.computed.total() == computed


def test_a_class_shares_one_training_and_no_test_set_is_needed(zipf, classroom):
    _, first, *_, last = played(zipf)
    assert first["score"]["interval"][1] < 0.2 and last["score"]["text"] == "100%"
    taken = classroom.queue.result_of(("snapshots", SPOT))
    assert played(zipf, "w4")[-1]["frame"]["neighbors"] != last["frame"]["neighbors"]
    assert taken and classroom.queue.result_of(("snapshots", SPOT)) is taken
    classroom.queue.forget("upload")
    assert "no longer there" in played(zipf, exists=False)[-1]["reason"]


@pytest.mark.parametrize(
    ("limit", "said"), [({"job_seconds": 1e-9}, "in this class"), ({"job_bytes": 1e8}, "memory")]
)
def test_play_keeps_to_a_classrooms_limits(zipf, classroom, limit, said):
    classroom.allowance = dataclasses.replace(classroom.allowance, **limit)
    [refusal] = played(zipf)
    assert said in refusal["reason"]


def test_a_map_beyond_a_classrooms_limit_stays_a_sketch(zipf, classroom):
    def loops(wire):
        return map(wire.repeat, AtlasFeed(wire, list).steps)

    classroom.allowance = dataclasses.replace(classroom.allowance, job_seconds=1e-9)
    framing = Framing("w3", (), "pca", atlas=Atlas(tuple(zipf.types[:50]), "key"))
    sent = {each["kind"]: each for each in heard(zipf, framing, loops, lambda sent: len(sent) == 4)}
    assert "Ask for fewer words" in sent["trouble"]["reason"]
    assert sent["layout"]["role"] == "sketch" and sent["coloring"]["name"] == "cluster"


def test_a_layout_starts_from_the_nearest_stop_and_idle_ones_are_dropped(monkeypatch):
    atlas, kept = Atlas(("a", "b"), "key"), album.Album()
    kept.open(atlas)
    assert kept.start_for("A", ("base", (5, 1))) is None
    for values in ((2, 1), (8, 1), (7, 2)):
        kept.layouts["base", values] = Layout(atlas, np.zeros(2), 1)
    kept.latest["A"] = kept.layouts["base", (2, 1)]
    assert kept.start_for("A", ("base", (7, 1))) is kept.layouts["base", (8, 1)]
    assert kept.start_for("B", ("other", (7, 1))) is kept.latest["A"]
    monkeypatch.setattr(album, "_MOST_POINTS", 8)
    kept.trim({("base", (2, 1))})
    assert list(kept.layouts) == [("base", (2, 1)), ("base", (7, 2))]
