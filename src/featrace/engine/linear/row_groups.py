"""Factor groups of a table's rows, a block at a time, without copying the table."""

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.linear.qr import triangles
from featrace.jobs import Job, portion

BLOCK_CELLS = 120_000  # a block of this size is factored inside the processor's cache
SHARED_CELLS = 40_000  # groups share one call up to this size, while its cost is mostly fixed


def factor_groups(X: Floats, y: Floats, groups: list[Ints]) -> Job[tuple[Floats, Floats]]:
    """(group, column, column), for the intercept, X and y; and the shift taken from X and y."""
    # Any value from the midst of a column removes its offset; the intercept does the rest.
    some, size = groups[0][:: max(1, len(groups[0]) // 9)], X.shape[1] + 2
    probe = np.zeros((len(some), size))  # the intercept keeps its ones
    probe[:, 1:-1], probe[:, -1] = X[some], y[some]
    probe.sort(axis=0)
    shift = probe[len(probe) // 2]

    step = max(BLOCK_CELLS // size, 8 * size)
    parts = np.zeros((len(groups), size, size))
    done, total = 0, sum(map(len, groups))
    longest = max(map(len, groups))
    together = max(1, min(step, SHARED_CELLS // size) // longest)
    for first in range(0, len(groups), together):
        batch, part = groups[first : first + together], parts[first : first + together]
        for start in range(0, max(map(len, batch)), step):
            pieces = [rows[start : start + step] for rows in batch]
            block = _gather(X, y, pieces, shift)
            before, done = done, done + sum(map(len, pieces))
            factoring = triangles(np.concatenate([part, block], axis=1) if start else block)
            del block  # with two alive at once, the allocator must ask for fresh pages each time
            factor = yield from portion(factoring, before / total, done / total)
            part[:, : factor.shape[1]] = factor
            yield done / total
    return parts, shift[1:]


def _gather(X: Floats, y: Floats, pieces: list[Ints], shift: Floats) -> Floats:
    """(piece, row, column). Rows of zeros, which change no factor, fill up the shorter pieces."""
    lengths = list(map(len, pieces))
    longest = max(lengths)
    if min(lengths) == longest:
        rows = np.array(pieces)
    else:
        rows = np.zeros((len(pieces), longest), dtype=np.intp)
        for padded, piece in zip(rows, pieces, strict=True):
            padded[: len(piece)] = piece
    blocks = np.empty((len(pieces), longest, len(shift)))
    # `take` is quicker, but would first copy a table that is not stored row by row.
    blocks[..., 1:-1] = X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]
    blocks[..., 0], blocks[..., -1] = 1, y[rows]
    blocks -= shift
    for block, length in enumerate(lengths):
        if length < longest:
            blocks[block, length:] = 0
    return blocks
