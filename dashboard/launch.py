"""Starting and stopping the server."""

import gc
import ipaddress
import logging
import secrets
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

import click
import psutil
import streamlit as st
from starlette.middleware import Middleware

from dashboard.opening import Opening
from dashboard.server.guard import CODE_PARAMETER, Guard
from dashboard.server.live.routes import routes
from dashboard.server.mode import MODE
from dashboard.ui.style import THEME
from engine.errors import Error
from engine.runtime.trimming import keep_trimming

_LOOPBACK = "127.0.0.1"
_EVERYWHERE = "0.0.0.0"
_USUAL_PORTS = range(8501, 8601)
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that look alike on a projector.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""At the usual 700, one page would bring several, and pass on its garbage as long-lived."""

_CONFIG = {
    "browser.gatherUsageStats": False,
    # Streamlit's own table download would let a word run as a spreadsheet formula.
    "client.disableDataExport": True,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    # Its welcome text would ask an outside host for this machine's address.
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    # A full collection after every run costs more than drawing the page.
    "runner.postScriptGC": False,
    # Our links and routes start at the root, whatever the user's own Streamlit config says.
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.showEmailPrompt": False,
}


def serve(
    port: int | None, open_browser: bool, classroom: bool, host: str | None, code: str | None
) -> None:
    """Run until Ctrl-C."""
    address = (host or _EVERYWHERE) if classroom else _LOOPBACK
    port = _free_port(address, port)
    if classroom:
        MODE.access_code = code or "".join(secrets.choice(_CODE_LETTERS) for _ in range(10))
    query = f"?{urlencode({CODE_PARAMETER: MODE.access_code})}" if classroom else ""
    links = [f"http://{name}:{port}/{query}" for name in _names(address)]

    opening = Opening()

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        click.echo("Share this link with the class:" if classroom else "Embedding Lab is at")
        click.echo("\n".join(f"  {link}" for link in links) + "\nPress Ctrl-C to stop.")
        if open_browser:
            Thread(target=webbrowser.open, args=(links[0],), daemon=True).start()
        opening.begin()
        try:
            yield
        finally:
            opening.close()
            # A job or a page that still runs will fail only because Python is exiting.
            logging.disable()

    server = st.App(
        opening.draw,
        lifespan=lifespan,
        routes=routes(Path(__file__).parent),
        middleware=[Middleware(Guard, access_code=MODE.access_code)],
        on_script_error=opening.explain_failure,
    )
    listening = {
        "server.address": address,
        "server.port": port,
        "server.maxUploadSize": MODE.allowance.upload_megabytes,
    }
    # Jobs need the GIL briefly, hundreds of times, and at the usual 5 ms a turn pages would make
    # them crawl. Much below this, the switching itself takes a third of a page's time.
    sys.setswitchinterval(0.002)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if MODE.is_classroom:
        keep_trimming()
    with suppress(KeyboardInterrupt):
        server.run(config=_CONFIG | THEME | listening)


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((address, port), family=family) as trial:
                return int(trial.getsockname()[1])
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0].lower()
    raise Error(
        f"Cannot listen on {address}, port {port}: {reason}. Choose another with --port"
        + ("." if address in (_LOOPBACK, _EVERYWHERE) else ", or check --host.")
    )


def _names(address: str) -> list[str]:
    """How browsers can reach `address`. The machine's own interfaces tell; no host is asked."""
    if address not in (_EVERYWHERE, "::"):
        return [f"[{address}]" if ":" in address else address]
    interfaces = (entry for entries in psutil.net_if_addrs().values() for entry in entries)
    own = [ipaddress.ip_address(e.address) for e in interfaces if e.family == socket.AF_INET]
    return [str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local)] or [_LOOPBACK]
