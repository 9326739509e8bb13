"""Serving the dashboard to this machine alone."""

import os
import socket
import sys
import webbrowser
from importlib.util import find_spec

from credalsim.errors import CredalsimError
from credalsim.scenario.scenario import Scenario


def serve(scenario: Scenario, port: int, *, open_browser: bool) -> None:
    """Serve a scenario's dashboard until Ctrl-C."""
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise CredalsimError('the dashboard needs its extra; in the clone, run: pip install ".[dashboard]"')
    import uvicorn

    from credalsim.viewer.live.app import HOST, application

    app = application(scenario)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise CredalsimError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; try --port 0") from None
    # Otherwise a small answer waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    print(f"The dashboard is at {address}", flush=True)
    print("Ctrl-C stops it.", file=sys.stderr)
    if open_browser:
        webbrowser.open(address)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)).run([listener])
