"""The small triangular factors that stand for a table's rows.

A factor R of some rows Z has the same inner products between its columns as Z, so a least-squares
fit or a sum of squared errors comes out the same on either. Gram matrices would do that too, but
they square the condition number, which loses polynomial features. They serve only as a quick way
to the factors of columns that are far from dependent.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.folds import SMALL_FOLD, Folds
from featrace.engine.linear.qr import leave_each_out, merge, triangles
from featrace.engine.linear.row_groups import factor_groups
from featrace.engine.slices import in_one_slice
from featrace.jobs import Job, at_once, finish, portion

EPSILON = float(np.finfo(float).eps)


class Factors(NamedTuple):
    """Training and held-out rows of each fold, centred on the training mean.

    Columns are scaled to length 1 over the whole table, and the target is the last one. A model's
    loss is `weights @ (its squared error on each fold's test rows)`, and its R² is `1 - loss`.
    """

    train: Floats  # (fold, column, column), upper triangular
    test: Floats  # (fold, row, column)
    offsets: Floats  # (fold, column): the training rows' means, less the reduction's shift
    weights: Floats  # (fold,)
    spans: Sequence[range]  # the columns of each feature
    grain: Floats  # (column,): the rounding error that a column may carry
    capacity: int  # the most columns that every fold's training rows can determine
    # Of features that a fold's training rows cannot tell apart, the earlier here do the work.
    precedence: Sequence[int]

    @property
    def least_loss(self) -> float:
        """A fit that leaves less of the target's variance has left only rounding error."""
        return max(1e-22, self.grain.item(-1) ** 2)

    @property
    def owners(self) -> list[int]:
        """The feature of each column."""
        return [feature for feature, span in enumerate(self.spans) for _ in span]

    def can_fit(self, features: Iterable[int]) -> bool:
        return sum(len(self.spans[feature]) for feature in features) <= self.capacity

    def columns(self, features: frozenset[int]) -> list[int]:
        """The columns of these features, in order of precedence."""
        ordered = filter(features.__contains__, self.precedence)
        return list(chain.from_iterable(map(self.spans.__getitem__, ordered)))


class Reduction:
    """A table and its folds, as factors for cross-validation and for a fit to every row."""

    def __init__(
        self,
        parts: Floats,
        y: Floats,
        shift: Floats,
        widths: Sequence[int],
        folds: Folds,
        precedence: Sequence[int],
    ) -> None:
        """`parts` are of the test rows and, if the folds list them, the training rows and all."""
        count = len(folds.tests)
        self._tests, self._shift, self._precedence = parts[:count], shift, precedence
        self.spans = _spans(tuple(widths))
        lengths = list(map(len, folds.tests))
        if folds.trains is None:
            self._trains, self._every_row = None, parts
            self.rows = sum(lengths)
            self.training_rows = [self.rows - length for length in lengths]
        else:
            self._trains, self._every_row = parts[count:-1], parts[-1:]
            self.rows, self.training_rows = len(y), [len(train) for train in folds.trains]

        columns = self._every_row.reshape(-1, len(shift) + 1).T.copy()
        ones, columns = columns[0], columns[1:]
        self._offset = offset = np.vecdot(columns, ones) / float(self.rows)
        self.means: Floats = shift + offset
        columns -= offset[:, None] * ones
        self.scales = _scales(columns)
        self.grain = 1e-12 + 4 * EPSILON * self.rows**0.5 * np.abs(self.means) / self.scales

        # Below the intercept's row, a factor holds the spread around its own rows' mean.
        targets = self._tests[:, 1:, -1] / self.scales.item(-1)
        spreads = np.vecdot(targets, targets)
        small = folds.pool_small and min(lengths) < SMALL_FOLD
        self.pooled = bool(small or min(spreads.tolist()) <= self.grain.item(-1) ** 2)
        if self.pooled:
            held_out = y[np.concatenate(folds.tests)] / self.scales[-1]
            self._weights = np.full(count, 1 / (held_out.var() * len(held_out) or 1.0))
        else:
            self._weights = 1 / count / spreads

    @cached_property
    def cv(self) -> Factors:
        return finish(self._factor_folds())

    @cached_property
    def whole(self) -> Factors:
        """One fold that trains and tests on every row, so that its loss is RSS / TSS."""
        return finish(self._factor_whole())

    def factor_now(self) -> Job[None]:
        """Make both as a job, rather than each at its first use."""
        self.cv = yield from portion(self._factor_folds(), 0, 0.8)
        self.whole = yield from portion(self._factor_whole(), 0.8, 1)

    def folds_for(self, features: frozenset[int]) -> Job[Factors]:
        """Factors that serve this one model. Of few columns among many, they are quicker made."""
        spans = [span if f in features else range(0) for f, span in enumerate(self.spans)]
        columns = [*(column for span in spans for column in span), len(self.grain) - 1]
        if "cv" in vars(self) or self._trains is not None or len(self.grain) - len(columns) < 30:
            return self.cv
        part = copy(self)
        part._tests = yield from triangles(self._tests[..., [0, *(c + 1 for c in columns)]])
        part.spans = _spans(tuple(map(len, spans)))
        part._shift, part.scales = self._shift[columns], self.scales[columns]
        part.grain = self.grain[columns]
        return (yield from portion(part._factor_folds(), 1, 1))

    def in_own_units(self, scaled: Floats, fold: int | None = None) -> tuple[float, Floats]:
        """The intercept and slopes, from the scaled columns' coefficients in a fold or in all."""
        means = self.means if fold is None else self._shift + self.cv.offsets[fold]
        slopes = scaled * self.scales[-1] / self.scales[:-1]
        return float(means[-1] - slopes @ means[:-1]), slopes

    def held_out_loss(self, fold: int, intercept: float, slopes: Floats) -> float:
        miss = np.append(slopes, -1.0)
        errors = self._tests[fold] @ np.append(intercept + miss @ self._shift, miss)
        return float(self._weights[fold] * np.square(errors / self.scales[-1]).sum())

    def _factor_folds(self) -> Job[Factors]:
        tests, given = self._tests, self._trains
        trains = yield from leave_each_out(tests) if given is None else at_once(given)
        offsets = trains[:, 0, 1:] / trains[:, 0, :1]
        train, test = trains[:, 1:, 1:] / self.scales, tests[..., 1:].copy()
        test[:, 0] -= tests[:, 0, :1] * offsets  # the intercept has entries in no other row
        test /= self.scales
        capacity = min(self.training_rows) - 1
        return Factors(
            train,
            test,
            offsets,
            self._weights,
            self.spans,
            self.grain,
            capacity,
            self._precedence,
        )

    def _factor_whole(self) -> Job[Factors]:
        factor = (yield from merge(self._every_row[None]))[:, 1:, 1:] / self.scales
        # Leave the error a degree of freedom. Of dependent columns the leftmost work, as in R.
        capacity, order = min(*self.training_rows, self.rows - 1) - 1, range(len(self.spans))
        return Factors(
            factor, factor, self._offset[None], np.ones(1), self.spans, self.grain, capacity, order
        )


def reduce(
    X: Floats, y: Floats, widths: Sequence[int], folds: Folds, precedence: Sequence[int] = ()
) -> Job[Reduction]:
    """Factor the rows of each fold. No later step touches the rows."""
    groups, size = list(folds.tests), X.shape[1] + 2
    if folds.trains is not None:
        groups += [*folds.trains, np.arange(len(y))]
    long_to_merge = not in_one_slice(4 * len(groups) * size**3)
    reading = len(y) / (len(y) + 2 * len(groups) * size * long_to_merge)  # its share of the work
    parts, shift = yield from portion(factor_groups(X, y, groups), 0, reading)
    reduction = Reduction(parts, y, shift, widths, folds, precedence or range(len(widths)))
    if long_to_merge:
        yield from portion(reduction.factor_now(), reading, 1)
    return reduction


@lru_cache(maxsize=8)
def _spans(widths: tuple[int, ...]) -> Sequence[range]:
    return tuple(map(range, accumulate(widths, initial=0), accumulate(widths)))


@np.errstate(all="ignore")
def _scales(centred: Floats) -> Floats:
    """The length of each column, or 1 for one of zeros. Squares of extreme units would overflow."""
    squares = np.vecdot(centred, centred)
    listed = squares.tolist()
    if min(listed) > 1e-200 and sum(listed) < 1e200:
        scales: Floats = np.sqrt(squares)
        return scales
    lengths = np.hypot.reduce(centred, axis=1)
    if not np.isfinite(lengths).all():
        raise OverflowError
    return np.where(lengths > 0, lengths, 1.0)
