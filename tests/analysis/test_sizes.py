"""Paths by size, against leaps."""

from math import log

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import featrace
from tests import reference
from tests.analysis.examples import example


@pytest.mark.parametrize("case", reference.cases(), ids=lambda case: case["name"])
def test_every_path_is_leaps(case):
    X, y, columns, *_ = reference.design(case)
    found = featrace.subsets(X, y, names=columns, rule="bic").by_size
    # leaps' BIC is that of RSS / TSS, and R's extractAIC that of RSS / n.
    constant = len(y) * log(case["full_model"]["tss"] / len(y))
    for ours, theirs in ("best", "exhaustive"), ("forward", "forward"), ("backward", "backward"):
        for model, expected in zip(found[ours], case["subsets"][theirs]["sizes"], strict=True):
            assert model["features"] == expected["columns"]
            figures = model["training_r2"], model["adjr2"], model["cp"], model["bic"] - constant
            assert figures == pytest.approx([expected[k] for k in ("r2", "adjr2", "cp", "bic")])
    assert found["choices"].items() >= case["subsets"]["exhaustive"]["best_size"].items()


def test_on_hitters_the_three_searches_part_at_seven_features():
    found = featrace.subsets(*example("hitters", "Salary"), rule="bic").by_size
    figures = [found[path][6]["cp"] for path in ("best", "forward", "backward")]
    assert figures == pytest.approx([13.1284739398798, 13.6071257317491, 13.3989787998924])  # leaps
    assert [found["choices"][rule] for rule in ("cp", "bic", "adjr2")] == [10, 6, 11]


def test_the_one_standard_error_choice_is_the_smallest_within_one_of_the_best():
    X, y = example("hitters", "Salary")
    X = X.select_dtypes("number")
    found, folds = (
        featrace.subsets(X, y, rule="aic").by_size,
        KFold(5, shuffle=True, random_state=0),
    )
    scores = np.array(
        [cross_val_score(LinearRegression(), X[m["features"]], y, cv=folds) for m in found["best"]]
    )
    means, errors = scores.mean(axis=1), scores.std(axis=1, ddof=1) / 5**0.5
    assert [model["standard_error"] for model in found["best"]] == pytest.approx(errors)
    assert found["choices"]["cv"] == 1 + means.argmax()
    assert found["choices"]["one_se"] == 1 + np.argmax(
        means >= means.max() - errors[means.argmax()]
    )
    assert found["choices"]["one_se"] < found["choices"]["cv"]


def test_with_too_few_rows_there_is_no_backward_path_and_no_cp():
    X = np.random.default_rng(0).standard_normal((9, 10))
    found = featrace.subsets(X, X[:, 0] + 0.3 * X[::-1, 1])
    assert found.by_size["backward"] is None
    assert "cp" not in found.by_size["choices"]
    assert "Cp" not in found.summary()
