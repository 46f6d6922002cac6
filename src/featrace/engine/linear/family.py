"""Least squares, as a family."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import log
from typing import TYPE_CHECKING, Self

import numpy as np

from featrace.engine.arrays import Floats, least
from featrace.engine.family import (
    Coefficients,
    Family,
    PerfectFitError,
    Relations,
    Score,
    Shape,
    Work,
)
from featrace.engine.folds import Folds
from featrace.engine.linear import costs
from featrace.engine.linear.f_test import log_p
from featrace.engine.linear.factors import Factors, Reduction, reduce
from featrace.engine.linear.fit import fit, solve
from featrace.engine.linear.model import LinearModel
from featrace.engine.linear.relations import relations
from featrace.jobs import Job, portion

if TYPE_CHECKING:
    from featrace.engine.lasso.penalty import Lasso
    from featrace.engine.subsets.standings import Standings


class Linear(Family):
    name = "linear"
    has_error_variance = has_lasso = True

    def __init__(self, reduction: Reduction) -> None:
        self.reduction = reduction
        self.rows, self.spans, self.pooled = reduction.rows, reduction.spans, reduction.pooled
        self._log_variance = 2 * log(reduction.scales.item(-1)) - log(self.rows)

    @classmethod
    def prepare(
        cls, X: Floats, y: Floats, widths: Sequence[int], folds: Folds, precedence: Sequence[int]
    ) -> Job[Self]:
        return cls((yield from reduce(X, y, widths, folds, precedence)))

    def factors(self, *, held_out: bool) -> Factors:
        return self.reduction.cv if held_out else self.reduction.whole

    def model(self, features: Iterable[int], *, held_out: bool) -> LinearModel:
        return LinearModel(self.factors(held_out=held_out), features)

    def cross_validate(self, features: frozenset[int]) -> Job[Score]:
        factors = yield from portion(self.reduction.folds_for(features), 0, 0.5)
        return (yield from portion(LinearModel(factors, features).score(), 0.5, 1))

    def capacity(self, *, held_out: bool) -> int:
        return self.factors(held_out=held_out).capacity

    def deviance(self, losses: Floats) -> Floats:
        """n ln(RSS / n)."""
        self._need_error(least(losses))
        deviance: Floats = self.rows * (np.log(losses) + self._log_variance)
        return deviance

    def log_p(self, smaller_loss: float, larger_loss: float, tested: float, rank: float) -> float:
        """The partial F-test."""
        self._need_error(min(smaller_loss, larger_loss))
        return log_p(smaller_loss, larger_loss, tested, self.rows - rank - 1)

    def coefficients(self, features: frozenset[int]) -> Job[Coefficients]:
        fitted = yield from solve(self.reduction.whole, features)
        return Coefficients(*self.reduction.in_own_units(fitted.coefficients[0]))

    def standard_errors(self, features: frozenset[int]) -> Job[Coefficients]:
        fitted = yield from fit(self.reduction.whole, features, alone=True)
        scales, working = self.reduction.scales, np.flatnonzero(fitted.active[0]).tolist()
        spread = scales[-1] * (fitted.errors[0] / (self.rows - fitted.rank - 1)) ** 0.5
        directions = fitted.train[0, fitted.places(working)]  # their products are (X'X)⁻¹
        slopes = np.full(len(scales) - 1, np.nan)
        slopes[working] = np.linalg.norm(directions, axis=1) * (spread / scales[working])
        leverage = np.square((self.reduction.means / scales)[working] @ directions).sum()
        return Coefficients(float(spread * (1 / self.rows + leverage) ** 0.5), slopes)

    def fold_coefficients(self, features: frozenset[int]) -> Job[list[Coefficients]]:
        scaled = (yield from solve(self.reduction.cv, features)).coefficients
        in_own_units = self.reduction.in_own_units
        return [Coefficients(*in_own_units(row, fold)) for fold, row in enumerate(scaled)]

    @staticmethod
    def predict(coefficients: Coefficients, X: Floats) -> Floats:
        return X @ coefficients.slopes + coefficients.intercept

    def score_of(self, coefficients: Coefficients) -> float:
        reduction = self.reduction
        miss = np.append(coefficients.slopes, -1.0)  # a row times this is its error, less a bias
        scatter = reduction.whole.test[0] @ (miss * reduction.scales / reduction.scales[-1])
        bias = (coefficients.intercept + miss @ reduction.means) / reduction.scales[-1]
        return float(1 - scatter @ scatter - self.rows * bias**2)

    def held_out_loss(self, fold: int, coefficients: Coefficients) -> float:
        return self.reduction.held_out_loss(fold, *coefficients)

    @classmethod
    def subset_limit(cls, *, held_out: bool) -> int:
        """Held-out error has no bound to prune by. Past 30, a key would not fit 32 bits."""
        return 24 if held_out else 30

    def score_subsets(self, standings: Standings) -> Job[None]:
        from featrace.engine.subsets.least_squares import score_subsets

        factors = self.factors(held_out=standings.judge.rule.held_out)
        return score_subsets(factors._replace(capacity=standings.judge.capacity), standings)

    @classmethod
    def seconds(cls, work: Work, shape: Shape) -> float:
        return costs.reducing(shape) + costs.WORK[work](shape)

    def lasso(self, keep: frozenset[int]) -> Job[Lasso]:
        from featrace.engine.lasso.penalty import lasso

        return lasso(self.reduction, keep)

    def _find_relations(self) -> Job[Relations]:
        return relations(self.reduction)

    def _need_error(self, loss: float) -> None:
        if loss < self.reduction.whole.least_loss:
            raise PerfectFitError


FAMILY = Linear
