"""The honest table, against scikit-learn on the same folds."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import featrace
from featrace.analysis.measures import auc
from featrace.jobs import finish
from tests.analysis.examples import example

FOLDS = KFold(5, shuffle=True, random_state=0)


def words(text):
    return " ".join(text.split())


def test_the_full_model_and_the_lasso_score_as_in_scikit_learn():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    found = featrace.race(X, y).to_dict()["comparison"]
    scores = cross_val_score(LinearRegression(), X, y, cv=FOLDS)
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=FOLDS)
    assert found["full"] == pytest.approx(
        {
            "score": scores.mean(),
            "standard_error": scores.std(ddof=1) / 5**0.5,
            "error": np.mean(errors**2) ** 0.5,
        }
    )
    scores = []
    for train, test in FOLDS.split(X):
        penalised = Lasso(
            featrace.lasso(X[train], y[train])["alpha"] + 1e-9, tol=1e-9, max_iter=10**5
        )
        fit = make_pipeline(StandardScaler(), penalised).fit(X[train], y[train])
        scores.append(r2_score(y[test], fit.predict(X[test])))
    assert found["lasso"]["score"] == pytest.approx(np.mean(scores), abs=1e-6)


def test_selection_is_scored_by_racing_again_in_each_fold():
    X, y = example("hitters", "Salary")
    X = X.select_dtypes("number")
    scores = [
        r2_score(y[test], featrace.race(X.iloc[train], y[train]).predict(X.iloc[test]))
        for train, test in FOLDS.split(X)
    ]
    found = featrace.race(X, y).to_dict()
    assert found["comparison"]["winner"]["score"] == found["nested_cv_r2"]
    assert found["nested_cv_r2"] == pytest.approx(np.mean(scores))
    error = found["comparison"]["winner"]["standard_error"]
    assert error == pytest.approx(np.std(scores, ddof=1) / 5**0.5)


def test_auc_and_accuracy_stand_beside_guessing_the_commoner_class():
    random = np.random.default_rng(0)
    X = random.standard_normal((150, 4))
    y = X[:, 0] + random.logistic(size=150) > 1
    found = featrace.race(X, y).to_dict()["comparison"]
    model, folds = (
        LogisticRegression(C=np.inf, tol=1e-10),
        StratifiedKFold(5, shuffle=True, random_state=0),
    )
    for key, scoring in (
        ("auc", "roc_auc"),
        ("accuracy", "accuracy"),
        ("score", "d2_log_loss_score"),
    ):
        expected = cross_val_score(model, X, y, cv=folds, scoring=scoring).mean()
        assert found["full"][key] == pytest.approx(expected, abs=1e-6)
    assert (found["baseline"]["auc"], found["baseline"]["accuracy"]) == (0.5, 1 - y.mean())


def test_a_tie_counts_half_in_auc():
    assert finish(auc(np.array([0, 0, 1, 1]), np.array([0.1, 0.5, 0.5, 0.9]))) == 3.5 / 4


def test_on_hitters_the_full_model_is_ahead_but_within_the_error():
    text = words(featrace.race(*example("hitters", "Salary")).summary(0))
    assert "Selection scores 0.349, and every feature together 0.363: too close to call" in text


@pytest.mark.parametrize(
    ("slopes", "threshold", "verdict"),
    [
        ([2] + [0] * 29, 0.02, "Selection predicts better than every feature"),
        ([1] * 10, 0.3, "Selection predicts worse than every feature"),
        ([0] * 30, 0.02, "not clearly better than"),
    ],
)
def test_a_clear_gap_is_called(slopes, threshold, verdict):
    random = np.random.default_rng(0)
    X = random.standard_normal((55, len(slopes)))
    chosen = featrace.select(X, X @ slopes + random.standard_normal(55), threshold=threshold)
    assert verdict in words(chosen.summary(0))


def test_a_wide_table_has_no_full_model():
    X = np.random.default_rng(0).standard_normal((20, 25))
    result = featrace.race(X, X[:, 0] + 0.3 * X[::-1, 1])
    assert "full" not in result.to_dict()["comparison"]
    assert "too few rows to fit every feature" in words(result.summary(0))
