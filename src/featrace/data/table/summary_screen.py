"""Rule out summary rows with a few steps over the whole table, so that most are never weighed.

A row passes if most of its cells are near a statistic. That proves nothing: it only spares work.
"""

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.summary_statistics import MIXED, QUANTILES, Scales, from_moments, quietly
from featrace.engine.arrays import Floats

MOST_AT_AN_END = 10
FEWEST_TERMS = 3

_SIZES = range(1, MOST_AT_AN_END + 1)
# How many rows at the top, and at the bottom, may sum up those between.
_ENDS = np.array([*((0, n) for n in _SIZES), *((n, 0) for n in _SIZES), (1, 1), (1, 2), (1, 3)])
_ABOVE, _BELOW = _ENDS.T
_OUTER = np.arange(-MOST_AT_AN_END, MOST_AT_AN_END)  # rows
_IN_END = 1.0 * ((_ABOVE[:, None] > _OUTER) & (-_BELOW[:, None] <= _OUTER))  # (end, outer row)
_INNERMOST = np.where(_BELOW, -_BELOW, _ABOVE - 1)
_SIZE = _ENDS.sum(axis=1)


def is_mostly(near: NDArray[np.bool_], rows: Floats) -> NDArray[np.bool_]:
    """(..., row): whether two thirds of a row's numbers are near, as a summary's must be."""
    needed = np.maximum(np.ceil(2 / 3 * (rows == rows).sum(axis=-1)), 1).astype(np.uint8)
    enough: NDArray[np.bool_] = near.view(np.uint8).sum(axis=-1, dtype=np.uint8) >= needed
    return enough


@quietly
def may_add_up(numbers: Floats, scales: Scales) -> bool:
    """Whether a row is near the sum or mean of the rows above it, below it, or on both sides."""
    known = numbers.T == numbers.T
    terms = np.array([np.where(known, numbers.T, 0), known])  # (sum or count, column, row)
    running = terms.cumsum(axis=2)
    above, below = running - terms, running[..., -1:] - running
    # The first row and the last may be a grand total.
    figures = np.array(
        [above, above - terms[..., :1], below, below - terms[..., -1:], above + below]
    )
    figures[:, 1] = figures[:, 0] / np.abs(figures[:, 1])
    figures -= numbers.T
    errors = np.abs(figures, out=figures).swapaxes(2, 3)
    return bool(is_mostly(scales.near(numbers, errors), numbers).any())


@quietly
def hopeful_ends(numbers: Floats, scales: Scales) -> list[list[int]]:
    """The ends whose innermost row is near a statistic of the rows between."""
    count, total, squares = _moments_between(numbers, scales.centre)
    # Without the ends, a quantile moves by at most so many places. A sample adds its own error.
    sampled = len(scales.ordered) < len(numbers)
    shift = (_SIZE[:, None] + 1) / scales.count + sampled * 2 / np.sqrt(scales.count)
    shares = QUANTILES[:, None] + np.array([-shift, shift])[:, None]
    least, most = scales.quantiles(np.fmin(np.fmax(shares, 0), 1))  # (quantile, end, column)
    if sampled:
        least[0], most[-1] = -np.inf, np.inf
    rows = numbers.take(_INNERMOST, axis=0, mode="wrap")
    quantiles = np.minimum(np.maximum(rows, least), most)  # the nearest that they can be
    whole_range = np.minimum(np.maximum(rows, least[-1] - most[0]), most[-1] - least[0])
    figures = from_moments(count, total, squares, quantiles, whole_range)
    near = scales.near(rows, np.abs(figures - rows))
    hopeful = (near | (rows != rows)).all(axis=2).any(axis=0) & (rows == rows).any(axis=1)
    hopeful |= is_mostly(np.logical_or.reduce(near[MIXED]), rows)
    ends: list[list[int]] = _ENDS[
        hopeful & (len(numbers) - _SIZE >= np.maximum(_SIZE, FEWEST_TERMS))
    ].tolist()
    return ends


def _moments_between(numbers: Floats, centre: Floats) -> tuple[Floats, Floats, Floats]:
    """(end, column) counts, sums and squared deviations: those of all rows, less the ends'."""
    known, offsets = numbers == numbers, numbers - centre
    offsets[~known] = 0
    outer = _OUTER % len(numbers)
    count, total, squares = (
        terms.sum(axis=0) - _IN_END @ terms[outer] for terms in (known, offsets, offsets**2)
    )
    return count, total + count * centre, np.abs(squares - total**2 / count)
