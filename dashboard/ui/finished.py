"""Figures that are built once for everyone, since a class looks at the same few."""

import hashlib
import pickle
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec

import plotly.graph_objects as go

from dashboard.server.lab import lab
from dashboard.state.sources import owners_of
from dashboard.state.visit import visit

_BYTES_PER_CHARACTER = 20
"""Of a figure's JSON: what its objects take, and their plain copy."""

Inputs = ParamSpec("Inputs")


def finished(build: Callable[Inputs, go.Figure]) -> Callable[Inputs, go.Figure]:
    """For a function of small arguments and the window's width. Nobody may change its figure."""

    @wraps(build)
    def recall(*inputs: Inputs.args, **options: Inputs.kwargs) -> go.Figure:
        sources = {panel.source for panel in visit().view.panels}
        owners = frozenset(owner for source in sources for owner in owners_of(source))
        content = hashlib.sha256(pickle.dumps((inputs, options))).digest()
        key = build, content, visit().width, owners
        if kept := lab().figures.get(key):
            return kept[0]
        figure = build(*inputs, **options)
        figure.to_dict = cache(figure.to_dict)  # Or Streamlit would copy all of it on each run.
        lab().figures.put(key, (figure, owners), _BYTES_PER_CHARACTER * len(figure.to_json()))
        return figure

    return recall
