"""Serve the built site, and open it in a browser.

Usage: ``python -m publishing.site.serve HOST PORT``
"""

import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from publishing import project


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: Any) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left before a file had arrived
            super().handle()


def server(folder: Path, host: str = "127.0.0.1", port: int = 0) -> ThreadingHTTPServer:
    """A server of a folder's files. Port 0 is any that is free."""
    return ThreadingHTTPServer((host, port), partial(QuietHandler, directory=str(folder)))


if __name__ == "__main__":
    host, port = sys.argv[1], int(sys.argv[2])
    try:
        site = server(project.SITE, host, port)
    except OSError as error:
        sys.exit(f"Cannot serve at {host}:{port} ({error.strerror}). Try: make serve PORT=8001")
    address = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{site.server_port}/"
    print(f"The book is at {address}  Press Ctrl+C to stop.", flush=True)
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with site, suppress(KeyboardInterrupt):
        site.serve_forever()
