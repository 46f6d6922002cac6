"""Fit a set of features afresh. Of dependent features, the first in precedence works."""

from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.block import padded, plain_columns
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.first_sweep import first_sweep, independent
from featrace.engine.linear.qr import triangles
from featrace.engine.linear.sweep import Sweep
from featrace.jobs import Job, portion


class Solution(NamedTuple):
    working: Flags  # (fold, column): those that add rank there
    coefficients: Floats  # (fold, column), for the scaled columns; zero unless working
    errors: Floats  # (fold,): squared, on the held-out rows

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.working[0]))


def fit(factors: Factors, features: frozenset[int], *, alone: bool = False) -> Job[Sweep]:
    columns = factors.columns(features)
    return first_sweep(factors.train, factors.test, factors.grain, columns, alone=alone)


def solve(factors: Factors, features: frozenset[int]) -> Job[Solution]:
    """One model, with none of the directions that a flip would need."""
    columns = factors.columns(features)
    directions, rounding = factors.train.mT[:, [*columns, -1]], np.square(factors.grain[columns])
    moving = np.ones(directions.shape[:2], dtype=bool)  # the target always is
    moving[:, :-1] = np.vecdot(directions, directions)[:, :-1] > rounding
    factor = yield from portion(triangles(padded(directions, moving)), 0, 0.5)
    if columns and not independent(factor, len(columns)):
        plain = plain_columns(factor, rounding, moving[:, :-1])
        if plain.shape[1] < len(columns):
            sweep = yield from portion(fit(factors, features, alone=True), 0.5, 1)
            return Solution(sweep.active[:, :-1], sweep.coefficients, sweep.errors)
        moving[:, :-1] = plain
        factor = yield from portion(triangles(padded(directions, moving)), 0.5, 1)

    working = np.zeros(factors.train.shape[:2], dtype=bool)[:, :-1]
    working[:, columns] = moving[:, :-1]
    coefficients = np.zeros(working.shape)
    for fold, rows in enumerate(factor):
        coefficients[fold, columns] = np.linalg.solve(rows[:-1, :-1], rows[:-1, -1])
        yield 1.0
    errors = factors.test[..., -1] - np.vecdot(factors.test[..., :-1], coefficients[:, None])
    return Solution(working, coefficients, np.vecdot(errors, errors))
