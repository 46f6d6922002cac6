"""Rows that sum up other rows. Arithmetic decides, so a label and its language do not matter."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import compress
from typing import TypeAlias

import numpy as np

from featrace.data.table.summary_evidence import AGREES, NO_EVIDENCE, Evidence, quietly, statistics
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job

_MOST_COLUMNS, _MOST_CELLS = 12, 300_000  # enough to be sure
_MOST_AT_AN_END = 10
_FEWEST_TERMS = 3
_FEW_ROWS = 100
_FIRST_WINDOW, _LONGEST_STRETCH = 300, 8100
# Logarithms of the chance that rows of data would agree so well.
_CERTAIN = np.log(5e-4)
_FOLLOWS = np.log(0.05)  # enough for one of a run of subtotals
_UNEXPLAINED_ROW = np.log(30)

Ends: TypeAlias = tuple[int, int]  # how many rows at the top, and at the bottom


def summary_rows(columns: Sequence[Floats], labelled: Collection[int]) -> Job[list[int]]:
    """The positions of the summaries, given columns that are not finite where no number is.

    A `labelled` row calls itself a summary. At an end of the table, it only has to agree.
    """
    if not columns or len(columns[0]) <= _FEWEST_TERMS:
        return []
    # A summary may leave columns blank, so those that the outermost rows fill come first.
    columns = sorted(columns, key=lambda values: -np.isfinite(values[[0, -1]]).sum())
    numbers = np.array(columns[: min(_MOST_COLUMNS, max(3, _MOST_CELLS // len(columns[0])))]).T
    numbers[np.isinf(numbers)] = np.nan
    evidence = Evidence(numbers)
    yield 0
    places, summaries = np.arange(len(numbers)), []

    def at_the_ends(numbers: Floats, evidence: Evidence) -> Job[list[int]]:
        return _at_the_ends(numbers, evidence, places, labelled)

    for search in (_subtotals, _subtotals_on_top, at_the_ends, _among_the_rest):
        if len(numbers) > _FEWEST_TERMS and (found := (yield from search(numbers, evidence))):
            summaries += places[found].tolist()
            places, numbers = np.delete(places, found), np.delete(numbers, found, axis=0)
    return sorted(summaries)


def _at_the_ends(
    numbers: Floats, evidence: Evidence, places: Ints, labelled: Collection[int]
) -> Job[list[int]]:
    """The rows at the top and the bottom that best sum up all those between."""
    rows = len(numbers)
    best, found = _CERTAIN, []
    for above, below in _hopeful_ends(numbers, evidence):
        ends = np.array([*range(above), *range(rows - below, rows)])
        chances = evidence.chances(numbers[ends], statistics(numbers[above : rows - below]))
        # In sorted data, the outer rows can repeat each other and so be their own extremes.
        copies = (numbers[ends] == numbers[np.where(ends < above, ends + 1, ends - 1)]).all(axis=1)
        chances[copies] = np.maximum(chances[copies], AGREES)
        chances += [2 * _CERTAIN * (place in labelled) for place in places[ends].tolist()]
        chance = np.minimum(chances, _UNEXPLAINED_ROW).sum()
        # One row must be certain, and then those beside it need only agree.
        if chance < best and chances.min() < _CERTAIN:
            best, found = chance, ends[chances < NO_EVIDENCE].tolist()
        yield 0
    return found


def _hopeful_ends(numbers: Floats, evidence: Evidence) -> list[Ends]:
    """The ends that are worth weighing, which for most tables are none."""
    rows, sizes = len(numbers), range(1, _MOST_AT_AN_END + 1)
    ends = [*((0, n) for n in sizes), *((n, 0) for n in sizes), (1, 1), (1, 2), (1, 3)]
    ends = [pair for pair in ends if rows - sum(pair) >= max(_FEWEST_TERMS, sum(pair))]
    above, below = np.array(ends).T
    if rows > _FEW_ROWS:
        most = _MOST_AT_AN_END
        with np.errstate(all="ignore"):
            terms = np.nan_to_num([numbers[:most], numbers[: -most - 1 : -1]])
            heads, tails = np.pad(terms, ((0, 0), (1, 0), (0, 0))).cumsum(axis=1)
            sums = np.nansum(numbers, axis=0) - heads[above] - tails[below]
        hopeful = evidence.may_sum_up(numbers[[0, 1, -2, -1]], numbers[most:-most], sums, 2 * most)
        top, bottom = hopeful[:2].any(axis=0), hopeful[2:].any(axis=0)
        return list(compress(ends, (top | (above == 0)) & (bottom | (below == 0))))
    # Every body at once, side by side, against the summary that would stand next to it.
    places = np.arange(rows)[:, None]
    inside = (places >= above) & (places < rows - below)
    bodies = np.where(inside[:, :, None], numbers[:, None], np.nan).reshape(rows, -1)
    figures = statistics(bodies).reshape(-1, len(ends), numbers.shape[1]).swapaxes(0, 1)
    chances = evidence.chances(numbers[np.where(below, rows - below, above - 1)], figures)
    return list(compress(ends, chances < NO_EVIDENCE))


def _among_the_rest(numbers: Floats, evidence: Evidence) -> Job[list[int]]:
    """A total or a mean of all the other rows, which sorting may have put anywhere."""
    yield 0
    if len(numbers) > _MOST_CELLS:
        return []
    with np.errstate(all="ignore"):
        known = numbers == numbers
        sums = np.where(known, numbers, 0).sum(axis=0) - numbers
    found = []
    for row in evidence.likeliest(numbers, sums, known.sum(axis=0) - 1):
        chance = evidence.chance(numbers[row], np.delete(numbers, row, axis=0), additive=True)
        if chance + np.log(len(numbers)) < _CERTAIN:
            found.append(row)
        yield 0
    return found


def _subtotals_on_top(numbers: Floats, evidence: Evidence) -> Job[list[int]]:
    found = yield from _subtotals(numbers[::-1], evidence)
    return [len(numbers) - 1 - row for row in found]


def _subtotals(numbers: Floats, evidence: Evidence) -> Job[list[int]]:
    """Rows that each sum up the stretch above them, be there a grand total on top or not."""
    for first in (0, 1):
        found: list[int] = []
        start = section = first
        total = 0.0
        while hit := _next_subtotal(numbers, start, evidence, expected=bool(found)):
            row, chance = hit
            stretch = numbers[start:row]
            while chance < _FOLLOWS:  # the rows straight below may say more, or sum up more
                found.append(row)
                total, row = total + chance, row + 1
                if row == len(numbers):
                    break
                chance = evidence.chance(numbers[row], stretch)
                if chance >= _FOLLOWS and _closes_section(numbers, section, found, evidence):
                    chance, section = 2 * _FOLLOWS, row + 1
            start = row
            yield 0
        # Subtotals go on to the end. One stretch alone is for the search at the ends.
        several = bool(found) and found[-1] - found[0] >= len(found)
        if several and len(numbers) - start <= _MOST_AT_AN_END and total < 2 * _CERTAIN:
            return found
        yield 0
    return []


@quietly
def _next_subtotal(
    numbers: Floats, start: int, evidence: Evidence, *, expected: bool
) -> tuple[int, float] | None:
    """The first row that sums up the rows from `start` to it, and the chance of that."""
    size = _FIRST_WINDOW if expected else _LONGEST_STRETCH
    while len(window := numbers[start : start + size]) > 1:
        known = window == window
        if expected and known[1].any() and (window[0] == window[1])[known[1]].all():
            return start + 1, _FOLLOWS - 1  # the total of a single row
        sums, counts = np.where(known, window, 0).cumsum(axis=0), known.cumsum(axis=0)
        for place in evidence.likeliest(window[2:], sums[1:-1], counts[1:-1]):
            stop = place + 2
            chance = evidence.chance(window[stop], window[:stop], additive=True)
            if chance + np.log(stop) < _FOLLOWS:
                return start + stop, chance
        if len(window) < size or size >= _LONGEST_STRETCH:
            break
        size *= 27
    return None


def _closes_section(numbers: Floats, start: int, found: list[int], evidence: Evidence) -> bool:
    """Whether the row below the last subtotal sums up several stretches, from `start` on."""
    row = found[-1] + 1
    if not 2 < row - start <= _LONGEST_STRETCH:
        return False
    inner = [place - start for place in found[bisect_left(found, start) :]]
    section = np.delete(numbers[start:row], inner, axis=0)
    return len(section) > 1 and evidence.chance(numbers[row], section, additive=True) < 2 * _FOLLOWS
