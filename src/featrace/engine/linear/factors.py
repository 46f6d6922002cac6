"""Reduce the rows, once, to small triangular factors. No later step touches the rows.

A factor R of some rows Z has the same inner products between its columns as Z, so a least-squares
fit or a sum of squared errors comes out the same on either. Gram matrices would do that too, but
they square the condition number, which loses polynomial features.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.folds import SMALL_FOLD, Folds
from featrace.engine.linear.qr import triangle as triangle
from featrace.engine.linear.qr import triangles
from featrace.jobs import Job, portion

BLOCK_CELLS = 120_000  # a block of this size is factored inside the processor's cache
EPSILON = float(np.finfo(float).eps)


class Factors(NamedTuple):
    """Training and held-out rows of each fold, centred on the training mean.

    Columns are scaled to length 1 over the whole table, and the target is the last one. A model's
    loss is `weights @ (its squared error on each fold's test rows)`, and its R² is `1 - loss`.
    """

    train: Floats  # (fold, column, column), upper triangular
    test: Floats  # (fold, row, column)
    weights: Floats  # (fold,)
    spans: Sequence[range]  # the columns of each feature
    grain: Floats  # (column,): the rounding error that a column may carry
    capacity: int  # the most columns that every fold's training rows can determine
    # Of features that a fold's training rows cannot tell apart, the earlier here do the work.
    precedence: Sequence[int]

    @property
    def least_loss(self) -> float:
        """A fit that leaves less of the target's variance has left only rounding error."""
        return max(1e-22, float(self.grain[-1]) ** 2)

    @property
    def owners(self) -> list[int]:
        """The feature of each column."""
        return [feature for feature, span in enumerate(self.spans) for _ in span]

    def can_fit(self, features: Iterable[int]) -> bool:
        return sum(len(self.spans[feature]) for feature in features) <= self.capacity

    def columns(self, features: frozenset[int]) -> list[int]:
        """The columns of these features, in order of precedence."""
        return [
            c for feature in self.precedence if feature in features for c in self.spans[feature]
        ]


class Parts(NamedTuple):
    """Factors of the rows less a shift, with the intercept first and the target last."""

    tests: Floats  # (fold, column, column)
    trains: Floats  # (fold, column, column)
    whole: Floats  # (column, column)
    shift: Floats  # (column - 1,)


class Reduction:
    """A table and its folds, as factors for cross-validation and for a fit to every row."""

    def __init__(
        self,
        parts: Parts,
        y: Floats,
        widths: Sequence[int],
        folds: Folds,
        precedence: Sequence[int],
    ) -> None:
        tests, trains, whole, shift = parts
        count = len(folds.tests)
        if folds.trains is None:
            self.rows = sum(map(len, folds.tests))
            self.training_rows = [self.rows - len(test) for test in folds.tests]
        else:
            self.rows, self.training_rows = len(y), [len(train) for train in folds.trains]

        # Below the intercept's row, a factor holds the spread around its own rows' mean.
        self.means: Floats = shift + whole[0, 1:] / whole[0, 0]
        lengths = np.hypot.reduce(whole[1:, 1:], axis=0)  # hypot: squares of huge units overflow
        if not np.isfinite(lengths).all():
            raise OverflowError
        self.scales: Floats = np.where(lengths > 0, lengths, 1.0)
        self._tests, self._shift = tests, shift

        train = trains[:, 1:, 1:] / self.scales
        training_means = trains[:, :1, 1:] / trains[:, :1, :1]
        self._training_means = shift + training_means[:, 0]
        test = (tests[:, :, 1:] - tests[:, :, :1] * training_means) / self.scales
        spreads = np.square(test[:, 1:, -1]).sum(axis=1)
        grain = 1e-12 + 4 * EPSILON * self.rows**0.5 * np.abs(self.means) / self.scales
        small = folds.pool_small and min(map(len, folds.tests)) < SMALL_FOLD
        self.pooled = bool(small or spreads.min() <= grain[-1] ** 2)
        if self.pooled:
            held_out = y[np.concatenate(folds.tests)] / self.scales[-1]
            weights = np.full(count, 1 / (held_out.var() * len(held_out) or 1.0))
        else:
            weights = 1 / (count * spreads)
        spans = [range(*edges) for edges in pairwise(accumulate(widths, initial=0))]
        capacity = min(self.training_rows) - 1
        self.cv = Factors(train, test, weights, spans, grain, capacity, precedence)
        # One fold that trains and tests on every row, so that its loss is RSS / TSS. It leaves the
        # error a degree of freedom, and of dependent columns the leftmost work, as in R.
        factor, capacity = whole[None, 1:, 1:] / self.scales, min(capacity, self.rows - 2)
        self.whole = Factors(factor, factor, np.ones(1), spans, grain, capacity, range(len(spans)))

    def in_own_units(self, scaled: Floats, fold: int | None = None) -> tuple[float, Floats]:
        """The intercept and slopes, from the scaled columns' coefficients in a fold or in all."""
        means = self.means if fold is None else self._training_means[fold]
        slopes = scaled * self.scales[-1] / self.scales[:-1]
        return float(means[-1] - slopes @ means[:-1]), slopes

    def held_out_loss(self, fold: int, intercept: float, slopes: Floats) -> float:
        miss = np.append(slopes, -1.0)
        errors = self._tests[fold] @ np.append(intercept + miss @ self._shift, miss)
        return float(self.cv.weights[fold] * np.square(errors / self.scales[-1]).sum())


def reduce(
    X: Floats, y: Floats, widths: Sequence[int], folds: Folds, precedence: Sequence[int] = ()
) -> Job[Reduction]:
    """Factor the rows of each fold, a block at a time, without copying the table."""
    groups = list(folds.tests)
    if folds.trains is not None:
        groups += [*folds.trains, np.arange(len(y))]
    size = X.shape[1] + 2  # the intercept, the features, the target
    # Any value from the midst of a column removes its offset; the intercept does the rest.
    some = groups[0][:: max(1, len(groups[0]) // 9)]
    probe = np.concatenate([X[some], y[some, None]], axis=1)
    probe.sort(axis=0)
    shift = probe[len(probe) // 2]

    reading = 0.95 * len(y) / (len(y) + 4 * size * len(folds.tests))  # its share of the work
    parts = yield from portion(_factor_groups(X, y, groups, shift), 0, reading)
    tests = parts[: len(folds.tests)]
    if folds.trains is None:
        trains = yield from portion(_leave_each_out(tests), reading, 0.95)
        whole = yield from portion(_merge(np.stack([trains[0], tests[0]])[None]), 0.95, 1)
    else:
        trains, whole = parts[len(tests) : -1], parts[-1:]
    factored = Parts(tests, trains, whole[0], shift)
    return Reduction(factored, y, widths, folds, precedence or range(len(widths)))


def _factor_groups(X: Floats, y: Floats, groups: list[Ints], shift: Floats) -> Job[Floats]:
    size = len(shift) + 1
    step = max(BLOCK_CELLS // size, 8 * size)
    parts = np.zeros((len(groups), size, size))
    done, total = 0, sum(map(len, groups))
    longest = max(map(len, groups))
    together = max(1, step // longest)  # small groups share one call, whose cost is mostly fixed
    for first in range(0, len(groups), together):
        batch, part = groups[first : first + together], parts[first : first + together]
        for start in range(0, max(map(len, batch)), step):
            pieces = [rows[start : start + step] for rows in batch]
            block = _gather(X, y, pieces, shift)
            before, done = done, done + sum(map(len, pieces))
            factoring = triangles(np.concatenate([part, block], axis=1) if start else block)
            factor = yield from portion(factoring, before / total, done / total)
            part[:, : factor.shape[1]] = factor
            yield done / total
    return parts


def _gather(X: Floats, y: Floats, pieces: list[Ints], shift: Floats) -> Floats:
    """(piece, row, column). Rows of zeros, which change no factor, fill up the shorter pieces."""
    longest = max(map(len, pieces))
    rows = np.zeros((len(pieces), longest), dtype=np.intp)
    for padded, piece in zip(rows, pieces, strict=True):
        padded[: len(piece)] = piece
    blocks = np.empty((len(pieces), longest, len(shift) + 1))
    blocks[..., 0], blocks[..., 1:-1], blocks[..., -1] = 1, X[rows], y[rows]
    blocks[..., 1:] -= shift
    for block, piece in zip(blocks, pieces, strict=True):
        if len(piece) < longest:
            block[len(piece) :] = 0
    return blocks


def _leave_each_out(parts: Floats, outside: Floats | None = None) -> Job[Floats]:
    """For each factor, the factor of all the others, and of the one `outside`."""
    count, rest = len(parts), parts[:0] if outside is None else outside
    if count > 6:  # halving keeps the work for many folds near linear
        halves, found = (parts[: count // 2], parts[count // 2 :]), []
        for done, (half, other) in enumerate((halves, halves[::-1])):
            merged = yield from portion(
                _merge(np.concatenate([other, rest])[None]), *[done / 2] * 2
            )
            leaving = _leave_each_out(half, merged)
            found.append((yield from portion(leaving, done / 2, (done + 1) / 2)))
        return np.concatenate(found)
    parts = np.concatenate([parts, rest])
    others = [[other for other in range(len(parts)) if other != fold] for fold in range(count)]
    return (yield from _merge(parts.take(others, axis=0)))


def _merge(factors: Floats) -> Job[Floats]:
    """From (group, factor, column, column), one factor for each group."""
    groups, count, size, _ = factors.shape
    # With the triangles' rows interleaved, each column ends in zeros, which cost nothing.
    return triangles(factors.swapaxes(1, 2).reshape(groups, -1, size), stairs=count)
