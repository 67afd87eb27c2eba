import plotly.graph_objects as go

from dashboard.ui.chart_data import chart_table
from dashboard.ui.text import for_chart

WORD = "<b>$a & b</b>"


def test_points_have_their_names_and_intervals_and_words_come_back_as_typed():
    ticks = {"tickvals": [0, 1], "ticktext": ["one<br><i>line</i>", for_chart(WORD)]}
    figure = go.Figure(layout={"xaxis": {"title": "Score"}, "yaxis": ticks})
    bars = {"array": [1, 1, 2], "arrayminus": [3, 3, 4]}
    figure.add_scatter(name="A", x=[10, None, 20], y=[-0.2, None, 1.2], error_x=bars)
    figure.add_scatter(x=[1], y=[1], marker={"opacity": 0})
    assert chart_table(figure) == (
        ["series", "Score", "x low", "x high", "y"],
        [["A", 10, 7, 11, "one line"], ["A", 20, 16, 22, WORD]],
    )


def test_a_heat_map_has_a_row_for_each_cell():
    figure = go.Figure(layout={"xaxis": {"tickvals": [0, 1], "ticktext": ["a", "b"]}})
    figure.add_heatmap(z=[[1, 2], [3, None]], y=["up", "down"])
    rows = [["a", "up", 1], ["b", "up", 2], ["a", "down", 3], ["b", "down", None]]
    assert chart_table(figure) == (["x", "y", "value"], rows)
