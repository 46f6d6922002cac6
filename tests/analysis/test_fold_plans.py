"""Folds against scikit-learn's splitters, and what each kind promises of parts and resamples."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    check_cv,
)

from featrace.analysis.fold_plans import FoldOptions, dealer_for, plan_folds
from featrace.analysis.fold_plans.given import GivenPlan
from featrace.data.dataset import Related
from featrace.engine import slices
from featrace.engine.folds import from_splits
from featrace.engine.shuffling import stream
from featrace.jobs import finish
from featrace.messages import InputError

pytestmark = pytest.mark.filterwarnings("ignore:The least populated class")
KINDS = [None, "groups", "copies", "time"]


def table(rows=60, kind=None, events=None, seed=0):
    random = np.random.default_rng(seed)
    y = random.standard_normal(rows)
    if events is not None:
        y = 1.0 * (random.permutation(rows) < events)
    codes = np.unique(random.integers(rows // 2, size=rows), return_inverse=True)[1]
    related = kind and Related(kind, "who", codes)
    return SimpleNamespace(y=y, classes=events and ("no", "yes"), related=related)


def held_out(folds):
    return [sorted(test.tolist()) for test in folds.tests]


def held_out_by(splitter, dataset, rows=None, **groups):
    rows = np.arange(len(dataset.y)) if rows is None else rows
    return [rows[test].tolist() for _, test in splitter.split(rows, dataset.y[rows], **groups)]


@pytest.mark.parametrize("seed", [None, 0, 7])
@pytest.mark.parametrize(("events", "splitter"), [(None, KFold), (17, StratifiedKFold)])
def test_folds_and_their_inner_folds_are_scikit_learns(events, splitter, seed):
    dataset = table(63, events=events)
    plan = finish(plan_folds(dataset, FoldOptions(4, seed is None, seed or 0)))
    shuffle = {"shuffle": seed is not None, "random_state": seed}
    assert held_out(plan.folds) == held_out_by(splitter(4, **shuffle), dataset)
    training = plan.folds.training_rows(2)
    assert held_out(finish(plan.within(2)).folds) == held_out_by(
        splitter(5, **shuffle), dataset, training
    )


def test_groups_are_dealt_as_by_group_k_fold():
    dataset, splitter = table(kind="groups"), GroupKFold(5, shuffle=True, random_state=3)
    expected = held_out_by(splitter, dataset, groups=dataset.related.codes)
    assert held_out(finish(plan_folds(dataset, FoldOptions(seed=3))).folds) == expected


@settings(max_examples=60)
@given(
    st.integers(44, 80),
    st.sampled_from(KINDS),
    st.sampled_from([None, 14, 28]),
    st.integers(2, 9),
    st.booleans(),
    st.integers(0, 99),
)
def test_every_kind_keeps_its_promises(rows, kind, events, count, in_order, seed):
    dataset = table(rows, kind, events, seed)
    plan = finish(plan_folds(dataset, FoldOptions(count, in_order, seed)))
    units = dataset.related.codes if kind else np.arange(rows)

    script = {"np": np, "y": dataset.y, "groups": units}
    exec(plan.as_code(), script)
    assert held_out(plan.folds) == held_out_by(check_cv(script["folds"]), dataset)

    resample = finish(plan.resample(seed))
    inner = np.sort(np.concatenate(finish(plan.within(0)).folds.tests))
    assert inner.tolist() == plan.folds.training_rows(0).tolist()
    assert held_out(finish(plan.resample(seed)).folds) == held_out(resample.folds)
    for one in (plan, finish(plan.within(0)), resample, finish(plan.without(3))):
        assert one.kind == plan.kind
        sets = [set(units[test].tolist()) for test in one.folds.tests]
        assert sum(map(len, sets)) == len(set().union(*sets))
        if kind == "time":
            assert all(max(a) < min(b) for a, b in pairwise(sets))
    draws = np.bincount(np.concatenate(resample.folds.tests), minlength=rows)
    per_unit = [set(draws[units == unit].tolist()) for unit in range(units.max() + 1)]
    assert all(len(counts) == 1 for counts in per_unit)
    assert sum(min(counts) for counts in per_unit) == len(per_unit)


def test_a_resample_draws_every_row_equally_often_and_times_in_stretches():
    dataset = table(100)
    runs = {}
    for kind in (None, "time"):
        dataset.related = kind and Related(kind, "day", np.arange(100))
        plan = finish(plan_folds(dataset, FoldOptions()))
        rows = [np.concatenate(finish(plan.resample(n)).folds.tests) for n in range(400)]
        draws = np.array([np.bincount(one, minlength=100) for one in rows])
        assert draws.mean(axis=0) == pytest.approx(1, abs=0.2)
        assert (draws == 0).mean() == pytest.approx(0.36, abs=0.02)
        runs[kind] = np.corrcoef(draws[:, 1:].ravel(), draws[:, :-1].ravel())[0, 1]
    assert abs(runs[None]) < 0.05 < 0.8 < runs["time"]


def test_a_rare_class_is_in_every_folds_training_rows_or_is_refused():
    dataset = table(events=2)
    plan = finish(plan_folds(dataset, FoldOptions()))
    assert "too rare to be in every fold" in str(plan.describe())
    for one in (plan, *(finish(plan.resample(n)) for n in range(30))):
        assert all(dataset.y[one.folds.training_rows(fold)].any() for fold in range(5))
    with pytest.raises(InputError, match="Only one row has the value “yes”"):
        finish(plan_folds(table(events=1), FoldOptions()))


def test_few_groups_make_few_folds():
    dataset = table()
    dataset.related = Related("groups", "site", np.arange(60) % 3)
    assert len(finish(plan_folds(dataset, FoldOptions())).folds.tests) == 3
    with pytest.raises(InputError, match="2 to 3 folds"):
        finish(plan_folds(dataset, FoldOptions(5)))


def given_plan(splits, rows=60):
    return GivenPlan(dealer_for(table(rows), FoldOptions()), from_splits(list(splits), rows))


@pytest.mark.parametrize("splitter", [TimeSeriesSplit(3), TimeSeriesSplit(3, gap=4), KFold(2)])
def test_an_ordered_splitters_inner_folds_are_not_shuffled(splitter):
    plan = given_plan(splitter.split(range(60)))
    inner = np.concatenate(finish(plan.within(1)).folds.tests)
    assert inner.tolist() == plan.folds.training_rows(1).tolist()


@pytest.mark.parametrize("count", [4, 30])
def test_a_callers_groups_stay_together_in_inner_folds_and_resamples(count):
    groups = np.arange(60) % 30
    plan = given_plan(GroupKFold(count).split(groups, groups=groups))
    for one in (finish(plan.within(0)), finish(plan.resample(1))):
        sets = [set(groups[test].tolist()) for test in one.folds.tests]
        assert sum(map(len, sets)) == len(set().union(*sets))


@pytest.mark.parametrize("kind", ["time", "groups"])
def test_a_class_that_falls_in_one_fold_is_refused(kind):
    dataset = table(events=6)
    dataset.y, dataset.related = np.sort(dataset.y), Related(kind, "when", np.arange(60) // 6)
    with pytest.raises(InputError, match="“yes” fall in one fold"):
        finish(plan_folds(dataset, FoldOptions()))


def test_dealing_in_steps_gives_the_same_folds_whatever_runs_between_them(monkeypatch):
    for dataset in (table(), table(events=20)):
        plan = finish(plan_folds(dataset, FoldOptions(seed=3)))
        at_once = [held_out(one.folds) for one in (plan, finish(plan.resample(1)))]
        with monkeypatch.context() as patch:
            patch.setattr(slices, "SLICE", 1)
            jobs = plan_folds(dataset, FoldOptions(seed=3)), plan.resample(1)
            interrupted = [finish(job, lambda _share: stream(99)) for job in jobs]
        assert [held_out(one.folds) for one in interrupted] == at_once
