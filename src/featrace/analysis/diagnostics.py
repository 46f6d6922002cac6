"""The points behind the plots of a model: predictions, residuals, and one feature's part."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.jobs import Job

if TYPE_CHECKING:
    from featrace.engine.linear.leftovers import Leftovers

MOST_POINTS = 400
MOST_PREDICTIONS = 200  # they are drawn again at every step


class Predictions(NamedTuple):
    actual: Floats
    predicted: Floats  # for a yes-or-no target, the probability of the event


class Residuals(NamedTuple):
    fitted: Floats
    residuals: Floats


def shown_rows(race: NamedRace, most: int = MOST_POINTS) -> slice:
    """Every row, or evenly spaced ones if there are too many to draw."""
    return slice(None, None, -(-len(race.dataset.y) // most))


def held_out_predictions(race: NamedRace, features: frozenset[int]) -> Job[Predictions]:
    """Each row as predicted by the fit that held it out. The rows are the same for every model."""
    dataset, rows = race.dataset, shown_rows(race, MOST_PREDICTIONS)
    fold_of = np.full(len(dataset.y), -1)  # a caller's splits may never test a row
    for fold, test in enumerate(race.folds.tests):
        fold_of[test] = fold
    X, y, fold_of = dataset.X[rows], dataset.y[rows], fold_of[rows]
    predicted = np.empty(len(y))
    for fold, fit in enumerate((yield from race.family.fold_coefficients(features))):
        predicted[fold_of == fold] = race.family.predict(fit, X[fold_of == fold])
    return Predictions(y[fold_of >= 0], predicted[fold_of >= 0])


def residuals(race: NamedRace, features: frozenset[int]) -> Residuals:
    """Of the fit to every row, at the rows that are shown."""
    rows = shown_rows(race)
    fitted = race.family.predict(race.coefficients(features), race.dataset.X[rows])
    return Residuals(fitted, race.dataset.y[rows] - fitted)


def leftovers(race: NamedRace, feature: int, others: frozenset[int]) -> Leftovers:
    """The points of an added-variable plot, for a numeric feature. Its gaps count as filled."""
    X, y = race.dataset.X[shown_rows(race)], race.dataset.y[shown_rows(race)]
    return race.family.leftovers(race.family.spans[feature].start, others, X, y)


def companion(race: NamedRace, feature: int) -> tuple[int, float] | None:
    """The numeric feature that is most correlated with this one, and that correlation."""
    dataset, spans = race.dataset, race.family.spans
    correlations = race.family.correlations(spans[feature].start)
    candidates = [
        (other, float(correlations[spans[other].start]))
        for other, name in enumerate(dataset.names)
        if other != feature and name not in dataset.levels
    ]
    return max(candidates, key=lambda candidate: abs(candidate[1]), default=None)
