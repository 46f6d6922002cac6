"""The rows as every fit reads them, and the part that each row plays in each fold."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.family import Score
from featrace.engine.folds import Folds
from featrace.engine.linear.factors import Factors, Reduction
from featrace.engine.linear.first_sweep import independent
from featrace.engine.linear.fit import solve
from featrace.engine.linear.qr import triangles
from featrace.engine.logistic.blocks import row_blocks, stretches
from featrace.engine.logistic.likelihood import deviance, null_deviance
from featrace.engine.logistic.small_table import SmallTable, is_small
from featrace.jobs import Job, finish, portion

MANY_ROWS = 100  # with fewer, the rounding of single precision could show in a score


def signed_terms(X: Floats, y: Floats, rows: Ints, reduction: Reduction) -> Job[Floats]:
    """(term, row): the intercept and the scaled columns, negated in the rows without the event.

    So coefficients times these are the rows' margins.
    """
    terms = np.empty((X.shape[1] + 1, len(rows)))
    terms[0] = 2 * y[rows] - 1
    for block in row_blocks(len(rows), len(terms), 1):
        scaled = (X[rows[block]] - reduction.means[:-1]) / reduction.scales[:-1]
        np.multiply(scaled.T, terms[0, block], out=terms[1:, block])
        yield block.start / len(rows)
    return terms


class Split(NamedTuple):
    tests: Sequence[Ints]
    trains: Floats  # (fold, row): how many times the fold trains on the row


def split_of(folds: Folds, rows: int) -> Job[Split]:
    trains = np.empty((len(folds.tests), rows))
    for fold, test in enumerate(folds.tests):
        if folds.trains is None:
            trains[fold] = 1
            trains[fold, test] = 0
        else:
            trains[fold] = np.bincount(folds.trains[fold], minlength=rows)
        yield 0.0
    return Split(folds.tests, trains)


class Design:
    """The folds of a cross-validation, or one fold that trains and tests on every row.

    All folds share one copy of the rows. Term 0 is the intercept, and term c + 1 is column c.
    """

    def __init__(
        self, terms: Floats, factors: Factors, split: Split | None, *, pooled: bool = False
    ) -> None:
        self.terms = terms  # (term, row)
        self.factors = factors  # of least squares, which knows the dependent columns
        self.independent = independent(factors.train, len(terms) - 1)  # as in most tables
        self.held_out = split is not None
        self.scores: dict[frozenset[int], Score] = {}  # of the models that have been stood on
        self._compact: Floats | None = None
        self._singles: tuple[Floats, Floats] | None = None
        split = split or Split([np.arange(terms.shape[1])], np.ones_like(terms[:1]))
        tests, self.trains = split.tests, split.trains
        fits = len(self.trains) * len(factors.spans)
        self.small = self.independent and is_small(fits, *terms.shape)
        self.null_deviances = _null_deviances(terms[0] > 0, tests, pooled)
        # (fold, row): the held-out rows. Those that only fill up a short fold are not counted.
        self._tests = np.zeros((len(tests), max(map(len, tests))), dtype=np.intp)
        self._counted = np.zeros(self._tests.shape)
        for fold, test in enumerate(tests):
            self._tests[fold, : len(test)], self._counted[fold, : len(test)] = test, 1

    def terms_of(self, features: frozenset[int]) -> list[int]:
        spans = self.factors.spans
        return [0, *(column + 1 for feature in sorted(features) for column in spans[feature])]

    def working(self, features: frozenset[int]) -> Job[Flags]:
        """(fold, term): those that add rank there, chosen as least squares chooses them."""
        working = np.zeros((len(self.trains), len(self.terms)), dtype=bool)
        working[:, self.terms_of(features)] = True
        if features and not self.independent:
            working[:, 1:] = (yield from solve(self.factors, features)).working
        return working

    def base_rates(self) -> Job[Floats | None]:
        """(fold, term): the fit without features, unless some fold trains on one class."""
        events, others = np.zeros((2, len(self.trains)))
        for rows in stretches(self.terms.shape[1], 1):
            events += self.trains[:, rows] @ (self.terms[0, rows] > 0)
            others += self.trains[:, rows] @ (self.terms[0, rows] < 0)
            yield 0.0
        if not (events * others).all():
            return None
        coefficients = np.zeros((len(events), len(self.terms)))
        coefficients[:, 0] = np.log(events / others)
        return coefficients

    def singles(self) -> Job[tuple[Floats, Floats]]:
        """The terms and the training counts, in single precision."""
        if self._singles is None:
            terms, trains = (np.empty_like(its, "float32") for its in (self.terms, self.trains))
            for rows in stretches(terms.shape[1], 1):
                terms[:, rows], trains[:, rows] = self.terms[:, rows], self.trains[:, rows]
                yield 0.0
            self._singles = terms, trains
        return self._singles

    @cached_property
    def small_table(self) -> SmallTable:
        return SmallTable.of(self.terms, self.trains)

    @cached_property
    def small_table_for_flips(self) -> SmallTable:
        """Flips need only scores, for which single precision is enough."""
        if len(self.terms.T) < MANY_ROWS:
            return self.small_table
        return SmallTable.of(*finish(self.singles()))

    @cached_property
    def feature_terms(self) -> Floats:
        """(feature, term): 1 for the feature's own."""
        owned = np.zeros((len(self.factors.spans), len(self.terms)))
        for feature, span in enumerate(self.factors.spans):
            owned[feature, span.start + 1 : span.stop + 1] = 1
        return owned

    def compact(self) -> Job[Floats]:
        """(fold, term, row): a few rows with the inner products of the fold's training rows."""
        if self._compact is None:
            sums, centred = np.zeros((len(self.trains), len(self.terms))), self.factors.train
            for rows in stretches(self.terms.shape[1], 1 + sums.size // 50):
                sums += (self.trains[:, rows] * self.terms[0, rows]) @ self.terms[:, rows].T
                yield 0.0
            compact = np.zeros((*sums.shape, centred.shape[1] + 1))
            compact[..., 0], compact[:, 1:, 1:] = sums / np.sqrt(sums[:, :1]), centred[..., :-1].mT
            self._compact = compact
        return self._compact

    def whitening(self, folds: Ints, terms: Ints, working: Flags) -> Job[Floats]:
        """(fit, axis, term): combinations of each fit's terms, orthonormal on its training rows.

        On those axes, ill-conditioned columns cost no digits. An idle term's axis is all zeros.
        """
        columns = (yield from self.compact())[folds[:, None], terms] * working[..., None]
        fillers = np.eye(terms.shape[1]) * ~working[..., None]
        factor = yield from portion(triangles(np.concatenate([columns, fillers], axis=2).mT), 0, 0)
        axes: Floats = np.linalg.inv(factor).mT * working[..., None] * working[:, None]
        return axes

    def fold_losses(self, coefficients: Floats, terms: Ints | slice = slice(None)) -> Job[Floats]:
        """(fold, model), for coefficients (fold, model, term) of these terms."""
        folds, models, width = coefficients.shape
        losses, columns = np.zeros((folds, models)), self.terms[terms]
        for block in row_blocks(self._tests.shape[1], folds * max(models, width), width):
            margins = coefficients @ columns.take(self._tests[:, block], axis=1).swapaxes(0, 1)
            losses += deviance(margins, self._counted[:, None, block])
            yield 0.0
        losses /= self.null_deviances[:, None]
        return losses


def _null_deviances(events: Flags, tests: Sequence[Ints], pooled: bool) -> Floats:
    """(fold,): what a fold's deviance is divided by, to give its share of the loss."""
    if pooled:
        return np.full(len(tests), null_deviance(events[np.concatenate(tests)]) or 1.0)
    return np.array([len(tests) * null_deviance(events[test]) or 1.0 for test in tests])
