"""Logistic regression, as a family."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.family import Coefficients, Family, Relations, Shape, Work
from featrace.engine.folds import Folds, cut
from featrace.engine.linear.factors import Reduction, reduce
from featrace.engine.linear.relations import relations
from featrace.engine.logistic.chi_square import log_p
from featrace.engine.logistic.design import Design, Split, signed_terms, split_of
from featrace.engine.logistic.likelihood import doubts
from featrace.engine.logistic.model import LogisticModel
from featrace.engine.logistic.separation import separates, standard_errors
from featrace.jobs import Job, finish, portion


class Logistic(Family):
    name = "logistic"
    has_error_variance = False

    def __init__(self, reduction: Reduction, terms: Floats, split: Split) -> None:
        self.reduction, self._terms, self._split = reduction, terms, split
        self.rows, self.spans, self.pooled = reduction.rows, reduction.spans, reduction.pooled
        self._means, self._scales = reduction.means[:-1], reduction.scales[:-1]

    @classmethod
    def prepare(
        cls, X: Floats, y: Floats, widths: Sequence[int], folds: Folds, precedence: Sequence[int]
    ) -> Job[Self]:
        reduction = yield from portion(reduce(X, y, widths, folds, precedence), 0, 0.8)
        rows = np.arange(len(y))
        if folds.trains is None:  # a row is then taken as often as the folds hold it, side by side
            rows = np.concatenate(folds.tests)
            folds = Folds(cut(np.arange(len(rows)), map(len, folds.tests)))
        terms = yield from portion(signed_terms(X, y, rows, reduction), 0.8, 1)
        return cls(reduction, terms, (yield from portion(split_of(folds, len(rows)), 1, 1)))

    def design(self, *, held_out: bool) -> Design:
        return self._cv if held_out else self._whole

    @cached_property
    def _cv(self) -> Design:
        return Design(self._terms, self.reduction.cv, self._split, pooled=self.pooled)

    @cached_property
    def _whole(self) -> Design:
        return Design(self._terms, self.reduction.whole, None)

    def model(self, features: Iterable[int], *, held_out: bool) -> LogisticModel:
        return LogisticModel(self.design(held_out=held_out), frozenset(features))

    def capacity(self, *, held_out: bool) -> int:
        return (self.reduction.cv if held_out else self.reduction.whole).capacity

    def deviance(self, losses: Floats) -> Floats:
        """-2 ln(likelihood)."""
        deviance: Floats = losses * self._whole.null_deviances[0]
        return deviance

    def log_p(self, smaller_loss: float, larger_loss: float, tested: float, rank: float) -> float:
        """The likelihood-ratio test."""
        null = float(self._whole.null_deviances[0])
        return log_p((smaller_loss - larger_loss) * null, round(tested))

    def coefficients(self, features: frozenset[int]) -> Job[Coefficients]:
        """On the scale of the log-odds, so that exp of a slope is an odds ratio."""
        fitted = yield from self.model(features, held_out=False).coefficients()
        return self._in_own_units(fitted[0])

    def standard_errors(self, features: frozenset[int]) -> Job[Coefficients]:
        """NaN also where separation would drive a coefficient to infinity."""
        model = self.model(features, held_out=False)
        fitted = yield from model.coefficients()
        working = (yield from model.working())[0]
        combinations = np.eye(len(working))
        combinations[0, 1:] = -self._means / self._scales
        estimating = standard_errors(self._whole, working, fitted[0], combinations)
        errors = np.where(working, (yield from portion(estimating, 1, 1)), np.nan)
        return Coefficients(float(errors[0]), errors[1:] / self._scales)

    def fold_coefficients(self, features: frozenset[int]) -> Job[list[Coefficients]]:
        fitted = yield from self.model(features, held_out=True).coefficients()
        return [self._in_own_units(scaled) for scaled in fitted]

    @staticmethod
    def predict(coefficients: Coefficients, X: Floats) -> Floats:
        """The probability of the event."""
        return doubts(-(X @ coefficients.slopes + coefficients.intercept))

    def score_of(self, coefficients: Coefficients) -> float:
        intercept = coefficients.intercept + coefficients.slopes @ self._means
        scaled = np.append(intercept, coefficients.slopes * self._scales)
        return 1 - float(finish(self._whole.fold_losses(scaled[None, None]))[0, 0])

    def dependence_tolerance(self, features: frozenset[int]) -> float | None:
        """Here a column that is merely constant in some fold counts too: it has no axis."""
        if finish(self._cv.working(features))[:, self._cv.terms_of(features)].all():
            return None
        return float(self.reduction.cv.grain[:-1].max() * self.rows**0.5)

    def _find_relations(self) -> Job[Relations]:
        """The giveaways are the columns of each feature that separates the classes on its own."""
        dependencies = (yield from portion(relations(self.reduction), 0, 0.5)).dependencies
        giveaways: list[int] = []
        for done, span in enumerate(self.spans):
            if separates(self._terms, self.reduction, span):
                giveaways += span
            yield 0.5 + 0.5 * done / len(self.spans)
        return Relations(dependencies, giveaways)

    @classmethod
    def seconds(cls, work: Work, shape: Shape) -> float:
        """Fitted to timings. The shape cannot tell whether classes separate, which takes longer."""
        features, columns = len(shape.widths), min(shape.columns, shape.rows)
        looks, flips = (features + 3, features) if work == "race" else (2**features / 4, 8)
        over_rows = flips * shape.fits * shape.rows * (2e-8 + 4e-10 * columns)
        over_terms = shape.fits * 2e-10 * columns**2 * (shape.rows + 8 * columns)
        crowding = min(1.0, 6 * columns / shape.rows) ** 4  # few rows are easy to separate
        return looks * (1.3e-3 * (1 + 2 * crowding) + over_rows * (1 + 10 * crowding) + over_terms)

    def _in_own_units(self, scaled: Floats) -> Coefficients:
        slopes = scaled[1:] / self._scales
        return Coefficients(float(scaled[0] - slopes @ self._means), slopes)


FAMILY = Logistic
