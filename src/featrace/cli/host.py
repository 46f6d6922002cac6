"""The commands that build the site."""

import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from featrace import site
from featrace.messages import InputError
from featrace.site.server import server

USUAL_PORT = 8000


def build(options: Namespace) -> None:
    site.build(Path(options.folder))
    print(Path(options.folder).resolve())


def serve(options: Namespace) -> None:
    with TemporaryDirectory() as folder:
        try:
            listening = server(Path(folder), USUAL_PORT if options.port is None else options.port)
        except (OSError, OverflowError) as error:
            if options.port is not None:
                raise InputError(f"Port {options.port} cannot be used ({error}).") from None
            listening = server(Path(folder))
        with listening:
            site.build(Path(folder))
            print(f"http://127.0.0.1:{listening.server_port}/", flush=True)
            print("Open that address in a browser. Ctrl+C stops the server.", file=sys.stderr)
            listening.serve_forever()
