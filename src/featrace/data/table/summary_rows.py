"""Rows that sum up other rows. Arithmetic decides, so a label and its language do not matter."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from featrace.data.table.summary_evidence import NO_EVIDENCE, Evidence, statistics
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job

_MOST_COLUMNS = 12  # enough to be sure
_MOST_AT_AN_END = 10
_FEWEST_TERMS = 3
_CERTAIN = np.log(5e-4)  # the chance that rows of data would agree so well
_FOLLOWS = np.log(0.05)  # enough where the subtotal before it shows where to look
_UNEXPLAINED_ROW = np.log(30)
_FIRST_WINDOW, _LONGEST_STRETCH = 256, 20_000


def summary_rows(columns: Sequence[Floats]) -> Job[list[int]]:
    """The positions of the summaries, given columns that are not finite where no number is."""
    if not columns or len(columns[0]) <= _FEWEST_TERMS:
        return []
    # A summary may leave columns blank, so those that the outermost rows fill come first.
    columns = sorted(columns, key=lambda values: -np.isfinite(values[[0, -1]]).sum())
    numbers = np.array(columns[:_MOST_COLUMNS]).T
    numbers[np.isinf(numbers)] = np.nan
    with np.errstate(all="ignore"):
        evidence = Evidence(numbers)
    data = np.arange(len(numbers))
    for search in (_subtotals, _subtotals_on_top, _at_the_ends, _among_the_rest):
        for step in search(numbers if len(data) == len(numbers) else numbers[data], evidence):
            if step:
                data = np.delete(data, step)
            yield 0
    return np.delete(np.arange(len(numbers)), data).tolist()


# Each search yields None after a step of work, and at its end the positions that it found.
Search = Iterator[list[int] | None]


def _at_the_ends(numbers: Floats, evidence: Evidence) -> Search:
    """The rows at the top and the bottom that best sum up all those between."""
    rows = len(numbers)
    most = min(_MOST_AT_AN_END, rows - _FEWEST_TERMS)
    hopeful = evidence.may_sum_up(numbers[[0, 1, -2, -1]], numbers, 2 * most)
    top, bottom = (most * bool(end.any()) for end in (hopeful[:2], hopeful[2:]))
    best, found = _CERTAIN, []
    for above, below in product(range(1 + top), range(1 + bottom)):
        if not 0 < above + below <= most or min(above, below) > 1:
            continue
        ends = np.array([*range(above), *range(rows - below, rows)])
        chances = evidence.chances(numbers[ends], statistics(numbers[above : rows - below]))
        chance = np.minimum(chances, _UNEXPLAINED_ROW).sum()
        # One row must be certain, and then those beside it need only agree.
        if chance < best and chances.min() < _CERTAIN:
            best, found = chance, ends[chances < NO_EVIDENCE].tolist()
        yield None
    yield found


def _among_the_rest(numbers: Floats, evidence: Evidence) -> Search:
    """A total or a mean of all the other rows, which sorting may have put anywhere."""
    found: list[int] = []
    if _FEWEST_TERMS < len(numbers) <= _LONGEST_STRETCH:
        filled = np.nan_to_num(numbers)
        counts = np.isfinite(numbers).sum(axis=0) - 1
        for row in evidence.likeliest(numbers, filled.sum(axis=0) - filled, counts):
            others = np.delete(numbers, row, axis=0)
            if evidence.chance(numbers[row], others) + np.log(len(numbers)) < _CERTAIN:
                found.append(row)
    yield found


def _subtotals_on_top(numbers: Floats, evidence: Evidence) -> Search:
    for step in _subtotals(numbers[::-1], evidence):
        yield step and [len(numbers) - 1 - row for row in step]


def _subtotals(numbers: Floats, evidence: Evidence) -> Search:
    """Rows that each sum up the stretch above them, be there a grand total on top or not."""
    for first in (0, 1):
        found: list[int] = []
        start = outer = first
        total = 0.0
        while hit := _next_subtotal(numbers, start, evidence, bool(found)):
            row, chance = hit
            stretch = numbers[start:row]
            while chance < _FOLLOWS:  # the rows straight below may say more, or sum up more
                found.append(row)
                total, row, chance = total + chance, row + 1, NO_EVIDENCE
                if row < len(numbers):
                    chance = evidence.chance(numbers[row], stretch)
                    if chance >= _FOLLOWS and _closes_section(numbers, outer, found, evidence):
                        chance, outer = 2 * _FOLLOWS, row + 1
            start = row
            yield None
        # Subtotals go on to the end. One stretch alone is for the search at the ends.
        several = bool(found) and found[-1] - found[0] >= len(found)
        if several and len(numbers) - start <= _MOST_AT_AN_END and total < 2 * _CERTAIN:
            yield found
            return
        yield None


def _next_subtotal(
    numbers: Floats, start: int, evidence: Evidence, expected: bool
) -> tuple[int, float] | None:
    """The first row that sums up the rows from `start` to it, and the chance of that."""
    pair = numbers[start : start + 2]
    if expected and len(pair) == 2 and np.isfinite(pair[1]).any():
        if ((pair[0] == pair[1]) | np.isnan(pair[1])).all():  # a stretch of one row
            return start + 1, _FOLLOWS - 1
    skipped = 2
    size = _FIRST_WINDOW
    while len(window := numbers[start : start + size]) > skipped:
        sums = np.cumsum(np.nan_to_num(window[:-1]), axis=0)[skipped - 1 :]
        counts = np.cumsum(np.isfinite(window[:-1]), axis=0)[skipped - 1 :]
        for place in evidence.likeliest(window[skipped:], sums, counts):
            stop = skipped + place
            chance = evidence.chance(window[stop], window[:stop])
            if chance + np.log(stop) < _FOLLOWS:
                return start + stop, chance
        if len(window) < size or size >= _LONGEST_STRETCH:
            break
        size *= 9
    return None


def _closes_section(numbers: Floats, start: int, found: list[int], evidence: Evidence) -> bool:
    """Whether the row below the last subtotal sums up several stretches, from `start` on."""
    row = found[-1] + 1
    if row - start > _LONGEST_STRETCH:
        return False
    inner: Ints = np.array([place - start for place in found if place >= start], np.intp)
    section = np.delete(numbers[start:row], inner, axis=0)
    return len(section) > 1 and evidence.chance(numbers[row], section) < 2 * _FOLLOWS
