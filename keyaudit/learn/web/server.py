"""Runs the app on this computer's loopback address, and nowhere else."""

import errno
import os
import socket
from collections.abc import Callable

from keyaudit.extras import needs_extra
from keyaudit.findings import KeyauditError
from keyaudit.learn.web.tools import meter
from keyaudit.render.html import render_blocks

LOOPBACK = "127.0.0.1"


def serve(port: int, announce: Callable[[str], object]) -> None:
    """Serve until interrupted. `announce` gets the address. Port 0 picks a free one."""
    try:
        import uvicorn

        from keyaudit.learn.web.app import create_app
    except ModuleNotFoundError:
        raise KeyauditError(f"--serve {needs_extra('serve')}") from None
    # A logged request or traceback could hold what was typed.
    config = uvicorn.Config(
        create_app(),
        access_log=False,
        log_level="critical",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    with _listen(port) as listener:
        render_blocks(meter({"text": "Loads the model before the first keystroke"}))
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else "cannot be used"
        detail = os.strerror(error.errno or 0).lower()
        raise KeyauditError(
            f"port {port} {cause} ({detail}). Choose another with --port, or 0 for any free one."
        ) from None
    # Otherwise each reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
