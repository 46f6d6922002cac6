import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import featrace
from featrace.data.simulated.samples import FRESH_ROWS, FRESH_SEED, draw
from featrace.selector import StepwiseSelector
from tests import hostile
from tests.races import Parsed

SHUFFLED = KFold(5, shuffle=True, random_state=0)
SAMPLE = featrace.simulate("stand-in", seed=7)
X, y = SAMPLE.X, SAMPLE.y


def chosen_columns(selection, X=X):
    return X[:, [int(name[1:]) for name in selection.features]]


@pytest.mark.parametrize(
    "cv",
    [
        None,
        5,
        np.int64(40),
        KFold(4, shuffle=True, random_state=3),
        ShuffleSplit(3, random_state=0),
        TimeSeriesSplit(4),
        list(GroupKFold(3).split(X, groups=np.arange(200) % 7)),
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_cv_means_what_it_does_in_scikit_learn(cv):
    chosen = featrace.select(X, y, method="backward", cv=cv)
    scores = cross_val_score(LinearRegression(), chosen_columns(chosen), y, cv=cv or SHUFFLED)
    assert chosen.cv_r2 == pytest.approx(scores.mean(), abs=1e-10)


@pytest.mark.parametrize(
    ("rows", "cv", "constant"), [(49, None, False), (60, LeaveOneOut(), False), (100, 5, True)]
)
def test_predictions_are_pooled_where_a_folds_r2_means_little(rows, cv, constant):
    target = np.where(constant & (np.arange(rows) < 20), 450.1, y[:rows])
    chosen = featrace.select(X[:rows], target, cv=cv)
    predicted = cross_val_predict(
        LinearRegression(), chosen_columns(chosen)[:rows], target, cv=cv or SHUFFLED
    )
    assert chosen.cv_r2 == pytest.approx(r2_score(target, predicted), abs=1e-10)
    assert any("pooled" in note for note in chosen.notes)


def test_splits_index_the_rows_as_given_even_if_some_are_dropped():
    holed = X.copy()
    holed[5, 0] = np.nan
    splits = list(KFold(4).split(holed))
    chosen = featrace.select(holed, y, cv=iter(splits))
    clean = [(train[train != 5], test[test != 5]) for train, test in splits]
    scores = cross_val_score(LinearRegression(), chosen_columns(chosen), y, cv=clean)
    assert chosen.cv_r2 == pytest.approx(scores.mean(), abs=1e-10)


def test_coefficients_are_in_the_tables_own_units():
    chosen = featrace.select(X, y)
    fit = LinearRegression().fit(chosen_columns(chosen), y)
    assert list(chosen.coefficients.values()) == pytest.approx(fit.coef_, rel=1e-10)
    assert chosen.intercept == pytest.approx(fit.intercept_, rel=1e-10)


def test_a_level_that_training_lacks_is_predicted_as_the_baseline():
    kind = ["rare"] + ["usual", "usual", "other"] * 66 + ["usual"]
    chosen = featrace.select(pd.DataFrame({"area": X[:, 0], "kind": kind}), y, keep="kind", cv=5)
    design = np.column_stack([X[:, 0], np.equal(kind, "other"), np.equal(kind, "rare")])
    assert chosen.cv_r2 == pytest.approx(cross_val_score(LinearRegression(), design, y).mean())


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_the_nested_score_equals_cross_validating_the_whole_search(method):
    pipeline = make_pipeline(StepwiseSelector(method), LinearRegression())
    expected = cross_val_score(pipeline, X, y, cv=SHUFFLED).mean()
    assert featrace.race(X, y).methods[method].honest_r2 == pytest.approx(expected, abs=1e-10)


def test_the_nested_score_sees_through_noise():
    noise = [featrace.simulate("noise", seed, rows=100) for seed in range(1, 9)]
    chosen = [featrace.select(one.X, one.y, method="forward") for one in noise]
    assert np.mean([one.cv_r2 - one.honest_r2 for one in chosen]) > 0.1


def test_the_fresh_score_is_r2_on_rows_that_were_never_raced():
    chosen = featrace.select(SAMPLE)
    fresh = draw(SAMPLE.population, FRESH_SEED, FRESH_ROWS)
    columns = [SAMPLE.names.index(name) for name in chosen.features]
    expected = LinearRegression().fit(X[:, columns], y).score(fresh.X[:, columns], fresh.y)
    assert chosen.honest_r2 == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (2 * X[:, 0] - X[:, 1], "“x8” follows exactly from “x0” and “x1”"),
        (y / 1000, "fitted perfectly by “x8”"),
        (0 * y + 3, "“x8” never varies"),
    ],
)
def test_exact_relations_are_named(extra, words):
    record = featrace.race(np.column_stack([X, extra]), y).to_dict()
    assert words in " ".join(record["notes"])
    json.dumps(record, allow_nan=False)


def test_on_a_wide_table_backward_says_why_it_cannot_start():
    record = featrace.race(X[:9], y[:9]).to_dict()
    assert "cannot start" in record["methods"]["backward"]["note"]
    with pytest.raises(featrace.InputError, match="Backward cannot start"):
        featrace.select(X[:9], y[:9], method="backward")


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((X,), {}, "both X and y"),
        ((X, y), {"rule": "lasso"}, "no rule"),
        ((X, y), {"threshold": float("nan")}, "threshold"),
        ((X, y), {"rule": "aic", "threshold": 2}, "take a threshold"),
        ((X, y), {"cv": 1}, "2 to 200 folds"),
        ((X, y), {"cv": [1, 2]}, "cv must be"),
        ((X, y), {"keep": [True, False]}, "names or positions"),
        ((X, y), {"keep": None}, "names or positions"),
        ((X, y), {"threshold": "0.1"}, "must be a number"),
        ((X, y), {"cv": 2.5}, "cv must be"),
        ((X, y), {"cv": [([0, 1, 2], [900])]}, "does not index"),
        ((SAMPLE,), {"keep": ["room"]}, "rooms"),
        ((X, 0 * y), {}, "never varies"),
        ((X[:2], y[:2]), {}, "too few rows"),
        ((pd.DataFrame(X), pd.Series(y)[::-1]), {}, "different order"),
        ((pd.DataFrame(X), "price"), {}, "not its name"),
    ],
)
def test_bad_input_is_named(arguments, options, words):
    with pytest.raises(featrace.InputError, match=words):
        featrace.race(*arguments, **options)


def test_a_notebook_shows_the_tracks_with_names_as_text():
    page = Parsed(featrace.race(X[:, :6], y, names=hostile.NAMES)._repr_html_())
    assert [value for name, value in page.attributes if name == "data-method"] == [
        "forward",
        "backward",
        "stepwise",
    ]
    assert hostile.NAMES[0] in page.text
    assert not {"img", "button"} & set(page.tags)


def test_importing_the_package_loads_nothing_else():
    code = "import sys, featrace; print([m for m in sys.modules if m.startswith(('numpy', 'featrace.'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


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


def cities(seed):
    """Cities within regions, some so rare that a fold's training rows lack them."""
    random = np.random.default_rng(seed)
    city = np.append(random.integers(6, size=76), [6, 7, 8, 8])
    frame = pd.DataFrame({"city": [f"c{n}" for n in city], "region": [f"r{n % 3}" for n in city]})
    frame["x"] = random.standard_normal(80).round(3)
    return frame, (
        frame["x"] + 2 * (city % 3) + 1.5 * (city > 2) + random.standard_normal(80)
    ).round(3)


@pytest.mark.parametrize("seed", range(6))
def test_nested_categories_score_the_same_in_any_order_and_in_every_place(seed, tmp_path):
    frame, target = cities(seed)
    everything = featrace.select(frame, target, keep=list(frame)).cv_r2
    assert featrace.select(frame.iloc[:, ::-1], target, keep=list(frame)).cv_r2 == pytest.approx(
        everything
    )
    assert featrace.subsets(frame, target)["best"][-1]["value"] == pytest.approx(everything)
    if seed == 0:
        frame.assign(y=target).to_csv(tmp_path / "t.csv", index=False)
        line = "race t.csv --target y --keep city --keep region --keep x --export ."
        subprocess.run([sys.executable, "-m", "featrace", *line.split()], cwd=tmp_path, check=True)
        printed = subprocess.check_output([sys.executable, "featrace_check.py"], cwd=tmp_path)
        assert float(printed.split()[1]) == pytest.approx(everything, abs=1e-9)


def test_a_splitters_own_folds_are_the_inner_folds_too():
    order = np.argsort(y)
    outer = list(KFold(4, shuffle=True, random_state=2).split(X))
    scores = []
    for train, test in outer:
        others = [np.isin(train, rows) for _, rows in outer if rows is not test]
        inner = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in others]
        fit = make_pipeline(StepwiseSelector(cv=inner), LinearRegression())
        scores.append(
            fit.fit(X[order][train], y[order][train]).score(X[order][test], y[order][test])
        )
    assert featrace.select(X[order], y[order], cv=outer).honest_r2 == pytest.approx(np.mean(scores))


def test_a_method_that_cannot_start_in_an_inner_fold_has_no_nested_score():
    wide = featrace.simulate("noise", features=20)
    assert featrace.select(wide.X[:30], wide.y[:30], method="backward").honest_r2 is None


def test_a_dummy_cannot_take_another_columns_name():
    frame = pd.DataFrame({"k": ["a", "a", "b", "a"] * 50, "k=b": X[:, 0]})
    assert len(featrace.select(frame, y, keep=list(frame)).coefficients) == 2


@pytest.mark.parametrize("rule", ["cv", "aic", "p"])
def test_a_result_that_has_been_pickled_reads_the_same(rule):
    result = featrace.race(SAMPLE, rule=rule)
    back = pickle.loads(pickle.dumps(result))
    assert (repr(back), back._repr_html_()) == (repr(result), result._repr_html_())
    assert back.to_dict() == result.to_dict()
