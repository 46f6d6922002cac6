"""Rows that sum up other rows: all the others, or the stretch next to them.

Each search picks out rows whose cells are near a statistic, and `chances` then decides.
"""

from collections.abc import Collection, Iterator, Sequence
from math import isfinite

import numpy as np

from featrace.data.table.summary_evidence import (
    QUANTILES,
    Scales,
    agree,
    chances,
    moments,
    power_sums,
    powers,
    quietly,
)
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job, finish

MOST_AT_AN_END = 10
_FEWEST_TERMS = 3
_MOST_COLUMNS, _MOST_CELLS = 8, 300_000  # enough to be sure
_STRETCHES = (300, 8100)  # how far to look for a subtotal, at first and at most
_MOST_WEIGHED = 3
# Logarithms of the chance that rows of data would agree so well.
_CERTAIN = np.log(5e-4)
_FOLLOWS = np.log(0.05)  # enough for one of a run of subtotals
_EACH_ROW = np.log(10)  # what one more row at an end must make up for

_SIZES = range(1, MOST_AT_AN_END + 1)
# How many rows at the top, and at the bottom, may sum up those between.
_ENDS = np.array([*((0, n) for n in _SIZES), *((n, 0) for n in _SIZES), (1, 1), (1, 2), (1, 3)])
_ABOVE, _BELOW = _ENDS.T
_SIZE = _ABOVE + _BELOW
_OUTER = np.arange(-MOST_AT_AN_END, MOST_AT_AN_END)  # rows
_IN_END = 1.0 * ((_ABOVE[:, None] > _OUTER) & (-_BELOW[:, None] <= _OUTER))  # (end, outer row)
_INNERMOST = np.where(_BELOW, -_BELOW, _ABOVE - 1)


def summary_rows(
    columns: Sequence[Floats], gaps: Sequence[Ints], labelled: Collection[int] = ()
) -> Job[list[int]]:
    """The positions of the summaries, given columns that are not finite where no number is.

    `gaps` has, for columns of any kind, the positions of the rows that leave them blank.
    A `labelled` row names a statistic, so it only has to agree with one.
    """
    if not columns or len(columns[0]) <= _FEWEST_TERMS:
        return []
    yield 0
    # A summary may leave columns blank, so those that the outermost rows fill come first.
    columns = sorted(columns, key=lambda values: -isfinite(values[0]) - isfinite(values[-1]))
    numbers = np.array(columns[: min(_MOST_COLUMNS, max(3, _MOST_CELLS // len(columns[0])))]).T
    yield 0
    numbers[np.isinf(numbers)] = np.nan
    scales = Scales(numbers)
    places = np.arange(len(numbers))
    summaries: list[int] = []
    while len(numbers) > _FEWEST_TERMS:  # without them, more may show: totals of totals
        found = (
            (yield from _subtotals(numbers, scales))
            or [-1 - row for row in (yield from _subtotals(numbers[::-1], scales))]
            or (yield from _of_all_others(numbers, scales, places, gaps, labelled))
        )
        if not found:
            break
        summaries += places[found].tolist()
        places, numbers = np.delete(places, found), (yield from _without(numbers, found))
    return sorted(summaries)


def _without(numbers: Floats, rows: Ints | list[int]) -> Job[Floats]:
    fewer = np.empty((numbers.shape[1], len(numbers) - len(rows)))
    for place, column in enumerate(numbers.T):
        yield 0
        fewer[place] = np.delete(column, rows)
    return fewer.T


def _of_all_others(
    numbers: Floats, scales: Scales, places: Ints, gaps: Sequence[Ints], labelled: Collection[int]
) -> Job[list[int]]:
    """The rows that best sum up the rest of the table."""
    best, found = _CERTAIN, []
    sums = yield from power_sums(numbers, scales.centre)
    for rows, doubt in _hopeful_rows(numbers, sums, scales):
        body = yield from _without(numbers, rows)
        own = set(places[rows])
        # A row stands out if it leaves blank a column that all the rest of the table fills.
        blank = {place for column in gaps if all(p in own for p in column) for place in column}
        stand_out = np.array([place in blank for place in places[rows]])
        each = yield from chances(numbers[rows], body, scales, stand_out)
        each += [2 * _CERTAIN * (place in labelled) for place in places[rows].tolist()]
        agreeing = each <= 0
        chance = each[agreeing].sum() + doubt
        # Among the summaries may be a statistic that is not known here, which stays.
        if chance < best and agreeing.mean() >= 0.5:
            best, found = chance, rows[agreeing].tolist()
    return found


def _hopeful_rows(numbers: Floats, sums: Floats, scales: Scales) -> Iterator[tuple[Ints, float]]:
    """Sets of rows that are worth weighing, each with the evidence that its choice costs."""
    for above, below in _hopeful_ends(numbers, sums, scales):
        rows = np.array([*range(above), *range(len(numbers) - below, len(numbers))])
        yield rows, _EACH_ROW * (len(rows) - 1)
    if len(numbers) <= _MOST_CELLS:  # sorting may have put a total or a mean anywhere
        terms = _terms(numbers)
        with np.errstate(all="ignore"):
            others = terms.sum(axis=2, keepdims=True) - terms
        for row, _start in _nearest(numbers, others[None], scales):
            yield np.array([row]), np.log(len(numbers))


@quietly
def _hopeful_ends(numbers: Floats, sums: Floats, scales: Scales) -> list[list[int]]:
    """The ends whose innermost row is near a statistic of the rows between."""
    outer = powers(numbers[_OUTER % len(numbers)], scales.centre)
    between = sums[:, None] - _IN_END @ outer.swapaxes(1, 2)  # (3, end, column)
    figures, count = moments(between, scales.centre), between[0]
    # Without the ends, a quantile moves by at most so many places. A sample adds its own error.
    sampled = scales.count < count
    shift = (_SIZE[:, None] + 1) / scales.count + sampled * 2 / np.sqrt(scales.count)
    shares = QUANTILES[:, None] + np.array([-shift, shift])[:, None]
    least, most = scales.quantiles(np.fmin(np.fmax(shares, 0), 1))  # (quantile, end, column)
    least[0], most[-1] = -np.inf, np.inf
    rows = numbers[_INNERMOST % len(numbers)]
    errors = np.abs(np.array([*figures, *np.minimum(np.maximum(rows, least), most)]) - rows)
    matches = scales.matches(rows, errors, len(numbers))
    hopeful = agree(rows, matches, matches[0].sum(axis=1)).any(axis=0)
    hopeful &= len(numbers) - _SIZE >= np.maximum(_SIZE, _FEWEST_TERMS)
    ends: list[list[int]] = _ENDS[hopeful].tolist()
    return ends


def _subtotals(numbers: Floats, scales: Scales) -> Job[list[int]]:
    """Rows that each sum up the stretch above them."""
    found: list[int] = []
    start, stretches, total = 0, 0, 0.0
    yield 0
    # A single row has a total too, but where most do, they are only copies.
    while hit := _next_subtotal(numbers[start:], scales, single=len(found) < 5 * stretches):
        first, row, chance = hit
        stretch, start = numbers[start + first : start + row], start + row
        stretches += len(stretch) > 1
        while True:  # the rows straight below may say more about the same stretch
            found.append(start)
            total, start = total + chance, start + 1
            if start == len(numbers):
                break
            chance = (yield from chances(numbers[start : start + 1], stretch, scales))[0]
            if chance >= _FOLLOWS:
                break
        yield 0
    # Subtotals go on to the end. One stretch alone is all the other rows.
    to_the_end = len(numbers) - start <= MOST_AT_AN_END
    return found if stretches > 1 and to_the_end and total < 2 * _CERTAIN else []


@quietly
def _next_subtotal(
    numbers: Floats, scales: Scales, *, single: bool
) -> tuple[int, int, float] | None:
    """The first stretch that the row below it sums up, and the chance of that.

    It starts in the first row, or in the second, since the first may be a larger total.
    """
    if len(numbers) < 2:
        return None
    for size in _STRETCHES[len(numbers) < 4 * _STRETCHES[0] :]:  # a short table takes one look
        window = numbers[:size]
        terms = _terms(window)
        above = terms.cumsum(axis=2) - terms
        for row, first in _nearest(window, np.array([above, above - terms[..., :1]]), scales):
            if row - first > 1:
                chance = finish(chances(window[row : row + 1], window[first:row], scales))[0]
                if chance + np.log(row) < _FOLLOWS:
                    return first, row, chance
    known = numbers[1] == numbers[1]
    of_one_row = single and known.any() and (numbers[0] == numbers[1])[known].all()
    return (0, 1, 0) if of_one_row else None


def _terms(numbers: Floats) -> Floats:
    """(2, column, row) what each cell adds to a sum, and to a count."""
    known = numbers.T == numbers.T
    return np.array([np.where(known, numbers.T, 0), known])


@quietly
def _nearest(numbers: Floats, totals: Floats, scales: Scales) -> list[tuple[int, int]]:
    """A few rows that are nearest to a sum or a mean of their own, and `which` one that is.

    `totals` is (which, 2, column, row): sums and counts. It is overwritten.
    """
    totals = totals.swapaxes(0, 1)
    np.divide(totals[0], totals[1], out=totals[1])
    totals -= numbers.T
    errors = np.abs(totals, out=totals)
    near = (errors <= scales.slack(numbers).T).view(np.uint8).sum(axis=2, dtype=np.uint8)
    filled = (numbers == numbers).sum(axis=1, dtype=np.uint8)
    figure, which, rows = (3 * near >= np.maximum(2 * filled, 1)).nonzero()  # two in three
    if not len(rows):
        return []
    closeness = np.fmin(scales.closeness(numbers[rows], errors[figure, which, :, rows]), 1)
    chance = np.log(closeness.prod(axis=1) * (rows + 1))
    best = chance.argsort(kind="stable")[:_MOST_WEIGHED]
    best = np.sort(best[chance[best] < _FOLLOWS])  # sums first: chance gives a mean more often
    return list(zip(rows[best].tolist(), which[best].tolist(), strict=True))
