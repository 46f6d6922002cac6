"""The lasso on generated tables, against scikit-learn and the conditions that define it."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, lars_path
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from featrace.engine.folds import from_splits
from featrace.engine.lasso.penalty import lasso
from featrace.engine.linear.factors import reduce
from featrace.jobs import finish
from tests.engine.test_lasso import assert_optimal, lasso_of
from tests.engine.test_subsets import sample
from tests.engine.test_subsets_properties import KINDS, SEEDS, mixed_table, quick


def pipeline(alpha):
    return make_pipeline(StandardScaler(), Lasso(alpha, tol=1e-13, max_iter=100_000))


def uneven_splits(rows):
    every = np.arange(rows)
    return [(np.delete(every, test), test) for test in np.split(every, [12, 50])]


@quick
@given(SEEDS, st.integers(30, 90), st.integers(1, 12))
def test_the_path_is_that_of_lars_path(seed, rows, columns):
    X, y = sample(seed, rows, columns)
    found = lasso_of(X, y)
    Z = StandardScaler().fit_transform(X)
    alphas, _, coefficients = lars_path(Z, y - y.mean(), method="lasso")
    np.testing.assert_allclose(found.alphas, alphas, atol=1e-9)
    np.testing.assert_allclose(found.coefficients, coefficients.T, atol=1e-8)


@pytest.mark.parametrize(
    "splits",
    [
        list(KFold(5).split(range(83))),
        list(ShuffleSplit(3, test_size=20, random_state=0).split(range(83))),
        uneven_splits(83),
    ],
    ids=["k-fold", "shuffle split", "uneven folds"],
)
def test_the_penalty_is_the_best_for_a_pipeline_on_the_same_folds(splits):
    X, y = sample(1, 83, 6)
    found = finish(lasso(finish(reduce(X, y, [1] * 6, from_splits(splits, 83)))))

    def score(alpha):
        return cross_val_score(pipeline(alpha), X, y, cv=splits).mean()

    np.testing.assert_allclose(found.curve[:-1], list(map(score, found.alphas[:-1])), atol=1e-8)
    assert found.best.cv_r2 == pytest.approx(score(found.best.alpha), abs=1e-8)
    rivals = found.best.alpha * np.array([0.1, 0.5, 0.9, 0.99, 1.01, 1.1, 2])
    assert found.best.cv_r2 > max(map(score, rivals))
    in_folds = cross_val_score(pipeline(found.best.alpha), X, y, cv=splits)
    bar = in_folds.mean() - in_folds.std(ddof=1) / len(in_folds) ** 0.5
    assert found.one_se.cv_r2 == pytest.approx(score(found.one_se.alpha), abs=1e-8)
    assert found.one_se.cv_r2 == pytest.approx(bar, abs=1e-7)
    assert (found.curve[found.alphas > found.one_se.alpha] < bar).all()
    coefficients = pipeline(found.best.alpha).fit(X, y)[-1].coef_
    np.testing.assert_allclose(found.best.fitted.slopes * X.std(axis=0), coefficients, atol=1e-8)
    assert found.best.features == set(np.flatnonzero(coefficients))


def test_small_folds_pool_their_predictions():
    X, y = sample(2, 23, 4)
    found = lasso_of(X, y, folds=23)
    predictions = cross_val_predict(pipeline(found.best.alpha), X, y, cv=23)
    assert found.best.cv_r2 == pytest.approx(
        1 - np.square(y - predictions).mean() / y.var(), abs=1e-8
    )


@quick
@given(SEEDS, st.integers(6, 70), st.lists(st.sampled_from(KINDS), max_size=12), st.booleans())
def test_awkward_tables_have_an_optimal_path(seed, rows, kinds, keeps_first):
    X, y, widths = mixed_table(seed, rows, kinds)
    kept = [0] if keeps_first else []
    assert_optimal(lasso_of(X, y, widths, frozenset(kept)), X, y, kept)


@quick
@given(SEEDS, st.integers(5, 12), st.integers(2, 14))
def test_small_tables_of_zeros_and_ones_have_an_optimal_path_through_their_ties(seed, rows, width):
    cells = np.random.RandomState(seed).randint(2, size=(rows, width + 1)).astype(float)
    X, y = cells[:, 1:], cells[:, 0]
    assume(y.std() > 0)
    assert_optimal(lasso_of(X, y), X, y)
