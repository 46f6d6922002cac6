"""The commands that build the site."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from featrace import site
from featrace.cli import console, inputs
from featrace.data.table import PAGE_LIMITS, prepare_dataset
from featrace.lab import link
from featrace.lab.carried_tables import carry
from featrace.lab.choices import Chosen
from featrace.lab.state import State
from featrace.messages import InputError
from featrace.site.server import server
from featrace.web_files import LAB_FILE

USUAL_PORT = 8000
_RACE_OPTIONS = ("keep", "family", "shuffle")


def build(options: Namespace) -> None:
    folder = Path(options.folder)
    if options.file is None:
        inputs.refuse(options, (*inputs.TABLE_OPTIONS, *_RACE_OPTIONS), "a site without --table")
        site.build(folder)
    else:
        name = "table" if options.file == "-" else Path(options.file).name
        content = inputs.read_file(options.file, PAGE_LIMITS)
        key, built_in = carry(name, content, _chosen(options, content))
        site.build(folder, built_in)
        console.say(
            [
                f"{name} is inside the site, with all its rows and columns: whoever can open the "
                "site can read it.",
                f"The students' link is {LAB_FILE}#{link.write(State(data=key))}",
            ]
        )
    print(folder.resolve())


def _chosen(options: Namespace, content: bytes) -> Chosen:
    """The options as the page holds them, once they are checked as for any other command."""
    table = inputs.read_table(options, content, PAGE_LIMITS)
    choices = inputs.choices(options, table)
    console.say(console.run("Preparing", prepare_dataset(table, choices)).notes)
    given: dict[str, Iterable[object]] = {
        "target": [choices.target],
        "group": [choices.group],
        "time": [choices.time],
        "exclude": sorted(choices.exclude),
        "include": sorted(choices.include),
        "keep": sorted(choices.keep),
        "category": sorted(choices.categories),
        "as-is": sorted(choices.as_is),
        "na": [f"{column}={value}" for column, value in sorted(choices.na)],
        "missing": [choices.missing],
        "family": [choices.family],
        "shuffle": ["1"] if choices.shuffle else [],
        "exclude-row": sorted(choices.without_rows),
    }
    given |= {
        name.replace("_", "-"): [one] for name, one in inputs.reading_options(options).items()
    }
    return tuple(
        (name, str(one)) for name, all_ in given.items() for one in all_ if one is not None
    )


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
