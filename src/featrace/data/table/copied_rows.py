"""Exact copies of rows, where there are too many to be chance."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from featrace.data.dataset import Related
from featrace.data.table.related_rows import FEW_REPEATS
from featrace.engine.arrays import Floats, Ints, how_many
from featrace.engine.sorting import Values, ranks, value_counts
from featrace.jobs import Job, portion

_OVER_CHANCE = 200  # real columns depend on each other, so chance gives more than is reckoned here
_CELLS_PER_STEP = 100_000
_ODD = 0x9E3779B97F4A7C15


def copied_rows(X: Floats, y: Floats) -> Job[Related | None]:
    if not _may_hold_copies(X, y):
        return None
    features = np.empty(len(y), np.uint64)
    step = max(1, _CELLS_PER_STEP // X.shape[1])
    for start in range(0, len(y), step):
        features[start : start + step] = _hashes(X[start : start + step])
        yield start / len(y) / 2
    whole = features + _hashes(y[:, None]) * np.uint64(_ODD >> 1 | 1)
    if not (yield from portion(_are_beyond_chance(X, y, features, whole), 0.5, 0.5)):
        return None
    return Related("copies", None, (yield from portion(ranks(whole), 1, 1)))


def _are_beyond_chance(X: Floats, y: Floats, features: Values, whole: Values) -> Job[bool]:
    """Given each row's hash without its target, and with it."""
    rows, (_hashed, copies) = len(y), (yield from value_counts(whole))
    if rows - len(copies) < max(3, FEW_REPEATS * rows) or copies.max() > max(3, rows / 10):
        return False
    copied, chance = _share_of_pairs(copies), (yield from _share_alike(y))
    # Where rows agree in their features by chance, they often differ in the target.
    if copied < (yield from _share_alike(features)) * (1 + chance) / 2:
        return False
    for column in X.T:
        chance *= yield from _share_alike(column)
        if copied > _OVER_CHANCE * chance:
            return True
    return False


def _may_hold_copies(X: Floats, y: Floats) -> bool:
    """A glance at the target and two columns, in a sample that keeps copies together."""
    if len(y) <= _CELLS_PER_STEP and _repeats(y) < FEW_REPEATS * len(y):
        return False
    with np.errstate(all="ignore"):
        keys = y + X[:, 0] * np.pi + X[:, -1] * np.e
    if len(keys) > _CELLS_PER_STEP:
        sample = keys[keys.view(np.uint64) * np.uint64(_ODD) < 2**58]
        return len(sample) < len(keys) / 128 or _repeats(sample) >= FEW_REPEATS / 2 * len(sample)
    return _repeats(keys) >= FEW_REPEATS * len(keys)


def _repeats(values: Floats) -> int:
    ordered = values.copy()
    ordered.sort()
    return how_many(ordered[1:] == ordered[:-1])


def _share_alike(values: Values) -> Job[float]:
    yield 0
    return _share_of_pairs((yield from value_counts(values))[1])


def _share_of_pairs(counts: Ints) -> float:
    """Of all pairs of rows, those within one of these groups."""
    sizes = counts.astype(np.float64)
    return float(sizes @ (sizes - 1) / sizes.sum() / (sizes.sum() - 1))


def _hashes(X: Floats) -> NDArray[np.uint64]:
    """(row,) from the numbers' bits, since a sum of floats can round equal rows differently."""
    bits = X.view(np.uint64)
    hashes: NDArray[np.uint64] = (bits ^ bits >> 32) @ _weights(X.shape[1])
    return hashes


@cache
def _weights(count: int) -> NDArray[np.uint64]:
    return np.array([pow(_ODD, power + 1, 2**64) for power in range(count)], np.uint64)
