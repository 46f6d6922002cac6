"""How unlikely it is that a row of data would equal the sum, mean and so on of other rows."""

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.summary_statistics import (
    COUNT,
    DRIFT,
    HIGHEST,
    LOWEST,
    MEAN,
    MIXED,
    SUM,
    Scales,
    last_digit,
    quietly,
    statistics,
)
from featrace.engine.arrays import Floats

NO_EVIDENCE = np.inf  # the chance, as its logarithm, of a row that sums up nothing
AGREES = 1.0  # that of a row that is no more than consistent with being a summary

_COMMON, _COMMON_EXTREME = 0.1, 0.03  # a value that this share of a column has is no evidence
_EACH_STATISTIC = np.log(5)  # there are several to choose from
_UNEXPLAINED_CELL = np.log(10)
_ODD_GAP = np.log(0.1)  # a gap or a word where the rows of data have numbers


@quietly
def chances(rows: Floats, body: Floats, scales: Scales, *, additive: bool = False) -> Floats:
    """(row,) ln of the chance that a row of data would agree so well with the body's statistics.

    With `additive`, the rows may only be sums and means.
    """
    cells, figures = rows[:, None], statistics(body)
    errors = np.abs(cells - figures)  # (row, statistic, column)
    matches = errors <= _tolerance(cells, figures, scales)
    if additive:
        matches[:, LOWEST:] = False
    telling = matches & _telling(cells, figures, scales)
    evidence = np.where(telling, closeness(cells, errors, scales), 0)
    matches = np.hstack([matches, matches[:, MIXED].any(axis=1, keepdims=True)])
    mixed = evidence[:, MIXED].min(axis=1, keepdims=True) + np.log(len(MIXED))
    evidence = np.hstack([evidence, np.minimum(mixed, 0)])
    filled = cells == cells
    unexplained, signs = (filled & ~matches).sum(axis=2), (evidence < 0).sum(axis=2)
    odd_gap = ((scales.count >= 0.99 * len(scales.ordered) - 0.99) & ~filled).any(axis=2)
    # Beside sums or means may stand a ratio or a weighted mean, but only a few.
    spare = np.zeros_like(signs)
    spare[:, [SUM, -1]] = signs[:, [SUM]] // 2
    spare[:, MEAN] = signs[:, MEAN] // 4
    # One column can agree by chance, unless the row holds no other number.
    alone = filled.sum(axis=2) == 1
    fewest = np.full_like(signs, 2)
    fewest[:, [SUM, MEAN]] -= np.hstack([alone, alone & odd_gap])
    fewest[:, LOWEST : HIGHEST + 1] = 3
    each = evidence.sum(axis=2) + unexplained * _UNEXPLAINED_CELL + _EACH_STATISTIC
    each += _ODD_GAP * odd_gap * (1 + 2 * alone)
    # A row that agrees throughout, but only in common values, proves nothing either way.
    weak = np.where((unexplained == 0) & filled.any(axis=2), AGREES, NO_EVIDENCE)
    proven = (unexplained <= spare) & (signs >= fewest)
    best: Floats = np.where(proven, np.minimum(each, weak), weak).min(axis=1)
    return best


def closeness(cells: Floats, errors: Floats, scales: Scales) -> Floats:
    """ln of the chance that a cell of its column falls so near to a given number."""
    finest = np.fmin(scales.unit, last_digit(cells))
    reach = 2 * np.fmax(scales.spread, np.abs(cells - scales.centre))
    chance: Floats = np.log(np.fmin(np.maximum(2 * errors, finest) / reach, 1))
    return chance


def _tolerance(cells: Floats, figures: Floats, scales: Scales) -> Floats:
    """A summary is rounded, and may be of the rows before their rounding."""
    size, rounding = np.abs(cells), scales.rounding(cells, last_digit(cells))
    tolerance = np.repeat(rounding, len(figures), axis=1)
    tolerance[:, SUM] += np.fmin(scales.unit * np.sqrt(figures[COUNT]), DRIFT * size[:, 0])
    tolerance[:, COUNT] = 0
    tolerance += 1e-9 * size
    return tolerance


def _telling(cells: Floats, figures: Floats, scales: Scales) -> NDArray[np.bool_]:
    """Where a match would say something: not with a common value, nor in a planned column."""
    low, high = figures[LOWEST], figures[HIGHEST]
    count, rows = (scales.ordered == cells).sum(axis=1, keepdims=True), len(scales.ordered)
    # A sum of one term, or the mean of a constant, is that value again.
    telling = np.repeat((cells != low) & (cells != high) & (cells != 0), len(figures), axis=1)
    telling[:, [LOWEST, HIGHEST]] = (low < high) & (count <= max(2, _COMMON_EXTREME * rows))
    # Planned values lie evenly about their middle, and may include a centre point.
    telling[:, MEAN:HIGHEST] &= np.abs(figures[MEAN] - (low + high) / 2) > 1e-9 * (high - low)
    telling &= count <= max(2, _COMMON * rows)
    return telling
