"""Names for the array types, and quicker forms of a few operations."""

from typing import Any, TypeAlias

import numpy as np

# Importing `numpy.typing` for these would slow the page's start.
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.intp]]
Flags: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Bits: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]


def least(values: Floats) -> float:
    """Infinite if there are none. On small arrays, `min` takes several times as long."""
    return values.item(values.argmin()) if values.size else np.inf


def how_many(flags: Flags) -> int:
    """Of a few flags, sooner than `np.count_nonzero` says it."""
    return flags.tobytes().count(True)


def multiples(scales: Floats, rows: Floats) -> Floats:
    """(fold, row, entry): each row, or the only one, times each of the scales (fold, row)."""
    # einsum is slower to start, and quicker once started.
    small = scales.size * rows.shape[2] < 5_000
    found: Floats = scales[..., None] * rows if small else np.einsum("fr,fre->fre", scales, rows)
    return found
