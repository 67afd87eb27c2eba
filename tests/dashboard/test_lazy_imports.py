from tests.processes import output_of, start_python

SHOW = """
    import sys
    from types import SimpleNamespace
    from dashboard import app

    for name in ("compare", "learn"):
        page = SimpleNamespace(show=lambda: print("pandas" in sys.modules))
        sys.modules[f"dashboard.{name}.page"] = page
        app._show(name)
"""


def test_pandas_is_whole_before_a_page_of_charts_and_compare_starts_without_it():
    assert output_of(start_python(SHOW)).split() == ["False", "True"]
