"""The points behind the plots of a model: predictions, residuals, and one feature's part."""

from typing import NamedTuple

import numpy as np

from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.engine.linear.factors import Reduction
from featrace.engine.linear.family import Linear
from featrace.jobs import finish

MOST_POINTS = 400
MOST_PREDICTIONS = 200  # they are drawn again at every step


class Predictions(NamedTuple):
    actual: Floats
    predicted: Floats  # for a yes-or-no target, the probability of the event


class Residuals(NamedTuple):
    fitted: Floats
    residuals: Floats


class Leftovers(NamedTuple):
    """What some other features cannot predict, of a feature and of the target."""

    feature: Floats
    target: Floats
    explained: float  # the share of the feature's variance that the others do predict


def _reduction(race: NamedRace) -> Reduction:
    assert isinstance(race.family, Linear)
    return race.family.reduction


def shown_rows(race: NamedRace, most: int = MOST_POINTS) -> slice:
    """Every row, or evenly spaced ones if there are too many to draw."""
    return slice(None, None, -(-len(race.dataset.y) // most))


def held_out_predictions(race: NamedRace, features: frozenset[int]) -> Predictions:
    """Each row as predicted by the fit that held it out. The rows are the same for every model."""
    dataset, rows = race.dataset, shown_rows(race, MOST_PREDICTIONS)
    fold_of = np.full(len(dataset.y), -1)  # a caller's splits may never test a row
    for fold, test in enumerate(race.folds.tests):
        fold_of[test] = fold
    X, y, fold_of = dataset.X[rows], dataset.y[rows], fold_of[rows]
    predicted = np.empty(len(y))
    for fold, fit in enumerate(finish(race.family.fold_coefficients(features))):
        predicted[fold_of == fold] = race.family.predict(fit, X[fold_of == fold])
    return Predictions(y[fold_of >= 0], predicted[fold_of >= 0])


def residuals(race: NamedRace, features: frozenset[int]) -> Residuals:
    """Of the fit to every row, at the rows that are shown."""
    rows = shown_rows(race)
    fitted = race.family.predict(race.coefficients(features), race.dataset.X[rows])
    return Residuals(fitted, race.dataset.y[rows] - fitted)


def leftovers(race: NamedRace, feature: int, others: frozenset[int]) -> Leftovers:
    """The points of an added-variable plot, for a numeric feature. Its gaps count as filled."""
    table, spans = _reduction(race), race.family.spans
    factor, (column, *gaps) = table.whole.train[0], spans[feature]
    given = [*gaps, *(c for other in sorted(others) for c in spans[other])]
    slopes = np.linalg.lstsq(factor[:, given], factor[:, column], rcond=1e-11)[0]
    scaled = (race.dataset.X[shown_rows(race)] - table.means[:-1]) / table.scales[:-1]
    left = (scaled[:, column] - scaled[:, given] @ slopes) * table.scales[column]
    explained = float(np.square(factor[:, given] @ slopes).sum())
    return Leftovers(left, residuals(race, others).residuals, explained)


def companion(race: NamedRace, feature: int) -> tuple[int, float] | None:
    """The numeric feature that is most correlated with this one, and that correlation."""
    dataset, spans, factor = race.dataset, race.family.spans, _reduction(race).whole.train[0]
    correlations = factor[:, spans[feature].start] @ factor
    candidates = [
        (other, float(correlations[spans[other].start]))
        for other, name in enumerate(dataset.names)
        if other != feature and name not in dataset.levels
    ]
    return max(candidates, key=lambda candidate: abs(candidate[1]), default=None)
