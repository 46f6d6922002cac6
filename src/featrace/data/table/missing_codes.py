"""Numbers such as 999 and -1 that stand for "unknown"."""

import math

import numpy as np

from featrace.data.table.levels import value_counts
from featrace.engine.arrays import Floats, Ints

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


def missing_codes(filled: Floats) -> list[float]:
    """The values that look like a code, and stand far outside the rest of their column."""
    if not may_hold_code(float(filled.min()), float(filled.max())):
        return []
    distinct, counts = value_counts(filled)
    start, stop = _without_suspects(distinct)
    rest, rest_counts = distinct[start:stop], counts[start:stop]
    if len(rest) < 2 or rest_counts.sum() < _FEWEST_OTHER_CELLS:
        return []
    codes = [
        float(distinct[place])
        for place in (*range(start), *range(stop, len(distinct)))
        if _is_code(float(distinct[place]), int(counts[place]), rest, rest_counts)
    ]
    among_positives = rest[0] >= 0 and all(value in codes for value in distinct[:start].tolist())
    return [code for code in codes if code in _NINES or among_positives]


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


def _is_code(value: float, count: int, rest: Floats, rest_counts: Ints) -> bool:
    low, high = float(rest[0]), float(rest[-1])
    gap = max(value - high, low - value)
    if abs(value) < 10 and len(rest) < 6 and not 2 <= count < 0.8 * rest_counts.mean():
        return False  # the end of a count's tail, or a planned level, as in doses of 1, 3 and 9
    if value > 0:
        long_tailed = rest[len(rest) // 2] - low < (high - low) / 4
        far = max((high - low) * (_LONG_TAIL_GAP if long_tailed else 1), value / 5)
        return gap > far and not _are_prices(rest)
    if gap > high - low:
        return count > 1 or value in _NINES or value == -1
    # Nearer than that, it must pile up below a floor at which the other values crowd.
    lowest: list[float] = rest[:5].tolist()
    return low >= 0 and count > 2 and gap > 3 * (lowest[-1] - low) / (len(lowest) - 1)


def _are_prices(rest: Floats) -> bool:
    """Among 199, 249 and 399, one more number that ends in 9 is no surprise."""
    sample = rest[:: math.ceil(len(rest) / 50)].tolist()
    return 2 * sum(f"{value:.12g}".endswith("9") for value in sample) >= len(sample)
