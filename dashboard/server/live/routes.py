"""Our own addresses: the pages' scripts, and the socket for Compare's tracks.

The guard has checked the access code and the origin before a request gets here.
"""

import asyncio
import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard.server.guard import BROWSER_COOKIE
from dashboard.server.mode import MODE

if TYPE_CHECKING:
    from dashboard.server.live.scene import Channel

CHANNELS: "WeakValueDictionary[str, Channel]" = WeakValueDictionary()
"""By their tokens, for as long as their tabs are kept."""

_REFUSED = 1008
_MOST_PANELS = 4


def routes(package: Path) -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may call it plain text.
    return [
        WebSocketRoute("/live/tracks/{token}", _tracks),
        # As far apart as on disk, so that one can import the other by a relative path.
        Mount("/live/scripts", _AlwaysFresh(directory=package / "compare" / "scripts")),
        Mount("/ui/scripts", _AlwaysFresh(directory=package / "ui" / "scripts")),
    ]


class _AlwaysFresh(StaticFiles):
    """After an upgrade, a browser must not mix the modules that it kept with new ones."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


async def _tracks(socket: WebSocket) -> None:
    channel = CHANNELS.get(socket.path_params["token"])
    person = socket.cookies.get(BROWSER_COOKIE)
    if channel is None or (MODE.is_classroom and person != channel.person):
        await socket.close(_REFUSED)
        return
    # They need the engine, and the server listens before that is imported.
    from dashboard.server.live.atlas_feed import AtlasFeed
    from dashboard.server.live.feed import Feed
    from dashboard.server.live.plan import read_focus
    from dashboard.server.live.play_feed import PlayFeed
    from dashboard.server.live.wire import Wire

    await socket.accept()

    async def send(message: Any) -> None:
        """A string is JSON already."""
        with suppress(WebSocketDisconnect, RuntimeError):  # The loop below notices, and ends.
            await (socket.send_text if isinstance(message, str) else socket.send_json)(message)

    wire = Wire(channel, send)
    feed = Feed(wire)
    loops = [wire.repeat(step) for step in (*feed.steps, *AtlasFeed(wire, feed.planned).steps)]
    loops += [PlayFeed(wire, index).run() for index in range(_MOST_PANELS)]
    async with asyncio.TaskGroup() as tasks:
        feeding = list(map(tasks.create_task, loops))
        while (message := await socket.receive())["type"] == "websocket.receive":
            if focus := read_focus(message.get("text") or ""):
                feed.look_at(focus)
        for each in feeding:
            each.cancel()
