"""The commands that read rows and print a result."""

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from time import monotonic
from typing import TypeVar

from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace, Problem, Terms, run_race
from featrace.analysis.notes import notes
from featrace.analysis.record import race_record
from featrace.api import simulate
from featrace.api.inputs import kept_names
from featrace.data import table as tables
from featrace.data.dataset import Dataset
from featrace.engine.rules import RULES
from featrace.jobs import Job, finish
from featrace.messages import InputError
from featrace.plain_text import printable
from featrace.view.export import files
from featrace.view.export.csv_text import rows_csv
from featrace.view.terminal import Terminal
from featrace.view.text.names import rule_name

T = TypeVar("T")
_SAMPLE_OPTIONS = ("seed", "rows", "features", "noise")
_TABLE_OPTIONS = ("target", "exclude", "include", "category", "decimal", "sheet")


def race(options: Namespace) -> None:
    race = _run("Racing", run_race(_problem(options)))
    honest = None if options.no_nested else _run("Scoring honestly", honest_scores(race))
    if options.export:
        _export(Path(options.export), race, honest)
    if options.json:
        record = race_record(race, honest)
        _say(record["notes"])
        print(files.as_json(record), end="")
    else:
        _say(notes(race))
        print(_terminal().race(race, honest))


def subsets(options: Namespace) -> None:
    from featrace.analysis.subsets_and_lasso import subsets_record

    record = _run("Scoring models", subsets_record(_problem(options)))
    _say(record["notes"])
    title = rule_name(RULES[options.rule])
    print(files.as_json(record).rstrip() if options.json else _terminal().subsets(record, title))


def lasso(options: Namespace) -> None:
    from featrace.analysis.subsets_and_lasso import lasso_record

    record = _run("Following the path", lasso_record(_problem(options)))
    _say(record["notes"])
    print(files.as_json(record).rstrip() if options.json else _terminal().lasso(record))


def sample(options: Namespace) -> None:
    sys.stdout.writelines(rows_csv(_sample(options)))
    _say(["To repeat this sample's race from the file, pass --no-shuffle."])


def _problem(options: Namespace) -> Problem:
    if (options.file is None) == (options.data is None):
        raise InputError("Give either a FILE with --target, or --data.")
    foreign = _TABLE_OPTIONS if options.data else _SAMPLE_OPTIONS
    for name in foreign:
        if getattr(options, name) not in (None, []):
            raise InputError(f"--{name} does not go with {'--data' if options.data else 'a file'}.")
    dataset = _table(options) if options.data is None else _sample(options)
    folds = plan_folds(
        dataset, FoldOptions(options.folds, bool(options.data or options.no_shuffle))
    )
    terms = Terms(options.rule, options.threshold, kept_names(dataset, options.keep))
    return Problem(dataset, folds, terms)


def _sample(options: Namespace) -> Dataset:
    given = {name: getattr(options, name) for name in _SAMPLE_OPTIONS}
    return simulate(options.data, **{k: v for k, v in given.items() if v is not None})


def _table(options: Namespace) -> Dataset:
    limits = tables.NATIVE_LIMITS
    with sys.stdin.buffer if options.file == "-" else Path(options.file).open("rb") as file:
        tables.check_size(os.fstat(file.fileno()).st_size, limits)
        # A pipe has no size, so its limit is checked as it arrives.
        content = bytearray()
        while block := file.read(1 << 24):
            content += block
            tables.check_size(len(content), limits)
    reading = tables.read_table(
        bytes(content), limits, decimal=options.decimal, sheet=options.sheet
    )
    del content
    try:
        table = _run("Reading", reading)
    except tables.AmbiguousNumbers as error:
        raise InputError(f"{error} (--decimal . or --decimal ,)") from None
    _say(table.notes)
    if options.target is None:
        raise InputError(f"Name the column to predict with --target: {', '.join(table.names)}.")

    def named(names: Iterable[str]) -> frozenset[str]:
        return frozenset(tables.find_name(name, table.names) for name in names)

    target, keep = tables.find_name(options.target, table.names), named(options.keep)
    if clash := keep & (named(options.exclude) | {target}):
        raise InputError(f'"{min(clash)}" cannot be kept, since it is the target or is excluded.')
    include = named(options.include) | keep
    choices = tables.Choices(
        target, exclude=named(options.exclude), include=include, categories=named(options.category)
    )
    return tables.prepare(table, choices)


def _export(folder: Path, race: NamedRace, honest: Honest | None) -> None:
    if taken := [name for name in files.FILE_NAMES.values() if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} exists already. Export to another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for kind, name in files.FILE_NAMES.items():
        with (folder / name).open("w", encoding=files.encoding(kind), newline="") as file:
            file.writelines(files.export(kind, race, honest))
    _say([f"Wrote {', '.join(files.FILE_NAMES.values())} in {folder}."])


def _run(label: str, job: Job[T]) -> T:
    """Finish a job, with its progress on standard error once it has taken a while."""
    live = sys.stderr.isatty()
    pause = 0.2 if live else 5.0  # a log gets a line now and then
    due = monotonic() + 2 * pause

    def show(share: float) -> None:
        nonlocal due
        if monotonic() > due:
            due = monotonic() + pause
            print(f"{label}: {share:.0%}", end="\r" if live else "\n", file=sys.stderr)

    try:
        return finish(job, show)
    finally:
        print("\x1b[K" * live, end="", file=sys.stderr, flush=True)


def _say(sentences: Iterable[object]) -> None:
    for sentence in sentences:
        print(printable(str(sentence)), file=sys.stderr)


def _terminal() -> Terminal:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return Terminal(shutil.get_terminal_size((100, 24)).columns, colour=colour)
