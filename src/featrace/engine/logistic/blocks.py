"""Long tables are worked through in blocks, which bound the memory and the page's pauses."""

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.slices import in_one_slice, per_slice
from featrace.jobs import Job

CACHE_CELLS = 50_000  # a block of this size stays inside the processor's cache
PASSES = 100  # an exponential and the steps around it take as long as so many multiplications


def blocks(count: int, most: int) -> list[slice]:
    """Cut `count` things into even runs of at most this many."""
    if count <= most:
        return [slice(0, count)]
    runs = -(-count // max(most, 1))
    step = -(-count // runs)
    return [slice(first, first + step) for first in range(0, count, step)]


def row_blocks(rows: int, cells: int, terms: int) -> list[slice]:
    """For work on this many cells of each row, each of which is a sum over some terms."""
    return blocks(rows, min(max(CACHE_CELLS // cells, 64), per_slice(cells * terms)))


def stretches(rows: int, cells: int) -> list[slice]:
    """For a few passes of arithmetic over this many cells of each row."""
    return blocks(rows, per_slice(PASSES * cells))


def products(left: Floats, right: Floats) -> Job[Floats]:
    """left @ right, of stacks whose first axis is the fold. The left may have one for all."""
    if in_one_slice(4 * len(right) * left[0].size * right.shape[-1]):
        return left @ right
    found = []
    for fold, matrices in enumerate(right):
        found.append(left[fold % len(left)] @ matrices)
        yield 0.0
    return np.array(found)


def inverses_of(matrices: Floats, singular: float) -> Job[Floats]:
    """Of symmetric matrices (fold, ..., row, column). Where that fails, all is `singular`."""
    found = np.empty(matrices.shape)
    for folds in blocks(len(found), per_slice(3 * found[0].size * found.shape[-1])):
        try:
            rough = np.linalg.inv(matrices[folds])
            found[folds] = (rough + rough.mT) / 2
        except np.linalg.LinAlgError:
            found[folds] = singular
        yield 0.0
    return found


def inner_products(rows: Floats, weights: Floats | None = None) -> Job[Floats]:
    """(fit, term, term), of rows (fit or 1, term, row) with weights (fit, row)."""
    fits, (width, count) = len(rows if weights is None else weights), rows.shape[1:]
    total = np.zeros((fits, width, width))
    for block in row_blocks(count, fits * width, width):
        part = rows[..., block]
        if weights is not None:
            part = part * np.sqrt(weights[:, None, block])
        total += part @ part.mT
        yield 0.0
    return total
