"""Arrays, lists and data frames, as a Dataset."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featrace.data.dataset import FEWEST_ROWS, Dataset, too_few_rows
from featrace.data.table.choices import Choices, check_one_relation, checked
from featrace.data.table.clean_numbers import are_clean
from featrace.data.table.column_kinds import classify
from featrace.data.table.columns import RawColumn
from featrace.data.table.copied_rows import copied_rows
from featrace.data.table.frames import (
    NUMERIC,
    as_array,
    as_matrix,
    frame_columns,
    frame_labels,
    frame_numbers,
    raw_column,
)
from featrace.data.table.limits import NATIVE_LIMITS, check_cells, check_columns, check_features
from featrace.data.table.names import find_name, unique_names
from featrace.data.table.preparation import prepare_dataset
from featrace.data.table.related_rows import named_groups, named_times
from featrace.data.table.table_body import make_table
from featrace.data.table.target import with_classes
from featrace.engine.arrays import Floats
from featrace.jobs import finish
from featrace.messages import InputError, Message

_NO_CHOICES = Choices()


def from_arrays(
    X: Any,
    y: Any,
    names: Iterable[object] | None = None,
    choices: Choices = _NO_CHOICES,
    *,
    groups: Any = None,
    time: Any = None,
) -> Dataset:
    """Read columns as a file's are. `groups` and `time` hold a value for each row."""
    X = X if hasattr(X, "columns") else as_matrix(X)
    names = column_names(X, names)
    target, y = _vector(y, "y", len(X))
    if target in names:
        target = unique_names([*names, target])[-1]
    if len(X) == 0:
        raise too_few_rows(0)
    check_columns(len(names), NATIVE_LIMITS)
    check_cells(len(X) * len(names), NATIVE_LIMITS)
    if groups is None and time is None:
        return _dataset(X, y, names, target, choices)
    named = (groups, time, choices.group, choices.time)
    check_one_relation(*(given is not None for given in named), choices.shuffle)
    argument, given, relate = ("groups", groups, named_groups)
    if groups is None:
        argument, given, relate = ("time", time, named_times)
    name, values = _vector(given, argument, len(X))
    column = finish(classify(raw_column(name, values), as_is=True))
    dataset = _dataset(X, y, names, target, choices._replace(shuffle=True))
    kept = slice(None) if dataset.kept_rows is None else dataset.kept_rows
    return replace(dataset, related=finish(relate(column, kept)))


def column_names(X: Any, names: Iterable[object] | None = None) -> tuple[str, ...]:
    """A different name for each column of a frame or a matrix."""
    labels = frame_labels(X) if hasattr(X, "columns") else None
    count = X.shape[1] if labels is None else len(labels)
    if names is None:
        if labels is None or all(
            type(label) is int and label == n for n, label in enumerate(labels)
        ):
            return _default_names(count)
        names = labels
    titles = [names] if isinstance(names, str) else [str(name) for name in names]
    if len(titles) != count:
        raise InputError(
            Message(
                "X has {count} columns, but there are {names} names. Give one for each column.",
                count=count,
                names=len(titles),
            )
        )
    return unique_names(titles)


def name_of(column: object, X: Any, names: Iterable[object] | None = None) -> str:
    """The name of a column that is given by its name, by its label in a frame, or by its place."""
    labels = frame_labels(X) if hasattr(X, "columns") else []
    names = column_names(X if labels else as_matrix(X), names)
    if isinstance(column, str) and (column in names or column not in labels):
        return column
    if not isinstance(column, bool | np.bool_ | np.ndarray) and column in labels:
        return names[labels.index(column)]
    if isinstance(column, bool) or not isinstance(column, int | np.integer):
        raise InputError(Message("Give a column's name or position, not {given!r}.", given=column))
    if any(isinstance(label, int | np.integer) for label in labels):
        return find_name(str(column), names)  # where labels are numbers, a number is no position
    if not 0 <= column < len(names):
        raise InputError(Message("There is no feature at position {place}.", place=column))
    return names[column]


@lru_cache(maxsize=8)
def _default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{place}" for place in range(count))


def _vector(given: Any, argument: str, rows: int) -> tuple[str, NDArray[Any]]:
    values = as_array(given, argument)
    name = getattr(given, "name", None)
    if values.ndim == 2 and values.shape[1] == 1:
        values, name = values[:, 0], next(iter(getattr(given, "columns", ())), None)
    if values.ndim != 1:
        raise InputError(
            Message(
                "{name} has the shape {shape}. Give it one value for each row.",
                name=argument,
                shape=values.shape,
            )
        )
    if len(values) != rows:
        raise InputError(
            Message(
                "X has {rows} rows, but {name} has {count}. Give both the same rows.",
                rows=rows,
                name=argument,
                count=len(values),
            )
        )
    return name if isinstance(name, str) and name else argument, values


def _dataset(
    X: Any, y: NDArray[Any], names: tuple[str, ...], target: str, choices: Choices
) -> Dataset:
    if choices == _NO_CHOICES:
        choices = choices if target == choices.target else Choices(target)
    else:
        choices = checked(choices._replace(target=target), (*names, target))
    numeric = isinstance(X, np.ndarray) and X.dtype.kind in NUMERIC
    if numeric:
        check_features(len(names) - len(choices.exclude), NATIVE_LIMITS)
        X = X.astype(np.float64, copy=False)
    if y.dtype.kind in NUMERIC and len(y) >= FEWEST_ROWS and not _changes_cells(choices):
        matrix, numbers = X if numeric else frame_numbers(X), y.astype(np.float64, copy=False)
        if matrix is not None and are_clean(matrix, numbers, None if numeric else (*names, target)):
            labels = ("False", "True") if y.dtype.kind == "b" else None
            return _as_they_are(matrix, numbers, labels, names, choices)
    series = X.T if isinstance(X, np.ndarray) else frame_columns(X)
    raws: list[RawColumn] = list(map(raw_column, names, series))
    if numeric:
        raws = [raw._replace(declared="number") for raw in raws]
    table = finish(make_table([*raws, raw_column(target, y)], NATIVE_LIMITS, None, usual="."))
    dataset = finish(prepare_dataset(table, choices))
    if table.rows == len(y):
        return dataset
    # Positions count the caller's rows, summaries and all.
    return replace(dataset, kept_rows=dataset.row_numbers - 1, given_rows=np.arange(len(y)) + 1)


def _changes_cells(choices: Choices) -> bool:
    named = choices.group is not None or choices.time is not None
    return named or bool(
        choices.exclude or choices.categories or choices.na or choices.without_rows
    )


def _as_they_are(
    X: Floats, y: Floats, labels: tuple[str, str] | None, names: tuple[str, ...], choices: Choices
) -> Dataset:
    check_features(len(names), NATIVE_LIMITS)
    y, classes = with_classes(y, labels, choices.target, choices.family)
    related = None if choices.shuffle else finish(copied_rows(X, y))
    keep = tuple(filter(choices.keep.__contains__, names))
    return Dataset(X, y, names, choices.target, classes=classes, related=related, keep=keep)
