from types import SimpleNamespace

import numpy as np
import plotly.graph_objects as go
import pytest

from dashboard.server.lab import lab
from dashboard.state.view import View
from dashboard.ui import finished


@finished.finished
def line(values):
    return go.Figure(go.Scatter(y=values.tolist()))


@pytest.fixture
def tab(monkeypatch):
    tab = SimpleNamespace(view=View(), width=1440, uploads=())
    monkeypatch.setattr(finished, "visit", lambda: tab)
    monkeypatch.setattr(finished, "owners_of", lambda source: tab.uploads)
    yield tab
    lab().queue.close()
    lab.cache_clear()


def test_a_figure_is_built_once_for_the_same_numbers_and_width(tab):
    figure = line(np.arange(3))
    assert line(np.arange(3)) is figure
    assert line(np.arange(1, 4)).to_dict()["data"][0]["y"] == [1, 2, 3]
    tab.width = 400
    assert line(np.arange(3)) is not figure


def test_a_figure_from_an_upload_is_its_owners_and_goes_with_it(tab):
    figures = {}
    for tab.uploads in (("mine",), ("theirs",)):
        figures[tab.uploads] = line(np.arange(3))
    assert figures["mine",] is not figures["theirs",]
    lab().forget("mine")
    assert line(np.arange(3)) is figures["theirs",]
    tab.uploads = ("mine",)
    assert line(np.arange(3)) is not figures["mine",]
