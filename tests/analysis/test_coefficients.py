"""Coefficients, standard errors and predictions, against statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import featrace
from tests.analysis.examples import design, example


@pytest.mark.parametrize(
    ("name", "target", "model"),
    [
        ("hitters", "Salary", sm.OLS),
        ("penguins", "body_mass_g", sm.OLS),
        ("penguins", "sex", sm.Logit),
    ],
)
def test_errors_and_predictions_are_statsmodels(name, target, model):
    X, y = example(name, target)
    chosen = featrace.select(X, y, rule="aic", method="backward")
    columns = sm.add_constant(design(X, chosen.coefficients))
    fit = model(y == chosen.event if chosen.event else y, columns).fit(disp=0)
    assert chosen.coefficients == pytest.approx(fit.params.drop("const").to_dict(), rel=1e-6)
    assert chosen.standard_errors == pytest.approx(fit.bse.drop("const").to_dict(), rel=1e-6)
    assert chosen.to_dict()["intercept_standard_error"] == pytest.approx(fit.bse["const"], rel=1e-6)
    new_rows = X.iloc[::-7][chosen.features[::-1]]
    expected = fit.predict(columns.iloc[::-7]).to_numpy()
    assert chosen.predict(new_rows) == pytest.approx(expected, rel=1e-6, abs=1e-8)
    if chosen.event:
        ratios = np.exp(fit.params.drop("const")).to_dict()
        assert chosen.to_dict()["odds_ratios"] == pytest.approx(ratios, rel=1e-5)


def test_predict_explains_an_unseen_level_and_a_missing_column():
    X, y = example("penguins", "body_mass_g")
    chosen = featrace.select(X, y)
    with pytest.raises(featrace.InputError, match="Emperor"):
        chosen.predict(X.assign(species="Emperor"))
    with pytest.raises(featrace.InputError, match="species"):
        chosen.predict(X.drop(columns="species"))


def test_a_gap_in_a_new_row_is_predicted_as_the_raced_gaps_were():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.normal(40, 10, 200), "other": random.normal(size=200)})
    y = X["age"] + random.normal(size=200)
    X.loc[:39, "age"] = np.nan
    chosen = featrace.select(X, y)
    assert chosen.predict({"age": [np.nan]}) == pytest.approx([y[:40].mean()])
    assert chosen.to_dict()["filled"] == pytest.approx({"age": X["age"].mean()})
    assert "Gaps in “age” are filled" in " ".join(str(chosen).split())


def test_a_forced_copy_has_no_standard_error():
    sample = featrace.simulate("few")
    X = np.column_stack([sample.X, 2 * sample.X[:, 0]])
    chosen = featrace.select(X, sample.y, keep=["x0", "x8"])
    assert (chosen.coefficients["x8"], chosen.standard_errors["x8"]) == (0, None)
    assert "Forced into every model: “x0” and “x8”." in chosen.notes


def test_a_feature_that_separates_the_classes_is_named_and_has_no_odds_ratio():
    X, y = example("penguins", "sex")
    leak = (y == "male") * 10 + np.random.default_rng(0).random(len(y))
    result = featrace.race(X.assign(leak=leak), y)
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert found["methods"][result.winner]["odds_ratios"] == {"leak": None}
    assert any(note.startswith("“leak” separates the two classes") for note in result.notes)
    assert "leak +∞" in " ".join(str(result).split())


def test_features_that_separate_the_classes_only_together_get_a_note():
    X = np.random.default_rng(0).standard_normal((60, 3))
    chosen = featrace.select(X, X[:, 0] + X[:, 1] > 0, rule="bic")
    assert chosen.standard_errors == {"x0": None, "x1": None}
    assert chosen.notes[-1].startswith("Together, the chosen features separate the two classes")


def test_a_level_without_events_has_no_odds_ratio_while_the_rest_do():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"dose": random.normal(0, 100, 120), "ward": ["a"] * 100 + ["b"] * 20})
    y = (X["dose"] / 200 + random.logistic(size=120) > 0) & (X["ward"] == "a")
    chosen = featrace.select(X, y, keep=["dose", "ward"])
    ratios = chosen.to_dict()["odds_ratios"]
    assert ratios["ward=b"] is None
    assert f" {ratios['dose']:.4f}" in str(chosen)
    assert "“ward=b” has no finite estimate" in chosen.notes[-1]
