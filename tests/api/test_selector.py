import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import featrace
from featrace.selector import StepwiseSelector

SAMPLE = featrace.simulate("stand-in", seed=7)
X, y = SAMPLE.X, SAMPLE.y


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([StepwiseSelector()])
def test_the_selector_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_selector_works_in_a_grid_search_on_a_data_frame():
    frame = pd.DataFrame(X, columns=SAMPLE.names)
    grid = {"stepwiseselector__threshold": [0.005, 0.5]}
    search = GridSearchCV(make_pipeline(StepwiseSelector("backward"), LinearRegression()), grid)
    with pytest.warns(UserWarning):  # the high threshold keeps nothing, so those fits fail
        search.fit(frame, y)
    assert tuple(search.best_estimator_[0].get_feature_names_out()) == SAMPLE.truth


def test_text_and_gaps_are_selected_whole_and_passed_on():
    kind = np.array(["a", "b", "c", "d"])[np.arange(200) % 4]
    frame = pd.DataFrame({"id": range(200), "noise": X[:, 7], "kind": kind, "x": X[:, 0]})
    target = frame["x"] / X[:, 0].std() + 3 * (kind == "b") + y / y.std() / 10
    frame.loc[::5, "x"] = np.nan
    encoder = make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_exclude="number")), remainder=SimpleImputer()
    )
    selector = StepwiseSelector().set_output(transform="pandas")
    pipeline = make_pipeline(selector, encoder, LinearRegression()).fit(frame, target)
    assert selector.get_feature_names_out().tolist() == ["kind", "x"]
    assert selector.cv_r2_ == featrace.select(frame, target).cv_r2
    assert pipeline.score(frame, target) > 0.8


@pytest.mark.parametrize("columns", [["", "b", "c"], [" a ", "a", "c"], [3, 2, 1]])
def test_no_column_is_lost_to_its_name(columns):
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((90, 3)), columns=columns)
    target = frame.iloc[:, 0] + frame.iloc[:, 1] / 2
    assert StepwiseSelector().fit(frame, target).support_.tolist() == [True, True, False]


def test_indexes_that_disagree_are_refused():
    with pytest.raises(featrace.InputError, match="different order"):
        StepwiseSelector().fit(pd.DataFrame(X), pd.Series(y)[::-1])


def test_groups_are_routed_to_the_selector_and_its_splitter():
    groups = np.arange(200) // 8
    pipeline = make_pipeline(StepwiseSelector(cv=GroupKFold(3)), LinearRegression())
    with sklearn.config_context(enable_metadata_routing=True):
        fits = cross_validate(
            pipeline, X, y, cv=GroupKFold(2), params={"groups": groups}, return_estimator=True
        )
    train, _test = next(GroupKFold(2).split(X, y, groups))
    inner = list(GroupKFold(3).split(train, groups=groups[train]))
    assert fits["estimator"][0][0].cv_r2_ == featrace.select(X[train], y[train], cv=inner).cv_r2


def test_a_used_up_generator_is_named():
    selector = StepwiseSelector(cv=KFold(3).split(X)).fit(X, y)
    with pytest.raises(featrace.InputError, match="used up"):
        selector.fit(X, y)


def test_dropped_text_and_dates_leave_an_array_of_numbers():
    frame = pd.DataFrame(X, columns=SAMPLE.names)
    frame = frame.assign(day=pd.date_range("2020", periods=200), kind=["u", "v"] * 100)
    before, selector = frame.copy(), StepwiseSelector(exclude="kind")
    kept = selector.fit_transform(frame, y)
    assert kept.dtype == float
    assert (kept == frame[selector.get_feature_names_out()].to_numpy()).all()
    assert frame.equals(before)
