"""Features as numeric columns: one for a number, one for its gaps, one for each later level."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from featrace.data.dataset import EMPTY
from featrace.data.table.cells import shown
from featrace.data.table.levels import Levels
from featrace.data.table.limits import Limits, check_cells
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job
from featrace.messages import InputError, Message

Feature: TypeAlias = Floats | Levels


class Design(NamedTuple):
    X: Floats
    levels: dict[str, tuple[str, ...]]  # the baseline first
    filled: dict[str, float]


def gaps(feature: Feature) -> NDArray[np.bool_]:
    return feature.codes < 0 if isinstance(feature, Levels) else np.isnan(feature)


def is_constant(feature: Feature, kept: Ints | slice) -> bool:
    values = (feature.with_gaps_as(EMPTY).codes if isinstance(feature, Levels) else feature)[kept]
    return bool((values == values[0]).all() or (values != values).all())


def design_matrix(
    features: Mapping[str, Feature], kept: Ints | slice, rows: int, limits: Limits
) -> Job[Design]:
    categories: dict[str, Levels] = {}
    filled: dict[str, float] = {}
    for name, feature in features.items():
        if isinstance(feature, Levels):
            categories[name] = _baseline_first(feature._replace(codes=feature.codes[kept]))
        elif (empty := np.isnan(feature[kept])).any():
            filled[name] = float((feature[kept][~empty] / (rows - empty.sum())).sum())
        yield 0
    levels = {name: category.labels for name, category in categories.items()}
    width = len(features) + len(filled) + sum(len(labels) - 2 for labels in levels.values())
    _check_width(width, rows, levels, limits)
    X = np.empty((rows, width), order="F")
    start = 0
    for name, feature in features.items():
        cells = categories[name].codes if isinstance(feature, Levels) else feature[kept]
        start += write_feature(X[:, start:], cells, len(levels.get(name, ())), filled.get(name))
        yield start / width
    return Design(X, levels, filled)


def write_feature(X: Floats, cells: NDArray[np.number], levels: int, fill: float | None) -> int:
    """Write numbers, or places among so many levels, to X's first columns: how many it took."""
    if levels:
        for level in range(1, levels):
            X[:, level - 1] = cells == level
        return levels - 1
    X[:, 0] = cells
    if fill is None:
        return 1
    X[:, 1] = empty = np.isnan(cells)
    X[empty, 0] = fill
    return 2


def _baseline_first(levels: Levels) -> Levels:
    """The levels that occur: the commonest, which is the baseline, and then the rest in order."""
    labels, codes, _merged = levels.with_gaps_as(EMPTY)
    counts = np.bincount(codes)
    baseline = int(counts.argmax())
    order = [baseline, *(code for code in np.flatnonzero(counts).tolist() if code != baseline)]
    places = np.zeros(len(counts), np.int16)
    places[order] = range(len(order))
    return Levels(tuple(labels[code] for code in order), places[codes])


def _check_width(
    width: int, rows: int, levels: Mapping[str, tuple[str, ...]], limits: Limits
) -> None:
    if levels and (width > limits.design_columns or rows * width > limits.all_cells):
        raise InputError(
            Message(
                "With a column for each level of a category the table has {count:,} columns, and "
                "the limit for {rows:,} rows is {limit:,}. Leave out a category with many levels, "
                'such as "{name}".',
                count=width,
                rows=rows,
                limit=min(limits.design_columns, limits.all_cells // rows),
                name=shown(max(levels, key=lambda name: len(levels[name]))),
            )
        )
    check_cells(rows * width, limits)
