"""The commands and their options. Values that only the engine knows are checked there."""

from argparse import ArgumentParser, BooleanOptionalAction, _ActionsContainer

from featrace.version import __version__

_DATA_SETS = "few, most, stand-in, pair, crowd, noise or yes-no"
_RANKING_RULES = "cv (the default), aic, aicc, bic, cp, adjr2"


def parser() -> ArgumentParser:
    featrace = ArgumentParser(
        prog="featrace",
        description="Forward, backward and stepwise selection race on the same data.",
    )
    featrace.add_argument("--version", action="version", version=f"featrace {__version__}")
    commands = featrace.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, usage: str | None = None) -> ArgumentParser:
        one = commands.add_parser(name, help=summary, description=summary, usage=usage)
        one.set_defaults(module=module)
        return one

    def analysis(name: str, summary: str) -> tuple[_ActionsContainer, _ActionsContainer]:
        usage = "%(prog)s (FILE --target NAME | --data ID) [options]"
        return _add_analysis_options(command(name, "analyse", summary, usage))

    search, output = analysis("race", "race the three methods on a table or a simulated sample")
    _add_search_options(search)
    _flag(output, "--detail", "also print every move, every model and their stability")
    _flag(output, "--no-nested", "skip the honest score and the resamples")
    output.add_argument("--report", metavar="FILE", help="write a report, as one HTML file")
    output.add_argument(
        "--export", metavar="DIR", help="write the result, the rows and a scikit-learn script there"
    )
    search, _output = analysis("stability", "repeat the race on bootstrap resamples")
    _add_search_options(search)
    search.add_argument("--resamples", metavar="N", type=int, default=200, help="default: 200")
    search, output = analysis("subsets", "the best model of each size")
    _flag(output, "--detail", "add Forward's and Backward's model of each size to the JSON")
    search.add_argument("--rule", default="cv", help=_RANKING_RULES)
    analysis("lasso", "the lasso's order of entry, and its pick")

    sample = command("sample", "analyse", "print a simulated sample as CSV, the target last")
    sample.add_argument("data", help=_DATA_SETS)
    _add_sample_options(sample)

    usage = "%(prog)s DIR [--table FILE --target NAME [options]]"
    build = command("build", "host", "write the site", usage)
    build.add_argument("folder", metavar="DIR")
    table = build.add_argument_group("a table of your own, for the site's menu")
    table.add_argument("--table", dest="file", metavar="FILE", help="CSV, TSV or xlsx")
    _add_table_options(table)
    _add_model_options(table)
    _add_related_rows(table)
    summary = "plain shuffled folds, whatever the table holds"
    table.add_argument("--shuffle", action="store_const", const=True, help=summary)
    serve = command("serve", "host", "build the site and serve it on 127.0.0.1")
    serve.add_argument("--port", type=int, help="default: 8000, or a free one if that is taken")
    return featrace


def _add_analysis_options(command: ArgumentParser) -> tuple[_ActionsContainer, _ActionsContainer]:
    """Returns the groups that a command may add to: the search's and the output's."""
    command.set_defaults(rule="cv", threshold=None, size=None)
    table = command.add_argument_group("a table")
    table.add_argument("file", nargs="?", metavar="FILE", help="CSV, TSV or xlsx; - reads a pipe")
    _add_table_options(table)
    simulated = command.add_argument_group("or a simulated sample")
    simulated.add_argument("--data", metavar="ID", help=_DATA_SETS)
    _add_sample_options(simulated)

    search = command.add_argument_group("the search")
    _add_model_options(search)
    folds = command.add_argument_group("the folds")
    folds.add_argument("--folds", metavar="K", type=int, help="default: 5")
    _add_related_rows(folds)
    folds.add_argument(
        "--shuffle",
        action=BooleanOptionalAction,
        help="plain shuffled folds, whatever the table holds; or keep the rows in order",
    )
    folds.add_argument("--fold-seed", metavar="N", type=int, help="another shuffle; default: 0")
    output = command.add_argument_group("the output")
    _flag(output, "--json", "print the result as JSON")
    return search, output


def _add_table_options(group: _ActionsContainer) -> None:
    group.add_argument("--target", metavar="NAME", help="the column to predict")
    _repeated(group, "--exclude", "NAME", "leave a column out")
    _repeated(group, "--include", "NAME", "bring back a column that was set aside")
    _repeated(group, "--category", "NAME", "treat a column of numbers as a category")
    _repeated(group, "--as-is", "NAME", "take a column's cells at face value")
    _repeated(group, "--na", "NAME=VALUE", "in this column, this value means missing")
    _repeated(group, "--exclude-row", "N", "leave out a row, numbered as in a spreadsheet", int)
    group.add_argument(
        "--missing",
        choices=["keep", "drop"],
        help="incomplete rows; by default they go only if they are at most 5%% of all",
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
    group.add_argument("--encoding", metavar="NAME", help="the text's encoding, such as cp1251")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet")
    group.add_argument("--hidden-rows", choices=["skip", "use"], help="rows that a filter hides")


def _add_sample_options(group: _ActionsContainer) -> None:
    group.add_argument("--seed", metavar="N", type=int, help="default: 1")
    group.add_argument("--rows", metavar="N", type=int, help="50 to 5,000")
    group.add_argument("--features", metavar="N", type=int, help="8 to 30; extra ones are useless")
    group.add_argument("--noise", metavar="X", type=float, help="0 to 5 times the usual")


def _add_model_options(group: _ActionsContainer) -> None:
    group.add_argument(
        "--family",
        choices=["linear", "logistic"],
        help="default: logistic if the target has exactly two values",
    )
    _repeated(group, "--keep", "NAME", "force a feature into every model")


def _add_search_options(group: _ActionsContainer) -> None:
    group.add_argument("--rule", default="cv", help=f"{_RANKING_RULES} or p")
    group.add_argument(
        "--threshold", metavar="X", type=float, help="for cv (default 0.005), or α for p (0.05)"
    )
    group.add_argument(
        "--size", metavar="K", type=int, help="go on to exactly K features; stepwise: at most K"
    )


def _add_related_rows(group: _ActionsContainer) -> None:
    group.add_argument("--group", metavar="NAME", help="rows that agree here share a fold")
    group.add_argument("--time", metavar="NAME", help="folds are stretches of this column's time")


def _flag(group: _ActionsContainer, name: str, summary: str) -> None:
    group.add_argument(name, action="store_true", help=summary)


def _repeated(
    group: _ActionsContainer, name: str, value: str, summary: str, kind: type = str
) -> None:
    group.add_argument(name, metavar=value, type=kind, action="append", default=[], help=summary)
