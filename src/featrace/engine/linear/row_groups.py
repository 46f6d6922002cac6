"""Factor groups of a table's rows, a block at a time, without copying the table."""

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.linear.qr import triangles
from featrace.jobs import Job, portion

BLOCK_CELLS = 120_000  # a block of this size is factored inside the processor's cache
SHARED_CELLS = 40_000  # groups share one call up to this size, while its cost is mostly fixed


def factor_groups(X: Floats, y: Floats, groups: list[Ints]) -> Job[tuple[Floats, Floats]]:
    """(group, column, column), for the intercept, X and y; and the shift taken from X and y."""
    size, lengths = X.shape[1] + 2, list(map(len, groups))
    step = max(BLOCK_CELLS // size, 8 * size)
    parts = np.zeros((len(groups), size, size))
    done, total = 0, sum(lengths)
    together = max(1, min(step, SHARED_CELLS // size) // max(lengths))
    for first in range(0, len(groups), together):
        batch, part = groups[first : first + together], parts[first : first + together]
        longest = max(lengths[first : first + together])
        for start in range(0, longest, step):
            pieces = batch if longest <= step else [rows[start : start + step] for rows in batch]
            block, counts = _gather(X, y, pieces)
            if not done:
                shift = _midst(block[0, : counts[0]])
                shift[0] = 0.0  # the intercept keeps its ones
            block -= shift
            for piece, count in enumerate(counts):
                if count < block.shape[1]:
                    block[piece, count:] = 0  # rows of zeros change no factor
            before, done = done, done + sum(counts)
            factoring = triangles(np.concatenate([part, block], axis=1) if start else block)
            del block  # with two alive at once, the allocator must ask for fresh pages each time
            factor = yield from portion(factoring, before / total, done / total)
            part[:, : factor.shape[1]] = factor
            yield done / total
    return parts, shift[1:]


def _midst(rows: Floats) -> Floats:
    """Any value from the midst of a column removes its offset; the intercept does the rest."""
    probe = rows[:: len(rows) // 9 or 1].T.copy()
    probe.sort()
    return probe[:, probe.shape[1] // 2]


def _gather(X: Floats, y: Floats, pieces: list[Ints]) -> tuple[Floats, list[int]]:
    """(piece, row, column), and each piece's length. Any row fills up the shorter pieces."""
    lengths = list(map(len, pieces))
    longest = max(lengths)
    if min(lengths) == longest:
        rows = np.array(pieces)
    else:
        rows = np.zeros((len(pieces), longest), dtype=np.intp)
        for padded, piece in zip(rows, pieces, strict=True):
            padded[: len(piece)] = piece
    blocks = np.empty((len(pieces), longest, X.shape[1] + 2))
    # `take` is quicker, but would first copy a table that is not stored row by row.
    blocks[..., 1:-1] = X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]
    blocks[..., 0], blocks[..., -1] = 1, y[rows]
    return blocks, lengths
