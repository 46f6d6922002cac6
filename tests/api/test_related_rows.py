"""With no signal, related rows must not earn an honest score; independent rows must lose nothing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import featrace
from featrace.selector import StepwiseSelector

NAMES = [*(f"x{j}" for j in range(12)), "y"]


def subjects(random):
    """Thirty subjects, measured ten times each."""
    values = random.standard_normal((30, 13)).repeat(10, axis=0)
    values += 0.2 * random.standard_normal((300, 13))
    return pd.DataFrame(values, columns=NAMES).assign(subject_id=np.arange(101, 131).repeat(10))


def walks(random):
    walk = pd.DataFrame(random.standard_normal((300, 13)).cumsum(axis=0), columns=NAMES)
    return walk.assign(date=pd.date_range("2020-01-01", periods=300))


def copies(random):
    return pd.DataFrame(random.standard_normal((30, 13)).repeat(5, axis=0), columns=NAMES)


def drawn(make, seed):
    random = np.random.default_rng(seed)
    X = make(random).sample(frac=1, random_state=seed)
    return X, X.pop("y")


def median_nested_score(make, **options):
    races = (featrace.race(*drawn(make, seed), **options) for seed in range(20))
    return np.median([race.methods[race.winner].honest_r2 for race in races])


@pytest.mark.parametrize(
    ("make", "kind", "column"),
    [(subjects, "groups", "subject_id"), (walks, "time", "date"), (copies, "copies", None)],
)
def test_related_rows_without_signal_score_nothing(make, kind, column):
    record = featrace.race(*drawn(make, 0)).to_dict(honest=False)
    assert record["fold_plan"] == {"kind": kind, "column": column}
    assert median_nested_score(make) < 0.05 < median_nested_score(make, shuffle=True)


@pytest.mark.parametrize("seed", range(5))
def test_independent_rows_keep_their_shuffled_folds(seed):
    sample = featrace.simulate("few", seed)
    X = pd.DataFrame(sample.X, columns=sample.names).assign(id=range(200))
    shuffled = featrace.select(sample.X, sample.y, cv=KFold(5, shuffle=True, random_state=0))
    assert featrace.select(X, sample.y).cv_r2 == pytest.approx(shuffled.cv_r2, abs=1e-12)


def test_the_nested_score_of_groups_equals_cross_validating_the_whole_search():
    X, y = drawn(subjects, 1)
    y, groups = y + X["x0"], X.pop("subject_id")
    pipeline = make_pipeline(StepwiseSelector("forward"), LinearRegression())
    expected = cross_val_score(
        pipeline,
        X,
        y,
        groups=groups,
        cv=GroupKFold(5, shuffle=True, random_state=0),
        params={"stepwiseselector__groups": groups},
    )
    chosen = featrace.select(X, y, method="forward", groups=groups)
    assert chosen.honest_r2 == pytest.approx(expected.mean(), abs=1e-10)


@pytest.mark.parametrize("groups", ["name", "values"])
def test_a_splitter_receives_the_groups(groups):
    X, y = drawn(subjects, 2)
    given = "subject_id" if groups == "name" else X["subject_id"].to_numpy()
    chosen = featrace.select(X, y, keep="x0", cv=GroupKFold(4), groups=given)
    scores = cross_val_score(
        LinearRegression(), X[chosen.features], y, cv=GroupKFold(4), groups=X["subject_id"]
    )
    assert chosen.cv_r2 == pytest.approx(scores.mean(), abs=1e-10)


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_folds_that_part_related_rows_are_noted_or_refused():
    X, y = drawn(subjects, 3)
    assert "cv parts them" in " ".join(featrace.select(X, y, cv=5).notes)
    assert "cv parts them" not in " ".join(featrace.select(X, y, cv=5, groups="subject_id").notes)
    with pytest.raises(featrace.InputError, match="such as GroupKFold"):
        featrace.select(X, y, cv=KFold(5), groups="subject_id")


@pytest.mark.parametrize("index", [pd.DatetimeIndex, lambda dates: pd.PeriodIndex(dates, freq="D")])
def test_an_index_of_dates_is_read_as_a_column_of_them_is(index):
    X, y = drawn(walks, 4)
    series = X.drop(columns="date").set_index(index(X["date"]))
    assert featrace.select(series, y.to_numpy()).cv_r2 == featrace.select(X, y).cv_r2
    assert featrace.select(series, y.to_numpy(), shuffle=True).cv_r2 > 0
