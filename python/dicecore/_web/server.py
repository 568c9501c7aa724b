"""Listening on the loopback address."""

import os
import signal
import socket
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor

import uvicorn

from .. import DiceError, yatzy
from .app import create_app

_HOST = "127.0.0.1"


def serve(port: int, rules: yatzy.Rules | None, *, open_browser: bool) -> None:
    """Serves the board until Ctrl-C. Port 0 picks a free one."""
    config = uvicorn.Config(create_app(rules), log_level="error", lifespan="off", ws="none")
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        message = f"cannot listen on port {port} ({cause}); choose another with --port"
        raise DiceError(message, code="port_unavailable") from None
    with listener:
        # Without this, a reply's body waits about 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address = f"http://{_HOST}:{listener.getsockname()[1]}/"
        print(f"The board is at {address} (Ctrl-C stops it)", flush=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # A graceful stop would wait for any solve, and there is nothing to finish: every move is
        # saved atomically before it is shown. So the server runs on a thread that gets no signal
        # handlers, and Ctrl-C ends the process at once.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with ThreadPoolExecutor(1) as thread:
            thread.submit(uvicorn.Server(config).run, [listener]).result()
