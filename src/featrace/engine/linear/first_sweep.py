"""Fit a set of columns from the factors, where a search or a path starts."""

from collections.abc import Sequence

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.linear.factors import triangle
from featrace.engine.linear.sweep import FAINT, Sweep


def start(train: Floats, test: Floats, grain: Floats, columns: Sequence[int]) -> Sweep:
    """The sweep with these columns in. Of dependent columns, the earlier do the work.

    Those that are plainly independent enter together, and the rest one by one.
    """
    clear = sorted(columns)
    order, factor = _in_front(train, clear)
    if len(_independent(factor, clear)) < len(clear):
        clear = _independent(_in_front(train, columns)[1], columns)
        order, factor = _in_front(train, clear)
    if factor is train:
        sweep = _leading(train, test, grain, len(clear))
    else:
        sweep, places = _leading(factor, test[..., order], grain, len(clear)), np.argsort(order)
        sweep.links[...] = sweep.links[..., places]
        sweep = Sweep(sweep.cells.take(places, axis=1), sweep.active[:, places], grain)
    entered = set(clear)
    return sweep.move((), [column for column in columns if column not in entered])


def _in_front(train: Floats, columns: Sequence[int]) -> tuple[list[int], Floats]:
    """An order of all columns that begins with these, and the factor in that order."""
    own = list(range(train.shape[-1]))
    order = list(dict.fromkeys([*columns, *own]))
    return order, train if order == own else triangle(train[..., order])


def _independent(factor: Floats, columns: Sequence[int]) -> list[int]:
    """Of a factor's first columns, those that are far from the ones before in every fold."""
    distances = np.square(factor.diagonal(0, 1, 2)).min(axis=0).tolist() if columns else []
    return [column for column, far in zip(columns, distances, strict=False) if far >= FAINT]


def _leading(factor: Floats, test: Floats, grain: Floats, count: int) -> Sweep:
    """The sweep with the first `count` columns in: a triangular factor has made those steps."""
    folds, rows, size = test.shape
    sweep = Sweep(np.zeros((folds, size, size + rows + size)), np.zeros((folds, size), bool), grain)
    inside, outside = slice(count), slice(count, None)
    sweep.train[:, outside, outside] = factor[:, outside, outside].mT
    sweep.test[:, outside] = test[..., outside].mT
    if count:
        inverse = np.linalg.inv(factor[:, inside, inside])
        coefficients = inverse @ factor[:, inside, outside]
        sweep.train[:, inside, inside] = inverse
        sweep.test[:, inside] = inverse @ (test[..., inside] @ inverse).mT
        sweep.test[:, outside] -= (test[..., inside] @ coefficients).mT
        sweep.links[:, inside, outside] = coefficients
        sweep.links[:, outside, inside] = coefficients.mT
        sweep.active[:, inside] = True
    return sweep
