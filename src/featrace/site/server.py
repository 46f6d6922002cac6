"""Serve a built site on this machine, with the headers that a good static host would send."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        hashed = code == 200 and self.path.endswith(".bin")
        self.send_header("Cache-Control", "max-age=31536000, immutable" if hashed else "no-cache")
        self.send_header("Access-Control-Allow-Origin", "*")  # for sandboxed frames

    def log_message(self, format: str, *arguments: object) -> None:
        """A line for each request would bury the address."""


def server(folder: Path, port: int = 0, handler: type[Handler] = Handler) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=str(folder)))
