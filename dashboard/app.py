"""What every run of the app does around the page that is open."""

import logging
from functools import partial
from importlib import import_module

import streamlit as st

from dashboard.server.lab import lab
from dashboard.state.choices import ChangeChoice, WordsChoice, choose
from dashboard.state.visit import visit
from dashboard.ui import downloads, refusals, status, window
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.style import CSS, ICON, LOGO
from dashboard.ui.text import notice
from dashboard.ui.widgets import wait_for_pandas
from engine.errors import Error

# The keys are the pages' addresses, which links rely on.
_PAGES = {
    "compare": "compare_arrows",
    "words": "search",
    "change": "timeline",
    "sweep": "show_chart",
    "learn": "school",
    "data": "folder_open",
}


def main() -> None:
    with lab().turns.taking(visit().person):
        _draw()


def _draw() -> None:
    st.set_page_config(page_title="Embedding Lab", page_icon=ICON, layout="wide")
    st.logo(LOGO)
    pages = {
        path: st.Page(
            partial(_show, path), title=path.title(), icon=f":material/{icon}:", url_path=path
        )
        for path, icon in _PAGES.items()
    }
    current = visit()
    current.follow_history()
    page = st.navigation(list(pages.values()), position="top")
    if page.url_path == "words" and WordsChoice.PART.text() == "change":
        # A link to "What changed", which has moved.
        problems = current.messages
        choose({WordsChoice.PART: None, ChangeChoice.PART: "panels"})
        current.destination, current.messages = "change", problems
    if destination := current.destination:
        current.destination = None
        if pages[destination].title != page.title:
            st.switch_page(pages[destination])

    st.html(f"<style>{CSS}</style>")
    # One container whatever it holds, so that a message does not shift and redraw the page.
    top = st.container(key="messages")
    with (hidden := top.container(key="hidden-window")):
        window.listen()
    status.start_watching()
    charts_are_about(None)
    try:
        with lab().queue.drawing_page():
            page.run()
    except Error as error:
        notice(str(error), "warning")
    except Exception:
        st.empty()  # Quietly ends an overtaken run, under which a newer one has changed the view.
        raise
    refusals.finish_run()
    with hidden:
        downloads.finish_run()
    with top:
        for message in current.messages:
            notice(message, "warning")
    current.write_link()
    status.follow_work()


def _show(page: str) -> None:
    """A page is imported when it is first opened, so that the server starts sooner."""
    if page != "compare":  # Which starts sooner without, and has its charts behind a click.
        wait_for_pandas()
    import_module(f"dashboard.{page}.page").show()


def explain_failure(error: Exception) -> bool:
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    notice("Something went wrong on this page. The server's log has the details.", "warning")
    return True
