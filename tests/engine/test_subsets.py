"""Best subsets against brute force. Needs only numpy, so it also runs in the browser's Python."""

import random
from fractions import Fraction
from itertools import combinations, pairwise
from math import log

import numpy as np
import pytest

from featrace.analysis.best_subsets import subsets
from featrace.engine.family import PerfectFitError
from featrace.engine.folds import blocks
from featrace.engine.linear import costs
from featrace.engine.linear.factors import reduce
from featrace.engine.linear.family import Linear
from featrace.engine.rules import RULES, Judge
from featrace.engine.subsets import batches, branches, every_model
from featrace.engine.subsets.loss_bounds import floors, with_one_more
from featrace.engine.subsets.search import best_subsets
from featrace.jobs import finish
from featrace.messages import InputError
from tests.races import table_race

CRITERIA = ["aic", "bic", "cp", "adjr2"]


def normal(seed, rows, columns):
    draw = random.Random(seed)
    return np.array([[draw.gauss(0, 1) for _ in range(columns)] for _ in range(rows)])


def sample(seed, rows, columns, true=3):
    cells = normal(seed, rows, columns + 2)
    X = cells[:, 2:] + cells[:, :1]
    return X, X[:, ::-1][:, :true].sum(axis=1) + 2 * cells[:, 1]


def judge_of(rule, X, y, widths=None, folds=5):
    reduction = finish(reduce(X, y, widths or [1] * X.shape[1], blocks(len(y), folds)))
    return Judge(RULES[rule], Linear(reduction))


def all_models(features, keep=frozenset()):
    """In the order of `Subsets.listed`."""
    free = [feature for feature in range(features) if feature not in keep]
    return [
        keep | {feature for bit, feature in enumerate(free[::-1]) if index >> bit & 1}
        for index in range(2 ** len(free))
    ]


def by_lstsq(rule, X, y, columns):
    """A rule's textbook value, from the rows."""
    rows = len(y)

    def fit(columns, train, test):
        terms = np.column_stack([np.ones(rows), X[:, columns]])
        solution, _, rank, _ = np.linalg.lstsq(terms[train], y[train], rcond=1e-10)
        return np.square(y[test] - terms[test] @ solution).sum(), rank

    every = np.arange(rows)
    if rule == "cv":
        tests = np.array_split(every, 5)
        errors = [fit(columns, np.delete(every, test), test)[0] for test in tests]
        return 1 - np.mean(np.divide(errors, [y[test].var() * len(test) for test in tests]))
    (rss, terms), (full_rss, full_terms) = (
        fit(columns, every, every),
        fit(slice(None), every, every),
    )
    return {
        "aic": rows * log(rss / rows) + 2 * terms,
        "bic": rows * log(rss / rows) + log(rows) * terms,
        "cp": rss / full_rss * (rows - full_terms) - rows + 2 * terms,
        "adjr2": 1 - rss / (rows - terms) / y.var(ddof=1),
    }[rule]


def columns_of(judge, features):
    return [column for feature in sorted(features) for column in judge.family.spans[feature]]


def by_model(judge, features):
    if not judge.can_fit(features):
        return np.nan
    return finish(judge.evaluate(features))


def assert_same_best(found, expected, tolerance=1e-8):
    assert [best[:2] for best in found] == [best[:2] for best in expected]
    assert [best[2] for best in found] == pytest.approx([b[2] for b in expected], abs=tolerance)


def leaders(rule, models, values):
    sign = -1 if RULES[rule].higher_is_better else 1
    scored = [pair for pair in zip(models, values, strict=True) if not np.isnan(pair[1])]
    for size in sorted({len(model) for model, _ in scored}):
        rivals = [(model, value) for model, value in scored if len(model) == size]
        lowest = min(sign * value for _, value in rivals)
        level = [pair for pair in rivals if sign * pair[1] <= lowest + 1e-10]
        yield size, *min(level, key=lambda pair: sorted(pair[0]))


def both_ways(judge, monkeypatch, keep=frozenset()):
    """The result with every model scored, and by branch and bound."""
    monkeypatch.setattr(costs, "UNPRUNED", 30)
    scored = finish(best_subsets(judge, keep))
    monkeypatch.setattr(costs, "UNPRUNED", 0)
    return scored, finish(best_subsets(judge, keep))


def awkward(seed, rows=60):
    """A copy, a sum, a constant, and text columns with levels that only one fold holds."""
    X, y = sample(seed, rows, 3)
    level = np.arange(rows) % 3 + 1
    level[0], level[-1] = 0, 4
    dummies = level[:, None] == np.arange(1, 5)
    parts = [X[:, 0], X[:, 1], 3 * X[:, 0] + 7, np.full(rows, 0.1), dummies[:, 0], dummies]
    X = np.column_stack([*parts, X[:, 0] - X[:, 1], X[:, 2]])
    return X, y + level, [1, 1, 1, 1, 1, 4, 1, 1]


@pytest.mark.parametrize("rule", ["cv", *CRITERIA])
@pytest.mark.parametrize("keep", [frozenset(), frozenset({1, 5})])
def test_every_value_is_that_of_least_squares_on_the_rows(rule, keep):
    X, y = sample(1, 63, 9)
    judge = judge_of(rule, X, y, [1, 2, 1, 3, 1, 1])
    found = finish(best_subsets(judge, keep))
    models = all_models(6, keep)
    values = [by_lstsq(rule, X, y, columns_of(judge, model)) for model in models]
    assert found.count == len(models)
    np.testing.assert_allclose(found.listed, values, atol=1e-9)
    assert_same_best(found.best, list(leaders(rule, models, values)))


@pytest.mark.parametrize("rule", ["cv", "bic"])
def test_spread_and_ranks_describe_all_the_models(rule):
    models = all_models(7)
    found = finish(best_subsets(judge_of(rule, *sample(2, 60, 7)), rank_of=models[::9]))
    figures = found.listed * (-1 if rule == "cv" else 1)
    assert list(found.ranks) == [1 + (figures < one).sum() for one in figures[::9]]
    for size, spread in enumerate(found.spread):
        values = sorted(
            found.listed[[len(model) == size for model in models]], reverse=rule != "cv"
        )
        quartiles = np.interp(np.linspace(0, len(values) - 1, 5), range(len(values)), values)
        np.testing.assert_allclose(spread, quartiles, atol=1e-10)


def test_a_sampled_spread_has_exact_ends_and_close_quartiles(monkeypatch):
    judge = judge_of("cv", *sample(3, 80, 12))
    exact = finish(best_subsets(judge))
    monkeypatch.setattr("featrace.engine.subsets.leaders.SAMPLE", 300)
    sampled = finish(best_subsets(judge)).spread[6]
    values = exact.listed[np.bitwise_count(np.arange(4096)) == 6]
    assert [sampled[0], sampled[4]] == [values.min(), values.max()]
    assert [(values < cut).mean() for cut in sampled[1:4]] == pytest.approx(
        [0.25, 0.5, 0.75], abs=0.05
    )


def test_copies_share_a_rank_and_the_leftmost_leads():
    X, y = sample(4, 60, 2, true=1)
    judge = judge_of("cv", X[:, [0, 1, 1]] * [1, 1, -3], y)
    found = finish(best_subsets(judge, rank_of=[frozenset({1}), frozenset({2})]))
    assert found.best[1].features == {1}
    assert found.ranks[0] == found.ranks[1]


@pytest.mark.parametrize("rule", ["cv", *CRITERIA])
@pytest.mark.parametrize("keep", [frozenset(), frozenset({2, 5})])
def test_dependent_columns_and_absent_levels_score_as_a_single_fit_does(rule, keep, monkeypatch):
    judge = judge_of(rule, *awkward(5))
    models = all_models(8, keep)
    values = [by_model(judge, model) for model in models]
    scored, pruned = both_ways(judge, monkeypatch, keep)
    np.testing.assert_allclose(scored.listed, values, atol=1e-9, equal_nan=False)
    assert_same_best(scored.best, list(leaders(rule, models, values)))
    assert_same_best(pruned.best, scored.best)


@pytest.mark.parametrize("rule", ["cv", "aic", "adjr2"])
def test_models_too_wide_for_the_rows_have_no_value(rule):
    judge = judge_of(rule, *sample(6, 8, 10), [1, 1, 3, 1, 1, 2, 1], folds=4)
    found = finish(best_subsets(judge))
    values = [by_model(judge, model) for model in all_models(7)]
    np.testing.assert_allclose(found.listed, values, rtol=1e-9, atol=1e-12, equal_nan=True)
    assert [best.size for best in found.best] == [0, 1, 2, 3, 4, 5]
    assert np.isfinite(found.spread).all()


def test_there_is_no_best_when_the_kept_features_cannot_be_fitted():
    found = finish(best_subsets(judge_of("cv", *sample(7, 6, 8), folds=3), frozenset(range(6))))
    assert found.best == ()
    assert np.isnan(found.listed).all()


def test_keeping_every_feature_leaves_one_model():
    X, y = sample(8, 60, 3)
    found = finish(best_subsets(judge_of("cv", X, y), frozenset(range(3))))
    assert found.count == 1
    assert_same_best(found.best, [(3, {0, 1, 2}, by_lstsq("cv", X, y, [0, 1, 2]))])


@pytest.mark.parametrize("rule", CRITERIA)
@pytest.mark.parametrize("true", [0, 4, 14])
def test_branch_and_bound_finds_what_scoring_every_model_does(rule, true, monkeypatch):
    scored, pruned = both_ways(judge_of(rule, *sample(true, 90, 14, true)), monkeypatch)
    assert_same_best(pruned.best, scored.best)
    assert (pruned.listed, pruned.spread, pruned.ranks) == (None, None, None)


@pytest.mark.parametrize(("rule", "rows"), [("bic", 90), ("adjr2", 19), ("cv", 90), ("aic", 12)])
def test_asking_for_only_the_best_prunes_sooner_and_finds_the_same(rule, rows):
    judge = judge_of(rule, *sample(11, rows, 14, 6))
    every, only = (finish(best_subsets(judge, only_best=only)) for only in (False, True))
    assert_same_best(only.best, every.best)
    assert every.spread is not None
    assert (only.spread is None) == (rule != "cv" and rows > 15)


@pytest.mark.parametrize("seed", range(4))
def test_no_model_has_a_loss_under_its_floor(seed):
    cells = normal(seed, 30, 9)
    X = cells[:, :7] + seed * cells[:, 7:8]
    factor = np.linalg.qr(np.column_stack([X, X @ cells[0, :7] + cells[:, 8]]), mode="r")
    least = finish(floors(factor[None], None, None, np.array([7]))).losses[0]
    one_more = with_one_more(factor[None], 6)[0]
    for model in all_models(7):
        if 0 < len(model) < 7:
            loss = np.linalg.lstsq(factor[:, sorted(model)], factor[:, -1])[1][0]
            assert np.delete(least[len(model) - 1], sorted(model)).max() <= loss
            if set(range(len(model) - 1)) <= model and len(model) - 1 not in model:
                assert one_more[len(model) - 1] <= loss


def test_small_batches_change_nothing(monkeypatch):
    judge = judge_of("bic", *sample(9, 70, 12, true=12), [1, 2, 1, 1, 1, 2, 1, 1, 1, 1])
    expected = finish(best_subsets(judge))
    monkeypatch.setattr(batches, "BATCH_CELLS", 100)
    monkeypatch.setattr(branches, "BATCH_CELLS", 100)
    scored, pruned = both_ways(judge, monkeypatch)
    np.testing.assert_allclose(scored.listed, expected.listed, atol=1e-10)
    assert_same_best(pruned.best, expected.best)


@pytest.mark.parametrize("rule", ["cv", "bic"])
@pytest.mark.parametrize("rows", [11, 60])
@pytest.mark.parametrize("blocks", [1, 3, 8])
def test_moving_the_first_features_as_blocks_changes_nothing(rule, rows, blocks, monkeypatch):
    judge, keep = judge_of(rule, *awkward(5, rows)), frozenset({1})
    monkeypatch.setattr(every_model, "subset_plan", lambda *_: costs.SubsetPlan(0, blocks))
    values = [by_model(judge, model) for model in all_models(8, keep)]
    np.testing.assert_allclose(finish(best_subsets(judge, keep)).listed, values, atol=1e-8)


def exact_residuals(X, y, train):
    """Gram-Schmidt in fractions, which no condition number can harm."""
    columns = [[Fraction(cell) for cell in column] for column in (np.ones(len(y)), *X.T, y)]
    while len(columns) > 1:
        pivot = columns.pop(0)
        length = sum(pivot[row] ** 2 for row in train)
        for column in columns:
            slope = sum(pivot[row] * column[row] for row in train) / length
            column[:] = [cell - slope * along for cell, along in zip(column, pivot, strict=True)]
    return np.array(columns[0], dtype=float)


def test_a_condition_number_of_a_billion_leaves_seven_digits(monkeypatch):
    cells = normal(10, 50, 5)
    X = np.column_stack([cells[:, :3], cells[:, 0] + 2e-9 * cells[:, 3]])
    y = cells[:, 1] + cells[:, 3] + cells[:, 4] / 2
    assert np.linalg.cond(X) > 5e8
    every = np.arange(50)
    shares = [
        np.square(exact_residuals(X, y, np.delete(every, test))[test]).mean() / y[test].var()
        for test in np.array_split(every, 5)
    ]
    found = finish(best_subsets(judge_of("cv", X, y)))
    assert found.best[-1].value == pytest.approx(1 - np.mean(shares), abs=1e-7)

    def adjusted(model):
        rss = np.square(exact_residuals(X[:, sorted(model)], y, every)).sum()
        return 1 - rss / (49 - len(model)) / y.var(ddof=1)

    expected = list(leaders("adjr2", all_models(4), map(adjusted, all_models(4))))
    for found in both_ways(judge_of("adjr2", X, y), monkeypatch):
        assert_same_best(found.best, expected, tolerance=1e-7)


def test_thirty_features_give_the_best_pair_and_the_truth():
    X, y = sample(11, 300, 30, true=5)
    judge = judge_of("bic", X, y)
    found = finish(best_subsets(judge))
    pair = min(combinations(range(30), 2), key=lambda model: by_model(judge, model))
    assert found.count == 2**30
    assert [best.size for best in found.best] == list(range(31))
    assert found.best[2].features == set(pair)
    assert found.best[5].features == set(range(25, 30))


def test_a_perfect_fit_has_no_aic_and_its_ties_go_left():
    X, _ = sample(12, 80, 24)
    y = X[:, 20] - X[:, 22]
    with pytest.raises(PerfectFitError):
        finish(best_subsets(judge_of("aic", X, y)))
    found = finish(best_subsets(judge_of("adjr2", X, y)))
    assert_same_best(found.best[2:5:2], [(2, {20, 22}, 1), (4, {0, 1, 20, 22}, 1)])


@pytest.mark.parametrize("rule", ["cv", "aic"])
def test_too_many_features_are_refused_before_any_work(rule):
    limit = {"cv": 24, "aic": 30}[rule]
    race = table_race(*sample(13, 60, limit + 2), rule=rule)
    with pytest.raises(InputError, match=f"With {limit + 1} features .* up to {limit} features"):
        next(subsets(race.dataset, race.judge, frozenset({0})))
    assert next(subsets(race.dataset, race.judge, frozenset({0, 1}))) < 1


@pytest.mark.parametrize("rule", ["cv", "aicc"])
@pytest.mark.parametrize("rows", [12, 60])
@pytest.mark.parametrize("kept", [0, 2, 6, 7, 8])
def test_any_family_scores_every_model_by_its_flips(rule, rows, kept, monkeypatch):
    judge, keep = judge_of(rule, *awkward(5, rows)), frozenset(range(kept))
    expected = finish(best_subsets(judge, keep))
    monkeypatch.delattr(Linear, "score_subsets")
    found = finish(best_subsets(judge, keep))
    np.testing.assert_allclose(found.listed, expected.listed, atol=1e-8)
    np.testing.assert_allclose(found.spread, expected.spread, atol=1e-8)
    assert_same_best(found.best, expected.best)


@pytest.mark.parametrize(("rule", "rows", "true"), [("cv", 60, 3), ("cv", 10, 3), ("bic", 600, 17)])
def test_progress_rises_to_one(rule, rows, true):
    shares = list(best_subsets(judge_of(rule, *sample(14, rows, 17, true))))
    assert len(shares) > 10
    assert all(0 <= earlier <= later <= 1 for earlier, later in pairwise(shares))
    assert shares[-1] == 1
