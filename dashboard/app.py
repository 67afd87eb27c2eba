"""What every run of the app does around the page that is open."""

import logging

import streamlit as st

from dashboard.compare import page as compare
from dashboard.data import page as data
from dashboard.learn import page as learn
from dashboard.state.visit import visit
from dashboard.sweep import page as sweep
from dashboard.ui import downloads, refusals, status, window
from dashboard.ui.style import CSS, ICON, LOGO
from dashboard.ui.text import notice
from dashboard.words import page as words
from engine.errors import Error

# The keys are the pages' addresses, which links rely on.
_PAGES = {
    "compare": (compare, "compare_arrows"),
    "words": (words, "search"),
    "sweep": (sweep, "show_chart"),
    "learn": (learn, "school"),
    "data": (data, "folder_open"),
}


def main() -> None:
    st.set_page_config(page_title="Embedding Lab", page_icon=ICON, layout="wide")
    st.logo(LOGO)
    pages = {
        path: st.Page(module.show, title=path.title(), icon=f":material/{icon}:", url_path=path)
        for path, (module, icon) in _PAGES.items()
    }
    current = visit()
    current.follow_history()
    page = st.navigation(list(pages.values()), position="top")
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
    try:
        page.run()
    except Error as error:
        notice(str(error), "warning")
    refusals.finish_run()
    with hidden:
        downloads.finish_run()
    with top:
        for message in current.messages:
            notice(message, "warning")
    current.write_link()
    status.follow_work()


def explain_failure(error: Exception) -> bool:
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    notice("Something went wrong on this page. The server's log has the details.", "warning")
    return True
