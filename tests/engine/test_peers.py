"""The engine against scikit-learn, statsmodels and scipy."""

from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from featrace.engine.folds import blocks
from featrace.engine.linear.f_test import log_p
from tests.races import FOUR, flips, sample_race, table_race


@pytest.mark.parametrize("seed", range(1, 11))
@pytest.mark.parametrize("data", FOUR)
def test_every_chip_equals_cross_val_score(data, seed):
    race = sample_race(data, seed)
    X, y = race.dataset.X, race.dataset.y

    @cache
    def score(model):
        fit, columns = (LinearRegression(), sorted(model)) if model else (DummyRegressor(), [0])
        return cross_val_score(fit, X[:, columns], y, cv=5, scoring="r2").mean()

    for looks in race.tracks.values():
        for look in looks:
            expected = [score(look.features ^ {f}) - score(look.features) for f in range(8)]
            assert look.judgement.numbers == pytest.approx(expected, abs=1e-9)
            assert look.cv_r2 == pytest.approx(score(look.features), abs=1e-9)


@given(st.integers(4, 200), st.integers(2, 4), st.booleans())
def test_folds_are_those_of_kfold(rows, count, shuffle):
    theirs = KFold(count, shuffle=shuffle, random_state=0 if shuffle else None).split(range(rows))
    ours = blocks(rows, count, shuffle=shuffle)
    for fold, (train, test) in enumerate(theirs):
        assert (ours.tests[fold].tolist(), ours.training_rows(fold).tolist()) == (
            list(test),
            list(train),
        )


@settings(max_examples=400)
@given(st.floats(-6, 3), st.integers(1, 300), st.sampled_from([1, 2, 7, 50, 1000, 10**6]))
def test_the_f_tail_equals_scipy(power, tested, residual):
    f = 10**power
    expected = stats.f.logsf(f, tested, residual)
    ours = log_p(1 + f * tested / residual, 1, tested, residual)
    if expected > -600:
        assert ours == pytest.approx(expected, rel=1e-7, abs=1e-7)
    else:  # scipy underflows, and the logarithm must not
        assert -np.inf < ours < -590


def grouped(seed):
    random = np.random.default_rng(seed)
    numbers = random.standard_normal((90, 5)) + random.standard_normal((90, 1))
    numbers[:, 4] = numbers[:, 0] + numbers[:, 1] + 0.7 * random.standard_normal(90)
    dummies = np.eye(3)[random.integers(3, size=90), 1:]
    y = numbers[:, 0] + numbers[:, 1] + dummies[:, 0] + random.standard_normal(90)
    return np.column_stack([numbers, dummies]), 40 * y, [1, 1, 1, 1, 1, 2]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rule", ["aic", "bic", "cp", "adjr2", "p"])
def test_each_rule_moves_as_statsmodels_says(rule, seed):
    X, y, widths = grouped(seed)
    race, n = table_race(X, y, widths, rule=rule), len(y)

    @cache
    def fit(model):
        columns = [c for f in sorted(model) for c in race.family.spans[f]]
        return sm.OLS(y, np.column_stack([np.ones(n), X[:, columns]])).fit()

    def value(model):
        one, constant = fit(model), n * (np.log(2 * np.pi) + 1)
        cp = one.ssr / fit(frozenset(range(6))).scale - n + 2 * len(one.params)
        return {"aic": one.aic - constant, "bic": one.bic - constant, "cp": cp}.get(
            rule, one.rsquared_adj
        )

    for looks in race.tracks.values():
        for look in looks:
            now, legal = look.features, look.legal
            if rule == "p":
                expected = [fit(now | {f}).compare_f_test(fit(now - {f}))[1] for f in range(6)]
                removals = {f: expected[f] for f in legal if f in now and expected[f] > 0.05}
                merits = removals or {
                    f: -expected[f] for f in legal if f not in now and expected[f] < 0.05
                }
            else:
                expected, sign = [value(now ^ {f}) for f in range(6)], 1 if rule == "adjr2" else -1
                merits = {f: m for f in legal if (m := sign * (expected[f] - value(now))) > 0}
            assert look.judgement.values[:-1] == pytest.approx(expected, rel=1e-8)
            assert look.move == max(merits, key=merits.get, default=None)


@settings(max_examples=40)
@given(
    st.integers(0, 999),
    st.permutations(range(7)),
    st.lists(st.integers(-40, 40), min_size=7, max_size=7),
)
def test_units_and_column_order_do_not_change_a_score(seed, order, powers):
    X, y, _ = grouped(seed)
    plain, changed = table_race(X, y), table_race(((X + 5) * 10.0 ** np.array(powers))[:, order], y)
    for method, look in plain.finals.items():
        assert [order[move] for move in flips(changed, method)] == flips(plain, method)
        assert changed.finals[method].cv_r2 == pytest.approx(look.cv_r2, abs=1e-10)
