"""Which stops the server fills, and in what order."""

from types import SimpleNamespace

from dashboard.server.live import feed
from dashboard.server.live.plan import Focus, plan, untouched
from dashboard.server.live.scene import Spot
from engine.experiments.tracks import SLIDERS
from engine.settings import Settings

AT_REST = {"window": 5, "shift": 1, "alpha": 0.75, "eig": 0.5, "unseen": 0}


def planned(focus, with_untouched):
    """Each stop as the one slider that it moves, and to where."""
    spot = Spot("toyland", tuple(AT_REST[name] for name in SLIDERS))
    scored = SimpleNamespace(scores={})
    panel = SimpleNamespace(spot=spot, settings=Settings(), corpus=object(), portrait=scored)
    scene = SimpleNamespace(panels=(panel,), before=None, slider=None)
    stops = (stop.spot for stop in [*plan(scene, focus), *untouched(scene) * with_untouched])
    return [(n, stop.value(n)) for stop in stops for n in SLIDERS if stop.value(n) != AT_REST[n]]


def test_the_stop_under_the_thumb_comes_first_and_then_the_rest_of_its_track():
    moves = planned(Focus(0, "window", 12), with_untouched=False)
    assert moves[0] == ("window", 12)
    assert set(moves) == {("window", n) for n in range(1, 16) if n != 5}
    assert moves.index(("window", 15)) < moves.index(("window", 6))


def test_untouched_sliders_wait_until_the_panels_have_rested_for_two_seconds(monkeypatch):
    clock, alarms, channel = [0], [], SimpleNamespace(scene="first")
    loop = SimpleNamespace(time=lambda: clock[0], call_at=lambda when, _: alarms.append(when))
    monkeypatch.setattr(feed, "asyncio", SimpleNamespace(get_running_loop=lambda: loop))
    monkeypatch.setattr(feed, "plan", lambda *_: ["in use"])
    monkeypatch.setattr(feed, "untouched", lambda _: ["spare"])
    monkeypatch.setattr(feed, "_debts", lambda stops, _: [SimpleNamespace(stop=s) for s in stops])
    fed = feed.Feed(SimpleNamespace(channel=channel, send=None, wake=None))

    def has_spare(now, scene):
        clock[0], channel.scene = now, scene
        return fed.planned() == ["in use", "spare"]

    moments = (0, "first"), (1.9, "first"), (2, "first"), (3, "next"), (4.9, "next"), (5, "next")
    assert [has_spare(*moment) for moment in moments] == [False, False, True] * 2
    assert [int(when) for when in alarms] == [2, 5]


def test_untouched_sliders_are_planned_apart():
    assert planned(None, with_untouched=False) == []
    assert {name for name, _ in planned(None, with_untouched=True)} == {
        "window",
        "shift",
        "alpha",
        "eig",
    }
