"""Sorting in steps: the browser's numpy takes a second to sort the tallest table's column."""

from typing import Any

import numpy as np

from featrace.engine.arrays import Ints
from featrace.engine.slices import in_one_slice, per_slice
from featrace.jobs import Job

Values = np.ndarray[Any, np.dtype[Any]]
SORTING = 300  # one value takes as long as so many multiplications


def in_order(values: Values) -> Job[Values]:
    if in_one_slice(SORTING * len(values)) or len(values) < 2:
        return np.sort(values)
    halves = []
    for half in np.array_split(values, 2):
        halves.append((yield from in_order(half)))
        yield 0
    merged = np.sort(np.concatenate(halves), kind="stable")  # which finds the two runs
    yield 0
    return merged


def value_counts(values: Values) -> Job[tuple[Values, Ints]]:
    """The different values in order, and how often each occurs. np.unique would load numpy.ma."""
    ordered = yield from in_order(values)
    starts = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
    return ordered[starts[:-1]], np.diff(starts)


def ranks(values: Values) -> Job[Ints]:
    """Each value's place among the different values. NaN comes last."""
    distinct, _counts = yield from value_counts(values)
    places, step = np.empty(len(values), np.intp), per_slice(SORTING)
    for start in range(0, len(values), step):
        yield 0
        places[start : start + step] = np.searchsorted(distinct, values[start : start + step])
    return places
