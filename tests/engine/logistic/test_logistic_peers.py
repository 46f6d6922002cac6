"""Ordinary tables: every figure beside scikit-learn's, statsmodels' and SciPy's."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import d2_log_loss_score
from sklearn.model_selection import TimeSeriesSplit

from featrace.engine.folds import Folds, blocks, from_splits
from featrace.engine.logistic import newton, shortcut
from featrace.engine.logistic.chi_square import log_p
from featrace.engine.rules import RULES, Judge
from featrace.engine.subsets.search import best_subsets
from featrace.jobs import finish
from tests.engine.logistic.peers import chips, cv_score, flipped, ordinary


def logit(table, features):
    X = np.column_stack([np.ones(len(table.y)), table.columns(features)])
    return sm.Logit(table.y, X).fit(disp=0, tol=1e-12)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("seed", range(12))
def test_every_chip_equals_a_tightly_converged_fit(seed):
    table = ordinary(seed, 90 + 30 * seed, 4, correlation=seed % 4 * 0.3, levels=seed % 2 * 3)
    known = {}
    for look in table.looks("stepwise") + table.looks("backward"):
        models = flipped(look.features, len(table.widths))
        known |= {model: cv_score(table, model) for model in models if model not in known}
        assert look.judgement.values == pytest.approx([known[model] for model in models], abs=1e-7)


@pytest.mark.parametrize(("method", "tolerance"), [("forward", 0.005), ("backward", -0.005)])
def test_the_search_chooses_what_scikit_learn_does(method, tolerance):
    table = ordinary(3, 200)
    splits = [(table.folds.training_rows(f), test) for f, test in enumerate(table.folds.tests)]
    peer = SequentialFeatureSelector(
        LogisticRegression(C=np.inf, solver="newton-cholesky"),
        tol=tolerance,
        direction=method,
        scoring="d2_log_loss_score",
        cv=splits,
    ).fit(table.X, table.y)
    assert sorted(table.looks(method)[-1].features) == peer.get_support(indices=True).tolist()


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("seed", range(4))
def test_criteria_and_likelihood_ratio_tests_equal_statsmodels(seed):
    table = ordinary(seed, levels=3)
    for rule in ("aic", "bic"):
        for look in table.looks("stepwise", rule):
            expected = [getattr(logit(table, model), rule) for model in flipped(look.features, 6)]
            assert look.judgement.values == pytest.approx(expected, abs=1e-8)
    for look in table.looks("backward", "p"):
        *others, now = (logit(table, model) for model in flipped(look.features, 6))
        tests = [(2 * abs(fit.llf - now.llf), abs(fit.df_model - now.df_model)) for fit in others]
        expected = [stats.chi2.logsf(*test) for test in tests]
        assert look.judgement.numbers == pytest.approx(expected, abs=1e-7)


def test_coefficients_errors_and_predictions_equal_statsmodels():
    table = ordinary(1, levels=3)
    table = table._replace(X=table.X * [1, 10, 0.1, 3, 1, 1, 1] + [5, 0, -2, 40, 0, 0, 0])
    family, features, peer = table.family(), frozenset({0, 2, 3, 5}), logit(table, {0, 2, 3, 5})
    fitted, errors = finish(family.coefficients(features)), finish(family.standard_errors(features))
    used = [0, 1, 3, 4, 6, 7]
    assert np.append(*fitted)[used] == pytest.approx(peer.params, rel=1e-8)
    assert np.append(*errors)[used] == pytest.approx(peer.bse, rel=1e-8)
    assert not fitted.slopes[[1, 4]].any()
    assert np.isnan(errors.slopes[[1, 4]]).all()
    assert family.predict(fitted, table.X) == pytest.approx(peer.predict(), abs=1e-9)
    for fold, fitted in enumerate(finish(family.fold_coefficients(features))):
        rows = table.folds.training_rows(fold)
        peer = logit(table._replace(X=table.X[rows], y=table.y[rows]), features)
        assert np.append(*fitted)[used] == pytest.approx(peer.params, rel=1e-7)


def test_a_model_fitted_elsewhere_scores_as_in_scikit_learn():
    fitted, fresh = finish(ordinary(0).family().coefficients(frozenset({0, 1}))), ordinary(1)
    family = fresh.family()
    expected = d2_log_loss_score(fresh.y, family.predict(fitted, fresh.X))
    assert family.score_of(fitted) == pytest.approx(expected, abs=1e-12)


DRAWN = np.random.default_rng(0).integers(120, size=120)
FOLDS = {
    "a resample": (Folds([DRAWN[fold == DRAWN % 4] for fold in range(4)]), False),
    "a part of the rows": (Folds(blocks(120, 5, shuffle=True).tests[1:]), False),
    "in time": (from_splits([*TimeSeriesSplit(3, test_size=20).split(DRAWN)], 120), False),
    "repeats in training": (Folds([DRAWN[:40], DRAWN[20:70]], [DRAWN[30:], DRAWN[::2]]), False),
    "one split": (Folds([np.arange(80, 120)], [np.arange(80)]), False),
    "small": (blocks(120, 15), True),
}


@pytest.mark.parametrize(("folds", "pooled"), FOLDS.values(), ids=FOLDS)
def test_any_folds_score_as_their_own_fits_do(folds, pooled):
    table = ordinary(2, 120, 3)._replace(folds=folds)
    expected = [cv_score(table, model, pooled=pooled) for model in flipped({0, 1}, 3)]
    assert table.family().pooled == pooled
    assert chips(table.family(), {0, 1}) == pytest.approx(expected, abs=1e-7)


def test_a_resample_is_fitted_to_its_own_rows():
    table = ordinary(2, 120, 3)
    family = table._replace(folds=FOLDS["a resample"][0]).family()
    peer = logit(table._replace(X=table.X[DRAWN], y=table.y[DRAWN]), {0, 1})
    assert finish(Judge(RULES["bic"], family).evaluate(frozenset({0, 1}))) == pytest.approx(
        peer.bic
    )


def test_a_table_of_many_blocks_and_batches_scores_the_same():
    table = ordinary(5, 2500, 45)
    found, models = chips(table.family(), range(8)), flipped(range(8), 45)
    for place in (0, 20, 44, 45):
        assert found[place] == pytest.approx(cv_score(table, models[place]), abs=1e-8)


def test_best_subset_lists_every_model():
    table = ordinary(4, features=3, levels=3)
    found = finish(best_subsets(Judge(RULES["cv"], table.family())))
    expected = [cv_score(table, found.keys.model(key)) for key in range(16)]
    assert found.listed == pytest.approx(expected, abs=1e-7)


def test_flips_that_are_not_wanted_change_nothing():
    table = ordinary(0)
    some = 1 - finish(table.family().model({0, 1}, held_out=True).score_flips([1, 3])).losses
    expected = [cv_score(table, model) for model in ({0}, {0, 1, 3}, {0, 1})]
    assert some[[1, 3, 5]] == pytest.approx(expected, abs=1e-7)
    assert (some[[0, 2, 4]] == some[5]).all()


@pytest.mark.parametrize("rule", ["cv", "aic"])
def test_an_ordinary_small_table_needs_no_slower_method(monkeypatch, rule):
    monkeypatch.delattr(newton, "fit")
    monkeypatch.delattr(shortcut.Batch, "fit")
    for method in ("forward", "backward"):
        assert len(ordinary(0, 200, 6, levels=3).looks(method, rule)) > 2


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("rule", ["cv", "aic"])
def test_ordinary_flips_need_no_hessian_of_their_own(monkeypatch, rule):
    models, fit = [], newton.fit

    def counted(design, working, *rest):
        models.extend(working)
        return fit(design, working, *rest)

    monkeypatch.setattr(newton, "fit", counted)
    looks = ordinary(0, 400, 8, levels=4).looks("backward", rule)
    assert len(looks) > 2
    assert len(models) <= (1 if rule == "cv" else 1 + len(looks))


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 51, 400])
def test_the_chi_square_tail_equals_scipy(freedom):
    for statistic in (1e-9, 0.3, 4, 60, 500, 1300):
        expected = stats.chi2.logsf(statistic, freedom)
        assert log_p(statistic, freedom) == pytest.approx(expected, rel=1e-10, abs=1e-12)


@pytest.mark.parametrize("statistic", [1399, 1401, 1e5])
def test_p_values_too_small_for_a_float_keep_their_logarithm(statistic):
    expected = np.log(2) + special.log_ndtr(-(statistic**0.5))
    assert log_p(statistic, 1) == pytest.approx(expected, abs=1e-9)
