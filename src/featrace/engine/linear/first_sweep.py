"""Fit a set of columns from the factors, where a search or a path starts."""

from collections.abc import Sequence

import numpy as np

from featrace.engine.arrays import Floats, least
from featrace.engine.linear.block import FAINT
from featrace.engine.linear.sweep import Sweep
from featrace.engine.slices import in_one_slice
from featrace.jobs import Job, at_once


def first_sweep(
    train: Floats, test: Floats, grain: Floats, columns: Sequence[int], *, alone: bool = False
) -> Job[Sweep]:
    """The sweep with these columns in. Of dependent columns, the earlier do the work.

    A sweep that is `alone` follows no other column, so it serves this one model and no flip.
    """
    count = len(columns)
    test = test[:, :0] if test is train else test
    leading = count == 0 or (max(columns) == count - 1 and independent(train, count))
    if leading and in_one_slice(4 * count * train.size):
        return at_once(_leading(train, test, grain, count))
    followed = [*columns, len(grain) - 1] if alone else slice(None)
    rows = np.concatenate([train, test, np.zeros_like(train)], axis=1)
    cells = np.ascontiguousarray(rows.mT[:, followed])
    return Sweep(cells, np.zeros(train.shape[:2], bool), grain, followed).move((), columns)


def independent(train: Floats, count: int) -> bool:
    """Whether each of the first columns is far from those before it, in every fold."""
    return least(np.square(train.diagonal(0, 1, 2)[:, :count])) >= FAINT


def _leading(factor: Floats, test: Floats, grain: Floats, count: int) -> Sweep:
    """The sweep with the first `count` columns in: a triangular factor has made those steps."""
    folds, rows, size = test.shape
    cells, active = np.zeros((folds, size, size + rows + size)), np.zeros((folds, size), bool)
    train, held_out, links = cells[..., :size], cells[..., size:-size], cells[..., -size:]
    inside, outside = slice(count), slice(count, None)
    train[:, outside, outside] = factor[:, outside, outside].mT
    if count:
        train[:, inside, inside] = inverse = np.linalg.inv(factor[:, inside, inside])
        links[:, inside, outside] = coefficients = inverse @ factor[:, inside, outside]
        links[:, outside, inside], active[:, inside] = coefficients.mT, True
    if count and rows:
        taken = test[..., inside]
        held_out[:, inside] = inverse @ (taken @ inverse).mT
        held_out[:, outside] = (test[..., outside] - taken @ coefficients).mT
    elif rows:
        held_out[...] = test.mT
    return Sweep(cells, active, grain)
