"""What the linear family gives besides a race, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import r2_score

from featrace.engine.family import Coefficients, standard_error
from featrace.engine.folds import Folds, blocks
from featrace.engine.linear.family import Linear
from featrace.jobs import finish

ROWS = 120
WIDTHS = [1, 1, 5, 1, 1, 1, 1]
# Features, and the columns that add rank: 8 is a sum of two others, and 9 is constant.
MODELS = [
    ({0, 2, 3}, [0, *range(2, 8)]),
    ({0, 1, 4, 5, 6}, [0, 1, 10]),
    ({1, 4}, [1, 8]),
    (set(), []),
]
each_model = pytest.mark.parametrize(("features", "working"), MODELS)


def table():
    random = np.random.RandomState(0)
    a, b, c, d = random.standard_normal((4, ROWS))
    dummies = np.eye(6)[np.arange(ROWS) * 7 % 6, 1:]
    X = np.column_stack([1e3 * a + 5e4, b, dummies, c / 1e4, 1e3 * a + 3 * b, 0 * a + 7, d])
    return X, 50 + 4 * a - b + 2 * dummies[:, 1] + random.standard_normal(ROWS)


@pytest.fixture(params=["plain", "resample", "part"])
def folds(request):
    """In a resample, rows repeat within a fold and others are missing."""
    random, tests = np.random.RandomState(1), blocks(ROWS, 4).tests
    if request.param == "resample":
        return Folds([random.choice(test, len(test)) for test in tests])
    return Folds(tests[1:] if request.param == "part" else tests)


def prepared(folds):
    return finish(Linear.prepare(*table(), WIDTHS, folds, range(len(WIDTHS))))


def ols(working, rows):
    X, y = table()
    return sm.OLS(y[rows], np.column_stack([np.ones(len(rows)), X[rows][:, working]])).fit(
        method="qr"
    )


def assert_equal(ours, working, theirs, elsewhere):
    assert [ours.intercept, *ours.slopes[working]] == pytest.approx(theirs, rel=1e-8)
    np.testing.assert_equal(np.delete(ours.slopes, working), elsewhere)


@each_model
def test_coefficients_and_standard_errors(features, working, folds):
    family, theirs = prepared(folds), ols(working, np.concatenate(folds.tests))
    assert_equal(finish(family.coefficients(frozenset(features))), working, theirs.params, 0)
    assert_equal(finish(family.standard_errors(frozenset(features))), working, theirs.bse, np.nan)


@each_model
def test_each_folds_coefficients_and_its_share_of_the_loss(features, working, folds):
    (X, y), family = table(), prepared(folds)
    fits = finish(family.fold_coefficients(frozenset(features)))
    shares = finish(family.model(features, held_out=True).score()).fold_losses
    scores = []
    for fold, (ours, test) in enumerate(zip(fits, folds.tests, strict=True)):
        assert_equal(ours, working, ols(working, folds.training_rows(fold)).params, 0)
        scores.append(r2_score(y[test], family.predict(ours, X[test])))
        assert shares[fold] == pytest.approx((1 - scores[-1]) / len(fits))
        assert family.held_out_loss(fold, ours) == pytest.approx(shares[fold])
    assert standard_error(shares) == pytest.approx(np.std(scores, ddof=1) / len(fits) ** 0.5)


def test_the_score_of_a_model_that_was_fitted_elsewhere(folds):
    (X, y), rows = table(), np.concatenate(folds.tests)
    foreign = Coefficients(-140.0, np.linspace(0.004, 0, X.shape[1]) ** np.arange(1, 12))
    expected = r2_score(y[rows], X[rows] @ foreign.slopes + foreign.intercept)
    assert prepared(folds).score_of(foreign) == pytest.approx(expected, rel=1e-10)


def test_leftovers_are_the_residuals_on_the_other_features(folds):
    (X, y), rows, family = table(), np.concatenate(folds.tests), prepared(folds)
    left = family.leftovers(8, frozenset({1, 2}), X[rows], y[rows])
    column = sm.OLS(X[rows, 8], sm.add_constant(X[rows, 1:7])).fit()
    assert left.feature == pytest.approx(column.resid)
    assert left.target == pytest.approx(ols(list(range(1, 7)), rows).resid)
    assert left.explained == pytest.approx(column.rsquared)
    assert family.correlations(0)[-1] == pytest.approx(np.corrcoef(X[rows, 0], y[rows])[0, 1])
