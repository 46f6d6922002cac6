"""Rare levels, nested categories and copies: a fold often cannot tell such columns apart."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import featrace
from featrace.engine.folds import blocks
from featrace.engine.linear.factors import reduce
from featrace.engine.linear.family import Linear
from featrace.engine.linear.model import LinearModel
from featrace.engine.rules import CV, Judge
from featrace.engine.subsets.search import best_subsets
from featrace.jobs import finish
from tests.races import table_race

ROWS = 60


def tangle(seed):
    """Each feature's columns, the target, and an order of precedence."""
    random = np.random.RandomState(seed)
    city = random.choice(7, ROWS, p=[0.02, 0.3, 0.3, 0.3, 0.03, 0.03, 0.02])
    almost_city = np.where(random.rand(ROWS) < 0.03, 1, city)
    kind = random.choice(4, ROWS, p=[0.03, 0.6, 0.34, 0.03])
    categories = [city, city // 3, almost_city // 2, kind, np.where(city == 6, 2, kind % 2)]
    first, second = random.standard_normal((2, ROWS))
    numbers = [first, second, first + second, first + (city == 0), 3.0 * (kind == 3)]
    features = [np.eye(codes.max() + 2)[codes][:, 1:-1] for codes in categories if codes.any()]
    features += [column[:, None] for column in numbers]
    features = [features[place] for place in random.permutation(len(features))]
    y = first + 0.5 * city + kind + random.standard_normal(ROWS)
    return features, y, random.permutation(len(features)).tolist()


def by_the_book(features, y, ordered, test):
    """A fold's squared error and rank, from the columns that add rank when taken in order."""
    train = np.setdiff1d(np.arange(ROWS), test)
    design = np.ones((ROWS, 1))
    for column in (column for feature in ordered for column in features[feature].T):
        wider = np.column_stack([design, column])
        if np.linalg.matrix_rank(wider[train], tol=1e-9) == wider.shape[1]:
            design = wider
    errors = y[test] - design[test] @ np.linalg.lstsq(design[train], y[train])[0]
    return errors @ errors, design.shape[1] - 1


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.booleans(), st.lists(st.integers(0, 8), max_size=14))
@example(seed=1258, from_full=True, path=[0, 0])  # a feature returns to a place that was filled
def test_every_flip_scores_as_least_squares_in_order_of_precedence(seed, from_full, path):
    features, y, precedence = tangle(seed)
    folds, widths = blocks(ROWS, 3), [feature.shape[1] for feature in features]
    reduction = finish(reduce(np.hstack(features), y, widths, folds, precedence))
    model = LinearModel(reduction.cv, range(len(features)) if from_full else ())
    for feature in path:
        finish(model.sweep())
        model = model.flip(feature)
    errors, ranks = finish(model.flip_errors())
    for place, flipped in enumerate([*({feature} for feature in range(len(features))), set()]):
        ordered = [feature for feature in precedence if feature in model.features ^ flipped]
        expected = [by_the_book(features, y, ordered, test) for test in folds.tests]
        in_own_units = errors[:, place] * reduction.scales[-1] ** 2
        assert in_own_units == pytest.approx([error for error, _ in expected], rel=1e-9)
        assert ranks[place] == expected[0][1]


def timestamps(longest):
    """Short events over a year, in milliseconds: a duration is a billionth of a start's spread."""
    random = np.random.RandomState(0)
    start, duration = np.round([1.7e12 + 3e10 * random.rand(100), longest * random.rand(100)])
    X = np.column_stack([duration, start, start + duration])
    return X, 3 * duration / longest + random.standard_normal(100)


@pytest.mark.parametrize("rule", ["cv", "aic"])
@pytest.mark.parametrize("longest", [20, 2000])
def test_a_duration_adds_nothing_to_its_start_and_end(rule, longest):
    backward = table_race(*timestamps(longest), rule=rule).tracks["backward"]
    assert backward[0].judgement.numbers == pytest.approx([0, 0, 0], abs=1e-5)


def test_a_note_names_even_the_smallest_source_of_a_column():
    notes = featrace.race(*timestamps(2000), names=["duration", "start", "end"]).notes
    assert notes[-1].startswith("“end” follows exactly from “duration” and “start”,")


@pytest.mark.parametrize("seed", range(3))
def test_best_subset_and_the_race_agree_at_the_edge_of_dependence(seed):
    random = np.random.RandomState(seed)
    x = random.uniform(1, 2, 60)
    X, y = x[:, None] ** np.arange(1, 12), np.sin(6 * (x - 1)) + 0.1 * random.standard_normal(60)
    for best in featrace.subsets(X, y)["best"]:
        forced = featrace.select(X, y, method="forward", keep=best["features"], threshold=1)
        assert forced.cv_r2 == pytest.approx(best["value"], abs=1e-4)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 10_000))
def test_best_subset_may_reorder_features_but_scores_them_by_precedence(seed):
    features, y, precedence = tangle(seed)
    features[seed % 9] = np.random.RandomState(seed).standard_normal((ROWS, 8))  # wide and apart
    features, precedence = features[:8], [feature for feature in precedence if feature < 8]
    widths = [feature.shape[1] for feature in features]
    judge = Judge(
        CV, Linear(finish(reduce(np.hstack(features), y, widths, blocks(ROWS, 3), precedence)))
    )
    models = [frozenset(f for f in range(8) if key >> (7 - f) & 1) for key in range(256)]
    expected = [finish(judge.evaluate(model)) for model in models]
    assert finish(best_subsets(judge)).listed == pytest.approx(expected, abs=1e-9)
