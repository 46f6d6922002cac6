"""Numbers such as 999 and -1 that stand for "unknown"."""

import math

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.sorting import value_counts
from featrace.jobs import Job

# 9, 99, 99.9, 999.99 and so on, with either sign.
_NINES = frozenset(
    sign * float("9" * whole + "." + "9" * decimals)
    for sign in (1, -1)
    for whole in range(1, 12)
    for decimals in range(5)
)
_MOST_NEGATIVE_CODES = 3  # surveys tell "refused" from "not asked"
_FEWEST_OTHER_CELLS = 8
_LONG_TAIL_GAP = 10  # times the range of the other values


def may_hold_code(low: float, high: float) -> bool:
    """A quick look at a column's ends, which settles nearly every column."""
    return high in _NINES or low in _NINES or (low < 0 and low.is_integer())


def missing_codes(filled: Floats) -> Job[list[float]]:
    """The values that look like a code, and stand far outside the rest of their column."""
    if not may_hold_code(float(filled.min()), float(filled.max())):
        return []
    distinct, counts = yield from value_counts(filled)
    start, stop = _without_suspects(distinct)
    rest = distinct[start:stop]
    if len(rest) < 2 or counts[start:stop].sum() < _FEWEST_OTHER_CELLS:
        return []
    if start and rest[0] >= 0 and _is_code(distinct.item(start - 1), counts[:start].sum(), rest):
        codes = distinct[:start].tolist()  # negatives among positives stand or fall together
    else:
        codes = _far_nines(distinct[:start], counts[:start], rest)
    return [*codes, *_far_nines(distinct[stop:], counts[stop:], rest)]


def _far_nines(values: Floats, counts: Ints, rest: Floats) -> list[float]:
    pairs = zip(values.tolist(), counts.tolist(), strict=True)
    return [value for value, count in pairs if value in _NINES and _is_code(value, count, rest)]


def _without_suspects(distinct: Floats) -> tuple[int, int]:
    """The stretch of the sorted values that is left without the code-like ones at each end."""
    start, stop = int(np.searchsorted(distinct, 0)), len(distinct)
    if start > _MOST_NEGATIVE_CODES or (distinct[:start] % 1).any():
        start = 0
        while start < stop and distinct[start] < 0 and distinct[start] in _NINES:
            start += 1
    while stop > start and distinct[stop - 1] in _NINES:
        stop -= 1
    return start, stop


def _is_code(value: float, count: int, rest: Floats) -> bool:
    low, above, middle, below, high = rest[[0, 1, len(rest) // 2, -2, -1]].tolist()
    gap, step = (value - high, high - below) if value > 0 else (low - value, above - low)
    if gap <= 3 * step:
        return False  # one more step of the same scale, as in doses of 1, 3 and 9
    if count == 1 and value != -1 and (value == 9 or value not in _NINES):
        return False  # a lone wild cell cannot be judged
    if value < 0:
        return gap > high - low or (low >= 0 and count > 2)
    long_tailed = middle - low < (high - low) / 4
    return gap >= (high - low) * (_LONG_TAIL_GAP if long_tailed else 1) and not _are_prices(rest)


def _are_prices(rest: Floats) -> bool:
    """Among 199, 249 and 399, one more number that ends in 9 is no surprise."""
    sample = rest[:: math.ceil(len(rest) / 50)].tolist()
    return 2 * sum(f"{value:.12g}".endswith("9") for value in sample) >= len(sample)
