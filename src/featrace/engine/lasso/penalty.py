"""The lasso on standardised columns, with its penalty chosen by the table's folds.

The objective is RSS / (2n) + alpha × L1. Within this file, alpha is in units of the target's scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.family import Coefficients, standard_error
from featrace.engine.lasso.path import Path, lasso_path
from featrace.engine.linear.factors import Reduction
from featrace.jobs import Job, portion

LEVEL = 1e-14  # losses that differ by less than this share are equal


class Event(NamedTuple):
    action: Literal["add", "remove"]
    column: int
    alpha: float


class Choice(NamedTuple):
    """The lasso at one alpha."""

    alpha: float
    features: frozenset[int]  # with the kept ones
    fitted: Coefficients  # in the table's own units
    fold_losses: Floats  # (fold,): each fold's share, as in a Score

    @property
    def cv_r2(self) -> float:
        return 1 - float(self.fold_losses.sum())


@dataclass(frozen=True, eq=False)
class Lasso:
    alphas: Floats  # (knot,), falling to 0, in the target's units
    coefficients: Floats  # (knot, column), on standardised columns
    events: tuple[Event, ...]
    entry_order: tuple[int, ...]  # features, without the kept ones and those that never enter
    best: Choice  # from 0 to the first knot; it may lie between knots
    one_se: Choice  # the highest alpha that scores within a standard error of the best
    curve: Floats  # (knot,): CV R²
    curve_errors: Floats  # (knot,): its standard error across the folds


class _HeldOut(NamedTuple):
    """One fold's share of the loss. Between its knots, that is a parabola in alpha."""

    alphas: Floats  # (knot,), rising
    squares: Floats  # (knot,): the loss at each
    bends: Floats  # (knot,): the squared change in the residual from each knot to the next

    def loss(self, alphas: Floats) -> Floats:
        knots = np.arange(len(self.alphas))
        places = np.interp(alphas, self.alphas, knots)
        before = places.astype(np.intp)
        along = places - before
        chord = np.interp(places, knots, self.squares)
        loss: Floats = chord - along * (1 - along) * self.bends[before]
        return loss


def lasso(reduction: Reduction, keep: frozenset[int] = frozenset()) -> Job[Lasso]:
    """The exact path on all rows, and its best point. The features in `keep` are not penalised."""
    cv = reduction.cv
    kept = [column for feature in sorted(keep) for column in cv.spans[feature]]
    share = 0.9 / (len(cv.train) + 1)
    path = yield from portion(lasso_path(reduction.whole.train[0], cv.grain, kept), 0, share)
    folds = []
    for fold, rows in enumerate(reduction.training_rows):
        job = lasso_path(cv.train[fold], cv.grain, kept)
        fitted = yield from portion(job, (fold + 1) * share, (fold + 2) * share)
        folds.append(_held_out(fitted, rows, cv.test[fold] * cv.weights[fold] ** 0.5))
    alphas = path.penalties / reduction.rows**0.5
    alpha = yield from portion(_best_alpha(folds, alphas[0]), (len(folds) + 1) * share, 1)
    unit, owners = float(reduction.scales[-1]), cv.owners

    def choice(alpha: float) -> Choice:
        rising = path.coefficients[::-1].T
        scaled = np.array([np.interp(alpha, alphas[::-1], column) for column in rising])
        features = keep | {owners[column] for column in np.flatnonzero(scaled)}
        fitted = Coefficients(*reduction.in_own_units(scaled))
        return Choice(alpha * unit, features, fitted, _losses(folds, np.array([alpha]))[:, 0])

    best = choice(alpha)
    allowed = float(best.fold_losses.sum() + standard_error(best.fold_losses))
    events, losses = _events(path, alphas * unit), _losses(folds, alphas)
    return Lasso(
        alphas * unit,
        path.coefficients * (unit / reduction.rows**0.5),
        events,
        entry_order=tuple(dict.fromkeys(owners[event.column] for event in events)),
        best=best,
        one_se=choice(_highest_alpha_within(allowed, folds, alpha, alphas[0])),
        curve=1 - losses.sum(axis=0),
        curve_errors=standard_error(losses),
    )


def _losses(folds: Sequence[_HeldOut], alphas: Floats) -> Floats:
    """(fold, alpha)."""
    return np.array([fold.loss(alphas) for fold in folds])


def _highest_alpha_within(
    allowed: float, folds: Sequence[_HeldOut], best: float, highest: float
) -> float:
    """From the last knot of any fold whose loss is allowed, close in on where it ceases to be."""
    knots = np.concatenate([[best, highest], *(fold.alphas for fold in folds)])
    alphas = np.sort(knots[(best <= knots) & (knots <= highest)])
    for _ in range(6):
        last = np.flatnonzero(_losses(folds, alphas).sum(axis=0) <= allowed).max(initial=0)
        alphas = np.linspace(alphas[last], alphas[min(last + 1, len(alphas) - 1)], 128)
    return float(alphas[0])


def _held_out(path: Path, rows: float, test: Floats) -> _HeldOut:
    residuals = test[:, -1] - path.coefficients[::-1] @ test[:, :-1].T  # (knot, row)
    changes = np.diff(residuals, axis=0, append=residuals[-1:])
    alphas = path.penalties[::-1] / rows**0.5
    return _HeldOut(alphas, np.vecdot(residuals, residuals), np.vecdot(changes, changes))


def _best_alpha(folds: Sequence[_HeldOut], highest: float) -> Job[float]:
    """The alpha of least loss; of equals, the highest. Between any folds' knots is a parabola."""
    knots = np.concatenate([[highest], *(fold.alphas for fold in folds)])
    knots = np.sort(knots[knots <= highest])[::-1]
    middles = (knots[:-1] + knots[1:]) / 2
    at_knots, at_middles = np.zeros(len(knots)), np.zeros(len(middles))
    for done, fold in enumerate(folds):
        at_knots += fold.loss(knots)
        at_middles += fold.loss(middles)
        yield done / len(folds)

    # Each parabola is middle + slope × t + bend × t², with t from -1 to 1.
    slopes = np.diff(at_knots) / 2
    bends = (at_knots[:-1] + at_knots[1:]) / 2 - at_middles
    dips = np.flatnonzero(np.abs(slopes) < 2 * bends)
    lowest = -slopes[dips] / (2 * bends[dips])
    alphas = np.append(knots, middles[dips] + lowest * np.diff(knots)[dips] / 2)
    losses = np.append(at_knots, at_middles[dips] + lowest * slopes[dips] / 2)
    return float(alphas[losses <= losses.min() + LEVEL * abs(losses.min())].max())


def _events(path: Path, alphas: Floats) -> tuple[Event, ...]:
    knots, columns = np.nonzero(np.diff(path.inside, axis=0, prepend=False))
    return tuple(
        Event("add" if path.inside[knot, column] else "remove", column, float(alphas[knot]))
        for knot, column in zip(knots.tolist(), columns.tolist(), strict=True)
    )
