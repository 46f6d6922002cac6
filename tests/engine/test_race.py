"""The engine against a slow race. These need only numpy, so they also run inside Pyodide."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from featrace.engine.race import Race
from featrace.engine.rules import CV
from featrace.engine.search import Look
from featrace.messages import InputError
from tests import slow
from tests.races import FOUR, flips, sample_race, table_race


def generated(seed=0, rows=120, features=6):
    random = np.random.RandomState(seed)
    X = random.standard_normal((rows, features))
    return X, X[:, 0] - X[:, 1] + 0.5 * X[:, 2] + random.standard_normal(rows)


def worst_chip_error(race):
    X, y, spans = race.dataset.X, race.dataset.y, race.family.spans
    errors = [
        abs(
            look.judgement.values[feature]
            - slow.cv_r2(
                X, y, [c for f in look.features ^ {feature} for c in spans[f]], race.folds.tests
            )
        )
        for looks in race.tracks.values()
        for look in looks
        for feature in range(len(spans))
    ]
    return max(errors)


@pytest.mark.parametrize("data", [*FOUR, "crowd"])
def test_moves_counts_and_winner_equal_a_slow_race(data):
    for seed in range(1, 13):
        race = sample_race(data, seed)
        X, y, tests = race.dataset.X, race.dataset.y, np.array_split(np.arange(200), 5)
        score = cache(lambda model, X=X, y=y, t=tests: slow.cv_r2(X, y, sorted(model), t))
        endings = {method: slow.search(method, score, X.shape[1]) for method in race.tracks}
        for method, (moves, model, cv_r2, scored) in endings.items():
            last = race.finals[method]
            assert (flips(race, method), last.features, last.models_scored) == (
                moves,
                model,
                scored,
            )
            assert last.cv_r2 == pytest.approx(cv_r2, abs=1e-12)
        assert race.verdict.winner == slow.winner(endings)


def test_three_kept_of_eight_cost_27_34_and_33_models():
    assert [look.models_scored for look in sample_race("few").finals.values()] == [27, 34, 33]


def test_stepwise_drops_rooms_once_beds_and_baths_are_in():
    race = sample_race("stand-in")
    moves = [race.dataset.names[move] for move in flips(race, "stepwise")]
    assert moves[0] == moves[-1] == "rooms"
    assert {"beds", "baths"} <= set(moves)


@pytest.mark.parametrize("folds", [2, 5, 7, 12])
@pytest.mark.parametrize("widths", [None, [2, 1, 3]])
def test_uneven_folds_and_features_of_several_columns(folds, widths):
    assert worst_chip_error(table_race(*generated(rows=123), widths, folds)) < 1e-12


@pytest.mark.parametrize("widths", [None, [1, 2, 3, 2]])
def test_copies_sums_constants_and_rare_levels_score_as_least_squares(widths):
    X, y = generated(features=8)
    X[:, 4], X[:, 5], X[:, 6], X[:, 7] = X[:, 0], X[:, 1] - 3 * X[:, 2], 0.1, 0
    X[3, 7] = 1
    assert worst_chip_error(table_race(X, y, widths)) < 1e-12


def test_of_two_copies_the_leftmost_is_added_and_the_leftmost_removed():
    X, y = generated()
    race = table_race(np.column_stack([X[:, 0], 7 * X[:, 0] + 1, X[:, 1]]), y)
    assert race.finals["forward"].features == {0, 2}
    assert race.finals["backward"].features == {1, 2}


def test_a_difference_of_large_decimals_is_dependent_not_faint():
    X, y = generated()
    start = np.round(1.7e9 + 50 * X[:, 0], 2)
    length = np.round(10 * X[:, 1], 2)
    race = table_race(np.column_stack([start, np.round(start + length, 2), length]), y)
    assert np.abs(race.tracks["backward"][0].judgement.numbers).max() < 1e-7


@pytest.mark.parametrize("degree", [10, 12, 13])
def test_powers_of_one_column_keep_seven_digits(degree):
    random = np.random.RandomState(1)
    x = random.uniform(0, 1, 300)
    X, y = (
        x[:, None] ** np.arange(1, degree + 1),
        np.sin(14 * x) + 0.1 * random.standard_normal(300),
    )
    assert np.linalg.cond((X - X.mean(axis=0)) / X.std(axis=0)) > 5e6
    assert worst_chip_error(table_race(X, y)) < 1e-7


def test_extreme_units_and_offsets_change_nothing():
    X, y = generated()
    X = np.round(X * 1024) / 1024  # so that adding the offset is exact
    plain = table_race(X, y)
    wild = table_race(X * [1e200, 1e-200, 1, 1e9, 1, 1] + [0, 0, 2.0**32, 0, 0, 0], y * 1e-170)
    for method, look in plain.finals.items():
        assert flips(wild, method) == flips(plain, method)
        assert wild.finals[method].cv_r2 == pytest.approx(look.cv_r2, abs=1e-12)


def test_with_more_features_than_rows_backward_cannot_start_or_win():
    race = table_race(*generated(rows=15, features=30), threshold=0.0)
    assert race.tracks["backward"] == ()
    assert race.verdict.winner != "backward"
    for look in race.finals.values():
        assert len(look.features) <= 11
        assert np.isfinite(look.judgement.values).all()


def test_a_model_may_end_empty_or_full():
    X, y = generated(rows=2000)
    assert {look.features for look in table_race(X[:, 4:], y).finals.values()} == {frozenset()}
    assert {look.features for look in table_race(X[:, :1], y).finals.values()} == {frozenset({0})}


def test_a_kept_feature_is_in_every_model_and_is_never_scored():
    race = table_race(*generated(), keep=("x5",))
    assert all(5 in look.features for looks in race.tracks.values() for look in looks)
    assert {looks[0].models_scored for looks in race.tracks.values()} == {6}


@pytest.mark.parametrize("rule", ["aic", "bic", "cp", "p"])
def test_rules_that_need_an_error_say_so_on_a_perfect_fit(rule):
    X, _ = generated()
    with pytest.raises(InputError, match="fit the target perfectly"):
        table_race(X, X[:, 0] - X[:, 1], rule=rule)


@pytest.mark.parametrize("rule", ["cv", "adjr2"])
def test_other_rules_find_a_perfect_fit(rule):
    X, _ = generated()
    assert table_race(X, X[:, 0] - X[:, 1], rule=rule).finals["forward"].features == {0, 1}


def test_cp_says_so_when_the_full_model_leaves_no_error():
    with pytest.raises(InputError, match="too few rows"):
        table_race(*generated(rows=15, features=30), rule="cp")


def test_p_values_that_underflow_are_still_ordered():
    X, _ = generated(rows=20_000)
    race = table_race(X[:, :2], X[:, 0] + 1.2 * X[:, 1] + 0.01 * X[:, 5], rule="p")
    assert race.tracks["forward"][0].judgement.values[:2].tolist() == [0, 0]
    assert flips(race, "forward") == [1, 0]


def test_a_search_never_returns_to_a_set_that_it_has_held():
    for seed in range(1, 20):
        for looks in sample_race("noise", seed, threshold=0.0).tracks.values():
            assert len({look.features for look in looks}) == len(looks)


@pytest.mark.parametrize(
    ("endings", "winner", "reason"),
    [
        ([(0.80, 2, 9), (0.8051, 5, 99), (0.7, 1, 1)], "backward", "score"),
        ([(0.80, 2, 99), (0.805, 5, 9), (0.7, 1, 1)], "forward", "features"),
        ([(0.80, 3, 9), (0.80, 2, 34), (0.80, 2, 33)], "stepwise", "work"),
        ([(0.70, 2, 9), (0.80, 2, 9), (0.803, 2, 9)], "backward", "order"),
    ],
)
def test_the_winner_is_decided_by_score_size_work_and_order(endings, winner, reason):
    tracks = {
        method: (
            Look(frozenset((method, f) for f in range(size)), score, None, None, None, None, work),
        )
        for method, (score, size, work) in zip(
            ("forward", "backward", "stepwise"), endings, strict=True
        )
    }
    assert Race(SimpleNamespace(rule=CV), frozenset(), tracks).verdict[:2] == (winner, reason)


@pytest.mark.parametrize("widths", [None, [2, 1, 2, 1]])
def test_a_models_score_does_not_depend_on_the_path_to_it(widths):
    """Two columns agree on one fold's training rows and differ on its held-out rows."""
    X, y = generated()
    X[24:, 0] = X[24:, 5]
    y += 3 * X[:, 5]
    race = table_race(X, y, widths, threshold=0.0)
    for looks in race.tracks.values():
        for look in looks:
            afresh = [
                race.fold_scores(look.features ^ {feature}).mean()
                for feature in range(len(race.dataset.names))
            ]
            assert look.judgement.values[:-1] == pytest.approx(afresh, abs=1e-10)
