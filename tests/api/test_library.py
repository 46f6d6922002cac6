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
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline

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
        ((X, y), {"keep": [None]}, "names or positions"),
        ((X, y), {"threshold": "0.1"}, "must be a number"),
        ((X, y), {"cv": 2.5}, "cv must be"),
        ((X, y), {"cv": GroupKFold()}, "Give groups="),
        ((X, y), {"cv": KFold}, r"KFold\(\)"),
        ((X, y), {"cv": KFold(500)}, "cannot split"),
        ((X, y), {"cv": 5, "folds": 3}, "not both"),
        ((X, y), {"fold_seed": -1}, "seed must be"),
        ((X, y), {"fold_seed": 1, "shuffle": False}, "not shuffled"),
        ((X, y), {"size": 2.5}, "whole number"),
        ((X, y), {"na": 999}, "mapping"),
        ((X, y), {"groups": [1, 2]}, "200"),
        ((SAMPLE,), {"exclude": "rooms"}, "does not go with a sample"),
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
        printed = subprocess.check_output([sys.executable, "featrace-t-y-check.py"], cwd=tmp_path)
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


@pytest.mark.parametrize(("gap_in_x", "gap_in_y"), [(3, 150), (199, 0), (0, 199)])
def test_x_and_y_that_each_dropped_their_own_rows_are_refused(gap_in_x, gap_in_y):
    with pytest.raises(featrace.InputError, match="different indexes"):
        featrace.select(pd.DataFrame(X).drop(gap_in_x), pd.Series(y).drop(gap_in_y))


def test_a_frame_that_lost_its_index_is_matched_by_position():
    train = pd.Series(y).sample(150, random_state=0)
    chosen = featrace.select(pd.DataFrame(X[train.index]), train)
    assert chosen.cv_r2 == pytest.approx(featrace.select(X[train.index], train.to_numpy()).cv_r2)


def test_a_frames_own_label_comes_before_a_position():
    frame = pd.DataFrame(X[:, :4], columns=[1, 2, 3, 4])
    assert featrace.race(frame, y, keep=[3]).to_dict(honest=False)["keep"] == ["3"]
    assert featrace.race(X, y, keep=[3]).to_dict(honest=False)["keep"] == ["x3"]


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame])
def test_a_result_does_not_follow_later_changes_to_the_callers_rows(kind):
    features, target = X.copy(), y.copy()
    chosen = featrace.select(kind(features, copy=False), target)
    features[:100], target[:50] = 0, 0
    assert chosen.honest_r2 == pytest.approx(featrace.select(X, y).honest_r2)


def test_a_change_to_rows_too_large_to_copy_is_refused(monkeypatch):
    expected = featrace.select(X, y).honest_r2
    monkeypatch.setattr("featrace.api.input_guard.MOST_COPIED", 0)
    features = X.copy()
    first, second = featrace.select(features, y), featrace.select(features, y)
    assert first.honest_r2 == expected
    features[[4, 5]] = features[[5, 4]]
    with pytest.raises(featrace.InputError, match="X has changed"):
        second.honest_r2  # noqa: B018


def test_an_unknown_argument_is_a_type_error():
    with pytest.raises(TypeError, match="'group'"):
        featrace.select(X, y, group="x0")
