"""Who may talk to the server. This wraps everything: pages, the websocket, uploads and downloads.

On loopback, a foreign `Host` is DNS rebinding. In a classroom the access code does that job, and
a cookie tells browsers apart. In both, a foreign `Origin` is another site's page. It is refused
here, before Streamlit can ask an outside host for this machine's address to compare it with.
"""

import hashlib
import hmac
import re
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CODE_PARAMETER = "code"
BROWSER_COOKIE = "embedlab_browser"

_PASS_COOKIE = "embedlab_pass"
_COOKIE_SECONDS = 365 * 24 * 3600
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_BROWSER = re.compile(r"[0-9a-f]{32}")


class Guard:
    def __init__(self, app: ASGIApp, access_code: str | None) -> None:
        self._app = app
        self._pass = None if access_code is None else _digest(access_code)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        if reason := self._refusal(connection):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await PlainTextResponse(reason, 403)(scope, receive, send)
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Referrer-Policy"] = "same-origin"  # The address holds the code.
                for cookie in self._new_cookies(connection):
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await self._app(scope, receive, with_headers)

    def _refusal(self, connection: HTTPConnection) -> str | None:
        host = connection.headers.get("host", "").lower()
        if self._pass is None and not _LOOPBACK.fullmatch(host):
            return "This dashboard answers only at localhost. To share it, use --classroom."
        origin = connection.headers.get("origin")
        if origin is not None and _host_of(origin) != host:
            return "Requests from other sites are refused."
        if self._pass is not None and not self._has_pass(connection):
            offered = _digest(connection.query_params.get(CODE_PARAMETER, ""))
            if not hmac.compare_digest(offered, self._pass):
                return "This class needs its access code. Open the link that your teacher shared."
        return None

    def _has_pass(self, connection: HTTPConnection) -> bool:
        cookie = connection.cookies.get(_PASS_COOKIE, "")
        return hmac.compare_digest(cookie.encode(), (self._pass or "").encode())

    def _new_cookies(self, connection: HTTPConnection) -> list[str]:
        if self._pass is None:
            return []
        values = {} if self._has_pass(connection) else {_PASS_COOKIE: self._pass}
        if not is_browser_id(connection.cookies.get(BROWSER_COOKIE)):
            values[BROWSER_COOKIE] = secrets.token_hex(16)
        scheme = connection.headers.get("x-forwarded-proto", connection.scope["scheme"])
        flags = f"Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        flags += "; Secure" if scheme == "https" else ""
        return [f"{name}={value}; {flags}" for name, value in values.items()]


def is_browser_id(text: object) -> bool:
    return isinstance(text, str) and _BROWSER.fullmatch(text) is not None


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _host_of(origin: str) -> str | None:
    try:
        return urlsplit(origin).netloc.lower()
    except ValueError:
        return None
