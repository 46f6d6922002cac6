"""Rows that sum up other rows. Arithmetic decides, so a label and its language do not matter."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from math import isfinite

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.summary_evidence import AGREES, NO_EVIDENCE, chances, closeness
from featrace.data.table.summary_screen import (
    FEWEST_TERMS,
    MOST_AT_AN_END,
    hopeful_ends,
    is_mostly,
    may_add_up,
)
from featrace.data.table.summary_statistics import Scales, quietly
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job

_MOST_COLUMNS, _MOST_CELLS = 12, 300_000  # enough to be sure
_SHORT_STRETCH, _LONGEST_STRETCH = 300, 8100
# Logarithms of the chance that rows of data would agree so well.
_CERTAIN = np.log(5e-4)
_FOLLOWS = np.log(0.05)  # enough for one of a run of subtotals


def summary_rows(columns: Sequence[Floats], labelled: Collection[int]) -> Job[list[int]]:
    """The positions of the summaries, given columns that are not finite where no number is.

    A `labelled` row calls itself a summary. At an end of the table, it only has to agree.
    """
    if not columns or len(columns[0]) <= FEWEST_TERMS:
        return []
    # A summary may leave columns blank, so those that the outermost rows fill come first.
    columns = sorted(columns, key=lambda values: -isfinite(values[0]) - isfinite(values[-1]))
    numbers = np.array(columns[: min(_MOST_COLUMNS, max(3, _MOST_CELLS // len(columns[0])))]).T
    numbers[np.isinf(numbers)] = np.nan
    scales = Scales(numbers)
    yield 0
    places = np.arange(len(numbers))
    summaries: list[int] = []

    def at_the_ends(numbers: Floats, scales: Scales) -> Job[list[int]]:
        return _at_the_ends(numbers, scales, places, labelled)

    # The screen looks at a whole table, and the searches at one stretch of it.
    may_be_inside = len(numbers) > _LONGEST_STRETCH or may_add_up(numbers, scales)
    for search in (_subtotals, _subtotals_on_top, at_the_ends, _among_the_rest):
        if len(numbers) > FEWEST_TERMS and (may_be_inside or summaries or search is at_the_ends):
            found = yield from search(numbers, scales)
            if found:
                summaries += places[found].tolist()
                places, numbers = np.delete(places, found), np.delete(numbers, found, axis=0)
    return sorted(summaries)


def _at_the_ends(
    numbers: Floats, scales: Scales, places: Ints, labelled: Collection[int]
) -> Job[list[int]]:
    """The rows at the top and the bottom that best sum up all those between."""
    rows = len(numbers)
    best, found = _CERTAIN, []
    for above, below in hopeful_ends(numbers, scales):
        yield 0
        ends = np.array([*range(above), *range(rows - below, rows)])
        each = chances(numbers[ends], numbers[above : rows - below], scales)
        # In sorted data, the outer rows can repeat each other and so be their own extremes.
        copies = (numbers[ends] == numbers[np.where(ends < above, ends + 1, ends - 1)]).all(axis=1)
        each[copies] = np.maximum(each[copies], AGREES)
        each += [2 * _CERTAIN * (place in labelled) for place in places[ends].tolist()]
        chance, agreeing = np.minimum(each, AGREES).sum(), ends[each < NO_EVIDENCE].tolist()
        # One row must be certain, and then it is enough that half of the rows agree.
        if chance < best and each.min() < _CERTAIN and 2 * len(agreeing) >= len(ends):
            best, found = chance, agreeing
    return found


def _among_the_rest(numbers: Floats, scales: Scales) -> Job[list[int]]:
    """A total or a mean of all the other rows, which sorting may have put anywhere."""
    yield 0
    if len(numbers) > _MOST_CELLS:
        return []
    with np.errstate(all="ignore"):
        known = numbers == numbers
        sums = np.where(known, numbers, 0).sum(axis=0) - numbers
    found = []
    for row in _likeliest(numbers, sums, known.sum(axis=0) - 1, scales):
        chance = _adds_up(numbers[row], np.delete(numbers, row, axis=0), scales)
        if chance + np.log(len(numbers)) < _CERTAIN:
            found.append(row)
        yield 0
    return found


def _subtotals_on_top(numbers: Floats, scales: Scales) -> Job[list[int]]:
    found = yield from _subtotals(numbers[::-1], scales)
    return [len(numbers) - 1 - row for row in found]


def _subtotals(numbers: Floats, scales: Scales) -> Job[list[int]]:
    """Rows that each sum up the stretch above them, be there a grand total on top or not."""
    for first in (0, 1):
        found: list[int] = []
        start = section = first
        total = 0.0
        while hit := _next_subtotal(numbers, start, scales, expected=bool(found)):
            row, chance = hit
            stretch = numbers[start:row]
            while chance < _FOLLOWS:  # the rows straight below may say more, or sum up more
                found.append(row)
                total, row = total + chance, row + 1
                if row == len(numbers):
                    break
                chance = chances(numbers[row : row + 1], stretch, scales)[0]
                if chance >= _FOLLOWS and _closes_section(numbers, section, found, scales):
                    chance, section = 2 * _FOLLOWS, row + 1
            start = row
            yield 0
        # Subtotals go on to the end. One stretch alone is for the search at the ends.
        several = bool(found) and found[-1] - found[0] >= len(found)
        if several and len(numbers) - start <= MOST_AT_AN_END and total < 2 * _CERTAIN:
            return found
        yield 0
    return []


@quietly
def _next_subtotal(
    numbers: Floats, start: int, scales: Scales, *, expected: bool
) -> tuple[int, float] | None:
    """The first row that sums up the rows from `start` to it, and the chance of that."""
    for size in (_SHORT_STRETCH, _LONGEST_STRETCH):
        window = numbers[start : start + size]
        known = window == window
        if expected and known[1:2].any() and (window[0] == window[1])[known[1]].all():
            return start + 1, _FOLLOWS - 1  # the total of a single row
        sums, counts = np.where(known, window, 0).cumsum(axis=0), known.cumsum(axis=0)
        for place in _likeliest(window[2:], sums[1:-1], counts[1:-1], scales):
            stop = place + 2
            chance = _adds_up(window[stop], window[:stop], scales)
            if chance + np.log(stop) < _FOLLOWS:
                return start + stop, chance
        if len(window) < size:
            break
    return None


def _closes_section(numbers: Floats, start: int, found: list[int], scales: Scales) -> bool:
    """Whether the row below the last subtotal sums up several stretches, from `start` on."""
    row = found[-1] + 1
    if not 2 < row - start <= _LONGEST_STRETCH:
        return False
    inner = [place - start for place in found[bisect_left(found, start) :]]
    section = np.delete(numbers[start:row], inner, axis=0)
    return len(section) > 1 and _adds_up(numbers[row], section, scales) < 2 * _FOLLOWS


def _adds_up(row: Floats, body: Floats, scales: Scales) -> float:
    return float(chances(row[None], body, scales, additive=True)[0])


@quietly
def _likeliest(rows: Floats, sums: Floats, counts: NDArray[np.number], scales: Scales) -> list[int]:
    """Of the rows that are near their own sums, the nearest; and likewise for their means."""
    found = set()
    for figures in (sums, sums / counts)[: rows.shape[1]]:  # one mean proves nothing
        errors = np.abs(rows - figures)
        near = np.flatnonzero(is_mostly(scales.near(rows, errors), rows))
        if len(near):
            found.add(int(near[closeness(rows[near], errors[near], scales).sum(axis=1).argmin()]))
    return sorted(found)
