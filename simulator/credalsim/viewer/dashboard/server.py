"""Serving the dashboard to this machine alone."""

import os
import socket
import sys
import warnings
import webbrowser
from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from typing import Any

from credalsim.errors import CredalsimError
from credalsim.scenario.scenario import Scenario

HOST = "127.0.0.1"
# Solara reads these when it is imported. With no CDN that it can reach, it serves only its assets package.
SETTINGS = {
    "SOLARA_APP": "credalsim.viewer.dashboard.page:Page",
    "SOLARA_CHECK_HOOKS": "off",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_TELEMETRY_SERVER_USER_ID": "none",
    "SOLARA_ASSETS_PROXY": "true",
    "SOLARA_ASSETS_CDN": "offline:",
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_KERNEL_CULL_TIMEOUT": "10m",
}

Application = Callable[[Any, Any, Any], Awaitable[None]]


def serve(scenario: Scenario, port: int, *, open_browser: bool) -> None:
    """Serve a scenario's dashboard until Ctrl-C."""
    if not all(map(find_spec, ("solara", "altair"))):
        raise CredalsimError('the dashboard needs its extra; in the clone, run: pip install ".[dashboard]"')
    os.environ.update(SETTINGS)
    from credalsim.viewer.dashboard.live import LiveModel

    LiveModel.served = scenario.seeded()
    LiveModel()  # a scenario that cannot start is refused here, and not in the browser
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise CredalsimError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; try --port 0") from None

    warnings.filterwarnings("ignore", "Cookies with samesite|Glyph .* missing from font")
    import uvicorn
    from solara.server.starlette import app

    port = listener.getsockname()[1]
    print(f"The dashboard is at http://{HOST}:{port}/", flush=True)
    print("Ctrl-C stops it.", file=sys.stderr)
    if open_browser:
        webbrowser.open(f"http://{HOST}:{port}/")
    config = uvicorn.Config(_for_its_own_page(app), log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])


def _for_its_own_page(app: Application) -> Application:
    """Any site open in the user's browser can send requests here. It cannot forge their host or their origin."""
    from starlette.datastructures import Headers
    from starlette.responses import PlainTextResponse
    from starlette.websockets import WebSocketClose

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        answer: Application = app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            is_local = host.partition(":")[0] in (HOST, "localhost")
            if not is_local or headers.get("origin") not in (None, f"http://{host}"):
                refusal = PlainTextResponse("The dashboard answers only its own page.", 403)
                answer = refusal if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)

    return guarded
