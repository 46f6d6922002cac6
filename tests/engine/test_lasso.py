"""The lasso against the conditions that define it. Needs only numpy, so it runs in browsers too."""

from itertools import pairwise, product

import numpy as np
import pytest

from featrace.engine.folds import blocks
from featrace.engine.lasso.penalty import lasso
from featrace.engine.linear.factors import reduce
from featrace.jobs import finish
from tests.engine.test_subsets import awkward, exact_residuals, normal, sample


def lasso_of(X, y, widths=None, keep=frozenset(), folds=5):
    reduction = finish(reduce(X, y, widths or [1] * X.shape[1], blocks(len(y), folds)))
    return finish(lasso(reduction, keep))


def two_near_copies(seed):
    """One column is a hundred-millionth from another, and one a billionth from a difference."""
    cells = normal(seed, 40, 11)
    X = cells[:, :8].copy()
    X[:, 5], X[:, 6] = X[:, 0] + 1e-8 * cells[:, 8], X[:, 1] - X[:, 2] + 1e-9 * cells[:, 9]
    return X, X[:, :4].sum(axis=1) + cells[:, 10]


def assert_optimal(found, X, y, kept=()):
    """At and between knots, a column's pull is alpha if it is in, and no more if it is out."""
    varies = np.ptp(X, axis=0) > 0
    Z = (X - X.mean(axis=0)) * varies / np.where(varies, X.std(axis=0), 1)
    knots = np.column_stack([found.alphas, found.coefficients])
    for alpha, *coefficients in [*knots, *(knots[1:] + knots[:-1]) / 2]:
        pulls = Z.T @ (y - y.mean() - Z @ coefficients) / len(y)
        limits = np.array([0 if column in kept else alpha for column in range(len(pulls))])
        signs = np.sign(coefficients)
        misses = np.where(signs, np.abs(pulls - signs * limits), np.abs(pulls) - limits)
        # The rounding bound of `Z @ coefficients`: near copies end with coefficients in billions.
        last_bits = len(coefficients) * np.finfo(float).eps * np.abs(coefficients).sum()
        assert misses.max() <= 1e-9 * y.std() + last_bits
    assert found.alphas[-1] == 0
    assert (np.diff(found.alphas) < 0).all()
    assert np.isfinite(found.curve).all()
    assert found.best.cv_r2 >= found.curve.max() - 1e-12 * (1 + abs(found.best.cv_r2))


def test_a_stand_in_enters_first_then_leaves_and_comes_back():
    cells = normal(1, 200, 4)
    X = np.column_stack([cells[:, :2], cells[:, :2].sum(axis=1) + cells[:, 2] / 2])
    y = X @ [1, 1, -0.1] + cells[:, 3] / 10
    found = lasso_of(X, y)
    assert_optimal(found, X, y)
    assert [event.action for event in found.events if event.column == 2] == ["add", "remove", "add"]
    assert found.entry_order[0] == 2
    assert [event.alpha for event in found.events] == found.alphas[:-1].tolist()


def test_tied_columns_of_a_balanced_design_enter_at_one_knot():
    X = np.array(list(product([-1.0, 1.0], repeat=4)) * 5)
    y = X @ [2, -2, 1, 0] + X[:, 0] * X[:, 1]
    found = lasso_of(X, y)
    assert found.alphas == pytest.approx([2, 1, 0])
    np.testing.assert_allclose(found.coefficients, [[0] * 4, [1, -1, 0, 0], [2, -2, 1, 0]])
    assert [event[:2] for event in found.events] == [("add", 0), ("add", 1), ("add", 2)]


def test_a_constant_and_a_later_copy_never_enter():
    X, y, widths = awkward(2)
    found = lasso_of(X, y, widths)
    assert_optimal(found, X, y)
    assert not found.coefficients[:, 2:4].any()
    assert not {2, 3} & set(found.entry_order)


def test_a_text_feature_is_in_when_any_of_its_columns_is():
    cells = normal(3, 100, 5)
    X, y = cells[:, :4], 3 * cells[:, 2] + cells[:, 4]
    found = lasso_of(X, y, [1, 3])
    assert found.entry_order == (1, 0)
    assert 1 in found.best.features
    assert (0 in found.best.features) == (found.best.fitted.slopes[0] != 0)


def test_kept_features_are_fitted_in_full_from_the_start():
    X, y = sample(4, 80, 6)
    found = lasso_of(X, y, [1, 2, 1, 1, 1], keep=frozenset({1}))
    assert_optimal(found, X, y, kept=[1, 2])
    assert np.flatnonzero(found.coefficients[0]).tolist() == [1, 2]
    assert 1 in found.best.features
    assert sorted(found.entry_order) == [0, 2, 3, 4]


def test_with_every_feature_kept_the_path_is_one_point():
    X, y = sample(5, 60, 3)
    found = lasso_of(X, y, keep=frozenset(range(3)))
    assert_optimal(found, X, y, kept=range(3))
    assert (found.alphas.tolist(), found.events, found.best.features) == ([0], (), {0, 1, 2})


def test_a_constant_target_has_no_path():
    found = lasso_of(normal(6, 40, 3), np.full(40, 2.5))
    assert (found.alphas.tolist(), found.events, found.best.features) == ([0], (), set())


def test_more_columns_than_rows_end_in_a_perfect_fit():
    X, y = sample(7, 15, 40)
    found = lasso_of(X, y)
    assert_optimal(found, X, y)
    assert np.count_nonzero(found.coefficients, axis=1).max() == 14


def test_a_perfect_fit_lets_no_rounding_error_in():
    X = normal(8, 60, 6)
    found = lasso_of(X, X[:, 1] - 2 * X[:, 4])
    assert found.best.features == {1, 4}
    assert found.best.cv_r2 == pytest.approx(1)


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9])
@pytest.mark.parametrize("seed", range(4))
def test_near_copies_keep_the_path_optimal(gap, seed):
    X, y = sample(seed, 60, 6, true=6)
    X[:, :2] = X[:, 2:4] + gap * X[:, :2]
    found = lasso_of(X, y)
    assert_optimal(found, X, y)
    left = y - y.mean() - (X - X.mean(axis=0)) / X.std(axis=0) @ found.coefficients[-1]
    least = exact_residuals(X, y, range(60))
    assert left.var() / y.var() == pytest.approx(least.var() / y.var(), abs=1e-7)


def test_units_change_nothing_but_the_scale_of_the_answer():
    X, y = sample(9, 70, 4)
    plain, scaled = lasso_of(X, y), lasso_of(X * [1e-150, 1, 1e150, 3] + [0, 1e4, 0, 0], y * 1e170)
    np.testing.assert_allclose(scaled.coefficients / 1e170, plain.coefficients, rtol=1e-8)
    assert scaled.best.alpha / 1e170 == pytest.approx(plain.best.alpha)
    assert scaled.best.cv_r2 == pytest.approx(plain.best.cv_r2)


def test_progress_rises():
    X, y = sample(10, 60, 8)
    shares = list(lasso(finish(reduce(X, y, [1] * 8, blocks(60, 5)))))
    assert all(0 <= earlier <= later <= 1 for earlier, later in pairwise(shares))
    assert shares[-1] > 0.8


@pytest.mark.parametrize("seed", range(6))
def test_the_path_ends_at_least_squares_beside_two_near_copies(seed):
    X, y = two_near_copies(seed)
    ending = lasso_of(X, y).coefficients[-1]
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    assert np.abs(Z.T @ (y - y.mean() - Z @ ending)).max() < 1e-5
