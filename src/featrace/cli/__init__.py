"""The `featrace` command. Its help loads nothing but argparse."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from time import monotonic

from featrace.cli.arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = parser().parse_args(arguments)
    options.started = monotonic()  # before the engine loads, since the user waits for that too
    from featrace.messages import InputError
    from featrace.plain_text import printable

    try:
        getattr(import_module(f"featrace.cli.{options.module}"), options.command)(options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        print(printable(f"featrace: {cause}"), file=sys.stderr)
        return 2
    except MemoryError:
        print("featrace: there is not enough memory for this table.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
