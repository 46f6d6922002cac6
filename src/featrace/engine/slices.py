"""How much arithmetic a job may do between two yields."""

import sys

# In multiplications. The browser's numpy has no BLAS, and its page must keep painting.
SLICE = 1.5e7 if sys.platform == "emscripten" else 2e9


def per_slice(work: float) -> int:
    """How many steps of this many multiplications make a slice. At least one does."""
    return max(1, int(SLICE / max(work, 1)))
