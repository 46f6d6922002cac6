"""The `featrace` command. Its help loads nothing but argparse."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="featrace",
        description="Forward, backward and stepwise selection race on the same data.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=summary, description=summary)
        one.set_defaults(module=module)
        return one

    race = command("race", "analyse", "race the three methods on a table or a simulated sample")
    _add_inputs(race, ["cv", "aic", "bic", "cp", "adjr2", "p"])
    race.add_argument("--threshold", type=float, help="for cv (default 0.005), or α for p (0.05)")
    race.add_argument("--no-nested", action="store_true", help="skip nested cross-validation")
    race.add_argument(
        "--export", metavar="DIR", help="write the result, the rows and a scikit-learn script there"
    )
    subsets = command("subsets", "analyse", "the best model of each size")
    _add_inputs(subsets, ["cv", "aic", "bic", "cp", "adjr2"])
    _add_inputs(command("lasso", "analyse", "the lasso's order of entry, and its pick"), [])

    sample = command("sample", "analyse", "print a simulated sample as CSV, the target last")
    sample.add_argument("data", help=_DATA_SETS)
    _add_sample_options(sample)
    command("build", "host", "write the site").add_argument("folder", metavar="DIR")
    serve = command("serve", "host", "build the site and serve it on 127.0.0.1")
    serve.add_argument("--port", type=int, help="default: 8000, or a free one if that is taken")
    return parser


_DATA_SETS = "few, most, stand-in, pair, crowd or noise"


def _add_inputs(parser: argparse.ArgumentParser, rules: list[str]) -> None:
    table = parser.add_argument_group("a table")
    table.add_argument("file", nargs="?", help="CSV, TSV or xlsx; - reads standard input")
    table.add_argument("--target", metavar="NAME", help="the column to predict")
    for flag, summary in (
        ("--exclude", "leave a column out"),
        ("--include", "bring back a column that was set aside"),
        ("--category", "treat a column of numbers as a category"),
    ):
        table.add_argument(flag, metavar="NAME", action="append", default=[], help=summary)
    table.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
    table.add_argument("--sheet", metavar="NAME", help="a workbook's sheet")
    table.add_argument("--no-shuffle", action="store_true", help="keep the rows in their order")

    simulated = parser.add_argument_group("or a simulated sample")
    simulated.add_argument("--data", metavar="ID", help=_DATA_SETS)
    _add_sample_options(simulated)

    parser.set_defaults(rule="cv", threshold=None)
    if rules:
        parser.add_argument("--rule", choices=rules, default="cv", help="default: cv")
    parser.add_argument(
        "--keep",
        metavar="NAME",
        action="append",
        default=[],
        help="force a feature into every model",
    )
    parser.add_argument("--folds", metavar="K", type=int, help="default: 5")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _add_sample_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--seed", type=int, help="default: 1")
    parser.add_argument("--rows", type=int, help="50 to 5,000")
    parser.add_argument("--features", type=int, help="8 to 30; the extra ones are useless")
    parser.add_argument("--noise", type=float, help="0 to 5 times the usual")
