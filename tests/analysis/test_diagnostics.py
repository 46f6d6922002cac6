"""The points of the plots, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict

import featrace
from featrace.analysis import diagnostics
from featrace.jobs import finish

SAMPLE = featrace.simulate("stand-in", seed=3, rows=150)
X, y = SAMPLE.X, SAMPLE.y


def left_of(values, columns):
    return values - LinearRegression().fit(X[:, columns], values).predict(X[:, columns])


def test_each_row_is_predicted_by_the_fit_that_held_it_out():
    race = featrace.race(X, y)._race
    actual, predicted = finish(diagnostics.held_out_predictions(race, frozenset({0, 2})))
    folds = KFold(5, shuffle=True, random_state=0)
    assert actual.tolist() == y.tolist()
    assert predicted == pytest.approx(
        cross_val_predict(LinearRegression(), X[:, [0, 2]], y, cv=folds)
    )


def test_a_long_table_gives_few_predictions():
    race = featrace.race(featrace.simulate("few", rows=4999))._race
    assert len(finish(diagnostics.held_out_predictions(race, frozenset())).actual) == 200


def test_leftovers_are_the_residuals_on_the_other_features():
    left = diagnostics.leftovers(featrace.race(SAMPLE)._race, 0, frozenset({1, 2}))
    assert left.feature == pytest.approx(left_of(X[:, 0], [1, 2]))
    assert left.target == pytest.approx(left_of(y, [1, 2]))
    assert left.explained == pytest.approx(1 - np.var(left.feature) / np.var(X[:, 0]))
