"""How much arithmetic a job may do between two yields."""

import sys

# In multiplications. The browser's numpy, with no BLAS, does about a million in a millisecond.
SLICE = 3e7 if sys.platform == "emscripten" else 2e9


def in_one_slice(work: float) -> bool:
    return work <= SLICE


def per_slice(work: float) -> int:
    """How many steps of this many multiplications make a slice. At least one does."""
    return max(1, int(SLICE / max(work, 1)))
