"""Separation, rare classes, copies and odd units: finite numbers that no path can change."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from featrace.engine import slices
from featrace.engine.folds import Folds, blocks
from featrace.engine.rules import RULES, Judge
from featrace.engine.search import METHODS, Bounds, search
from featrace.jobs import finish
from tests.engine.logistic.peers import (
    chips,
    cv_score,
    deviance,
    flipped,
    ordinary,
    restrained_log_odds,
    table_of,
)


def level_without_events(table, events=0):
    """With one event, only the fold that holds it out is separated."""
    level = np.zeros(len(table.y))
    level[np.flatnonzero(table.y == 0)[:7]] = level[np.flatnonzero(table.y)[:events]] = 1
    return table.adding(level)


def with_events(table, count):
    return table._replace(y=1.0 * (np.arange(len(table.y)) < count))


def level_in_one_fold(table):
    return table.adding(np.isin(np.arange(len(table.y)), table.folds.tests[0][:6]))


HARD = {
    "a leak": lambda table: table.adding(table.y),
    "a threshold": lambda table: table._replace(y=1.0 * (table.X[:, 0] > 0)),
    "two features separate": lambda table: table._replace(y=1.0 * (table.X[:, 0] > table.X[:, 1])),
    "a level with no events": level_without_events,
    "separation in one fold": lambda table: level_without_events(table, 1),
    "a level in one fold": level_in_one_fold,
    "a level of one row": lambda table: table.adding(np.arange(len(table.y)) == 3),
    "three events": lambda table: with_events(table, 3),
    "a copy": lambda table: table.adding(3 * table.X[:, 1] + 1),
    "a sum": lambda table: table.adding(table.X[:, 0] + table.X[:, 2]),
    "a copy in a group": lambda table: table.adding(table.X[:, 0] ** 2, table.X[:, 1]),
    "a constant": lambda table: table.adding(np.full(len(table.y), 0.1)),
    "a far outlier": lambda table: table.adding(np.r_[999, table.X[1:, 0] ** 3]),
}


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("spoil", HARD.values(), ids=HARD)
def test_hard_cases_follow_the_stated_rule(spoil):
    table = spoil(ordinary(7, 100, 3))
    family, count = table.family(), len(table.widths)
    for features in ({1}, range(count)):
        models = flipped(features, count)
        expected = [cv_score(table, model, restrained_log_odds, family.pooled) for model in models]
        assert chips(family, features) == pytest.approx(expected, abs=1e-6)


@settings(max_examples=60, deadline=None, derandomize=True, phases=[Phase.generate])
@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(20, 160),
    troubles=st.lists(st.sampled_from(list(HARD)), max_size=3),
    path=st.lists(st.integers(0, 20), min_size=1, max_size=6),
    held_out=st.booleans(),
    small=st.booleans(),
)
def test_no_score_depends_on_the_path(seed, rows, troubles, path, held_out, small):
    table = ordinary(seed, rows, 3, levels=3)
    for trouble in troubles:
        table = HARD[trouble](table)
    family, count = table.family(), len(table.widths)
    family.design(held_out=held_out).small &= small
    model = family.model((), held_out=held_out)
    for feature in path:
        finish(model.score_flips())
        model = model.flip(feature % count)
    afresh = table.family()
    afresh.design(held_out=held_out).small = False
    fresh = [afresh.model(other, held_out=held_out) for other in flipped(model.features, count)]
    scores, flips = [finish(other.score()) for other in fresh], finish(model.score_flips())
    assert flips.losses == pytest.approx([score.loss for score in scores], rel=1e-6, abs=1e-6)
    assert flips.ranks.tolist() == [score.rank for score in scores]


@pytest.mark.parametrize("spoil", [lambda table: table, level_without_events, HARD["a threshold"]])
def test_units_and_offsets_change_no_score(spoil):
    table = spoil(ordinary(3, 100, 3))
    X = table.X.copy()
    X[:, :3] = X[:, :3] * [1e-150, 1e150, 1] + [0, 0, 1e6]
    odd, features = table._replace(X=X).family(), {0, X.shape[1] - 1}
    assert chips(odd, features) == pytest.approx(chips(table.family(), features), abs=1e-6)


def test_the_baseline_level_changes_no_score_even_if_a_level_has_no_events():
    table = ordinary(0, 120, 2)
    level = np.where(level_without_events(table, 1).X[:, -1], 0, 1 + np.arange(120) % 2)
    one, other = table.adding(level == 1, level == 2), table.adding(level == 0, level == 1)
    assert chips(one.family(), {0, 2}) == pytest.approx(chips(other.family(), {0, 2}), abs=1e-6)


def test_powers_of_a_year_score_as_their_orthogonal_polynomials_do():
    table = ordinary(0, 300, 1)
    year = 2000 + 30 * table.X[:, 0]
    raw = table_of(np.column_stack([year**power for power in (1, 2, 3, 4)]), table.y)
    plain = table_of(np.linalg.qr(np.vander(table.X[:, 0], 5, True))[0][:, 1:], table.y)
    expected = [cv_score(plain, range(3)), cv_score(plain, range(4))]
    assert chips(raw.family(), range(3))[[-1, 3]] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("rule", ["cv", "aic", "p"])
def test_of_two_copies_the_left_one_moves(rule):
    for seed in range(5):
        table = ordinary(seed, features=3)
        table = table.adding(7 * table.X[:, 0] - 2)
        assert 3 not in table.looks("forward", rule)[-1].features
        first = table.looks("backward", rule)[0].judgement.numbers
        assert first[0] == first[3] == 0


@pytest.mark.parametrize("rule", ["cv", "aic"])
def test_methods_that_end_on_one_model_have_exactly_one_figure(rule):
    judge = Judge(RULES[rule], ordinary(1, 300).family(), detail="ends")
    ends = [finish(search(method, judge, Bounds()))[-1] for method in METHODS.values()]
    assert len({(look.features, look.judgement.values[-1], look.cv_r2) for look in ends}) == 1


def test_a_removal_from_a_separated_fit_goes_all_the_way():
    table = table_of(np.array([[0.0], [0], [0], [1]]), [0, 0, 1, 1])
    family = table._replace(folds=blocks(4, 4)).family()
    assert chips(family, {0})[0] == pytest.approx(1 - np.log(3) / np.log(2))


def test_more_features_than_rows_end_with_finite_numbers():
    table = ordinary(0, 24, 40)
    for rule in ("cv", "aic", "p"):
        looks = table.looks("stepwise", rule)
        assert all(np.isfinite([*look.judgement.values, look.cv_r2]).all() for look in looks)
        assert table.looks("backward", rule) == []


def test_a_fold_that_trains_on_one_class_predicts_that_class():
    table = with_events(ordinary(0, 60, 2), 1)
    family = table.family()
    fold = next(fold for fold, test in enumerate(table.folds.tests) if 0 in test)
    fitted = finish(family.fold_coefficients(frozenset({0, 1})))[fold]
    assert family.predict(fitted, table.X).max() < 1e-9
    assert np.isfinite(chips(family, {0})).all()


def test_folds_of_one_class_are_pooled():
    table = ordinary(0, 100, 2)
    table = table._replace(folds=Folds(np.split(np.argsort(table.y, kind="stable"), 5)))
    assert chips(table.family(), {0})[-1] == pytest.approx(cv_score(table, {0}, pooled=True))


def test_a_level_without_events_has_no_standard_error_and_spoils_no_other():
    table = level_without_events(ordinary(0, 150, 3))
    family, every, others = table.family(), frozenset(range(4)), table.X[:, 3] == 0
    peer = sm.Logit(table.y[others], sm.add_constant(table.X[others, :3])).fit(disp=0, tol=1e-12)
    fitted = np.append(*finish(family.coefficients(every)))
    errors = np.append(*finish(family.standard_errors(every)))
    assert fitted[:4] == pytest.approx(peer.params, abs=1e-6)
    assert errors[:4] == pytest.approx(peer.bse, abs=1e-6)
    assert fitted[4] < -15
    assert np.isnan(errors[4])


def test_a_feature_that_separates_the_classes_is_named():
    table = ordinary(0)
    assert table.family().giveaways() == []
    leaky = table.adding(5 - 2 * table.y + np.tanh(table.X[:, 0])).family()
    assert leaky.giveaways() == [5]
    assert np.isnan(np.append(*finish(leaky.standard_errors(frozenset({0, 5}))))).all()


def test_a_category_that_separates_is_named_although_no_level_does_alone():
    table = ordinary(0, levels=3)
    level = 2 * table.y + np.arange(len(table.y)) % 2
    assert table.adding(level == 1, level == 2, level == 3).family().giveaways() == [7, 8, 9]
    level[0] = 3 - level[0]
    assert table.adding(level == 1, level == 2, level == 3).family().giveaways() == []


def test_the_breast_cancer_table_separates_and_still_races():
    table = table_of(*load_breast_cancer(return_X_y=True))
    family, every = table.family(), frozenset(range(30))
    assert np.isnan(finish(family.standard_errors(every)).slopes).all()
    assert np.isfinite(finish(family.standard_errors(frozenset(range(10)))).slopes[:10]).all()
    for fold, fitted in enumerate(finish(family.fold_coefficients(every))):
        rows = table.folds.training_rows(fold)
        X, y = table.X[rows], table.y[rows]
        ours, theirs = (
            deviance(y, log_odds) + 1e-11 * log_odds @ log_odds
            for log_odds in (X @ fitted.slopes + fitted.intercept, restrained_log_odds(X, y, X))
        )
        assert theirs * 0.999 < ours < theirs * (1 + 1e-9)  # scikit-learn may stop a little short
    after_flip = finish(family.model(every, held_out=True).score_flips([4])).losses[4]
    afresh = finish(family.model(every - {4}, held_out=True).score()).loss
    assert after_flip == pytest.approx(afresh, abs=1e-8)
    assert table.looks("forward")[-1].cv_r2 > 0.85


@pytest.mark.parametrize("spoil", [level_in_one_fold, HARD["a leak"], HARD["a copy"]])
def test_progress_never_goes_back(spoil):
    family = spoil(ordinary(0, 3000, levels=3)).family()
    for job in (family.model({0, 6}, held_out=True).score_flips(), family.standard_errors({0, 6})):
        shares = [0, *job, 1]
        assert len(shares) > 5
        assert shares == sorted(shares)


@pytest.mark.parametrize("rule", ["cv", "aic"])
def test_thin_slices_give_more_yields_and_the_same_numbers(rule, as_if_large, monkeypatch):
    table, found = level_without_events(ordinary(0, 150, 3, levels=4)), []
    for work in 2e9, 2e3:
        monkeypatch.setattr(slices, "SLICE", work)
        family, shares = table.family(), []
        looks = finish(
            search(METHODS["backward"], Judge(RULES[rule], family), Bounds()), shares.append
        )
        errors = finish(family.standard_errors(looks[0].features)).slopes
        found.append((len(shares), np.concatenate([errors, *(x.judgement.values for x in looks)])))
    (few, whole), (many, sliced) = found
    assert many > 10 * few
    assert sliced == pytest.approx(whole, abs=1e-6, nan_ok=True)


def test_the_giveaways_are_found_once_and_in_steps(monkeypatch):
    table = ordinary(0, 60, 3)
    family = table.adding(table.y + table.X[:, 0] / 100).family()
    assert len(list(family.relations())) >= 4
    monkeypatch.setattr("featrace.engine.logistic.family.separates", None)
    assert (family.giveaways(), family.dependencies()) == ([3], [])
