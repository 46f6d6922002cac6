"""From a command's options to a data set, its folds and the terms of a race."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from featrace.analysis.fold_plans import plan_folds
from featrace.analysis.named_race import Problem, Terms, check_threshold
from featrace.api import simulate
from featrace.api.inputs import fold_options
from featrace.cli import console
from featrace.data import table as tables
from featrace.data.dataset import Dataset
from featrace.jobs import finish
from featrace.messages import InputError

_SAMPLE_OPTIONS = ("seed", "rows", "features", "noise")
_READING_OPTIONS = ("decimal", "sheet", "encoding", "hidden_rows")
TABLE_OPTIONS = (
    *("target", "exclude", "include", "category", "as_is", "na", "exclude_row", "missing"),
    *("group", "time", *_READING_OPTIONS),
)


def problem(options: Namespace) -> Problem:
    if (options.file is None) == (options.data is None):
        raise InputError("Give either a FILE with --target, or --data.")
    check_threshold(options.rule, options.threshold)  # before a long file is read
    if options.data is None:
        refuse(options, _SAMPLE_OPTIONS, "a file")
        dataset = _dataset(options, read_table(options, read_file(options.file)))
        keep = dataset.keep
    else:
        refuse(options, TABLE_OPTIONS, "--data")
        dataset = sample(options)
        if options.family not in (None, dataset.family):
            raise InputError(f"The data set {options.data} is raced as {dataset.family}.")
        keep = tuple(tables.find_name(name, dataset.names) for name in options.keep)
    folds = fold_options(dataset, options.folds, options.shuffle, options.fold_seed)
    terms = Terms(options.rule, options.threshold, tuple(keep), options.size)
    return Problem(dataset, finish(plan_folds(dataset, folds)), terms)


def _dataset(options: Namespace, table: tables.Table) -> Dataset:
    try:
        return console.run("Preparing", tables.prepare_dataset(table, choices(options, table)))
    except InputError:
        console.say(table.notes)  # a skipped row or an assumed encoding may be the cause
        raise


def refuse(options: Namespace, names: Iterable[str], what: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, []):
            raise InputError(f"--{name.replace('_', '-')} does not go with {what}.")


def sample(options: Namespace) -> Dataset:
    given = {name: getattr(options, name) for name in _SAMPLE_OPTIONS}
    return simulate(options.data, **{k: v for k, v in given.items() if v is not None})


def read_file(name: str, limits: tables.Limits = tables.NATIVE_LIMITS) -> bytes:
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        tables.check_size(os.fstat(file.fileno()).st_size, limits)
        # A pipe has no size, so its limit is checked as it arrives.
        content = bytearray()
        while block := file.read(1 << 24):
            content += block
            tables.check_size(len(content), limits)
    return bytes(content)


def reading_options(options: Namespace) -> dict[str, str | None]:
    return {name: getattr(options, name) for name in _READING_OPTIONS}


def read_table(
    options: Namespace, content: bytes, limits: tables.Limits = tables.NATIVE_LIMITS
) -> tables.Table:
    source = "" if options.file == "-" else Path(options.file).name
    reading = tables.read_table(content, limits, source=source, **reading_options(options))
    del content
    try:
        return console.run("Reading", reading)
    except tables.TwoReadings as error:
        raise InputError(console.with_options(error.question)) from None


def choices(options: Namespace, table: tables.Table) -> tables.Choices:
    """A column may be named in any letter case."""
    if options.target is None:
        raise InputError(f"Name the column to predict with --target: {', '.join(table.names)}.")

    def name(typed: str) -> str:
        return tables.find_name(typed, table.names)

    def missing_value(typed: str) -> tuple[str, str]:
        column, value = tables.name_and_value(typed, table.names)
        if not column:
            raise InputError(f"--na takes a column and a value, as in --na age=999, not {typed}.")
        return name(column), value

    return tables.Choices(
        target=name(options.target),
        exclude=frozenset(map(name, options.exclude)),
        include=frozenset(map(name, options.include)),
        categories=frozenset(map(name, options.category)),
        keep=frozenset(map(name, options.keep)),
        as_is=frozenset(map(name, options.as_is)),
        na=frozenset(map(missing_value, options.na)),
        missing=options.missing,
        group=None if options.group is None else name(options.group),
        time=None if options.time is None else name(options.time),
        shuffle=bool(options.shuffle),
        family=options.family,
        without_rows=frozenset(options.exclude_row),
    )
