"""Arrays, lists and data frames, as a Dataset."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featrace.data.dataset import Dataset
from featrace.data.table.design import Choices, assemble, check_rows
from featrace.data.table.frames import frame_columns, judge_series, refuse_infinity
from featrace.data.table.limits import (
    NATIVE_LIMITS,
    check_cells,
    check_columns,
    check_features,
)
from featrace.data.table.names import unique_names
from featrace.messages import InputError, _

_NUMERIC = "fiub"  # dtype kinds


def from_arrays(X: Any, y: Any, names: Iterable[object] | None = None) -> Dataset:
    """A numeric array is used as it is. Anything else is judged by column, as a file is."""
    target, y = _target(y)
    if hasattr(X, "columns"):
        titles, series = frame_columns(X)
        rows = len(X)
    else:
        titles, X = None, _matrix(X)
        series, rows = X.T, len(X)
    names = _names(titles if names is None else names, len(series))
    if rows != len(y):
        raise InputError(
            _(
                "X has {rows} rows, but y has {count}. Give both the same rows.",
                rows=rows,
                count=len(y),
            )
        )
    check_rows(rows, {}, fewest=1)
    check_columns(len(series), NATIVE_LIMITS)
    check_cells(rows * len(series), NATIVE_LIMITS)
    if isinstance(X, np.ndarray) and X.dtype.kind in _NUMERIC:
        check_features(len(names), NATIVE_LIMITS)
        return _as_it_is(X.astype(np.float64, copy=False), _numbers(y, target), names, target)
    columns = [judge_series(name, values) for name, values in zip(names, series, strict=True)]
    return assemble(
        columns, judge_series(target, _numbers(y, target)), Choices(target), NATIVE_LIMITS
    )


def _array(values: Any, argument: str) -> NDArray[Any]:
    if type(values) is np.ndarray:
        array = values
    elif hasattr(values, "toarray"):
        raise InputError(_("{name} is sparse. Make it dense with {name}.toarray().", name=argument))
    elif isinstance(values, np.ndarray) and hasattr(values, "mask"):
        array = np.where(values.mask, np.nan, np.asarray(values))
    else:
        try:
            array = np.asarray(values)
        except ValueError:
            raise InputError(
                _("The rows of {name} differ in length. Make them all as long.", name=argument)
            ) from None
    if array.dtype.kind in "cV":
        raise InputError(
            _(
                "{name} has the type {kind}. Use real numbers, text or a data frame.",
                name=argument,
                kind=array.dtype,
            )
        )
    return array


def _matrix(X: Any) -> NDArray[Any]:
    matrix = _array(X, "X")
    if matrix.ndim == 1:
        return matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            _(
                "X has the shape {shape}. Give it a row for each case and a column for each "
                "feature.",
                shape=matrix.shape,
            )
        )
    return matrix


def _target(y: Any) -> tuple[str, NDArray[Any]]:
    values = _array(y, "y")
    name = getattr(y, "name", None)
    if values.ndim == 2 and values.shape[1] == 1:
        values, name = values[:, 0], next(iter(getattr(y, "columns", ())), None)
    if values.ndim != 1:
        raise InputError(
            _("y has the shape {shape}. Give it one number for each row.", shape=values.shape)
        )
    return name if isinstance(name, str) and name else "y", values


def _names(names: Iterable[object] | None, count: int) -> tuple[str, ...]:
    if names is None:
        return _default_names(count)
    titles = [names] if isinstance(names, str) else [str(name) for name in names]
    if len(titles) != count:
        raise InputError(
            _(
                "X has {count} columns, but there are {names} names. Give one for each column.",
                count=count,
                names=len(titles),
            )
        )
    return unique_names(titles)


@lru_cache(maxsize=8)
def _default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{place}" for place in range(count))


def _numbers(y: NDArray[Any], target: str) -> NDArray[np.float64]:
    if y.dtype.kind in _NUMERIC:
        return y.astype(np.float64, copy=False)
    return judge_series(target, y).as_numbers()


def _as_it_is(
    X: NDArray[np.float64], y: NDArray[np.float64], names: tuple[str, ...], target: str
) -> Dataset:
    # A sum is finite only if every term is, and it needs no temporary array.
    with np.errstate(over="ignore", invalid="ignore"):
        if math.isfinite(X.sum() + y.sum()):
            return Dataset(X, y, names, target)
        suspects = np.flatnonzero(~np.isfinite(X.sum(axis=0))).tolist()
    incomplete = np.zeros(len(y), bool)
    missing = {}
    for name, values in (*((names[place], X[:, place]) for place in suspects), (target, y)):
        refuse_infinity(name, values)
        empty = np.isnan(values)
        if count := int(np.count_nonzero(empty)):
            missing[name] = count
            incomplete |= empty
    if not missing:
        return Dataset(X, y, names, target)
    kept = np.flatnonzero(~incomplete)
    check_rows(len(kept), missing, fewest=1)
    dropped = len(y) - len(kept)
    return Dataset(
        X[kept], y[kept], names, target, rows_dropped=dropped, missing=missing, kept_rows=kept
    )
