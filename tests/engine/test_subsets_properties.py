"""Best subsets of generated tables, against scikit-learn and against fitting each model alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from featrace.engine.subsets.search import best_subsets
from featrace.jobs import finish
from tests.engine.test_subsets import (
    CRITERIA,
    all_models,
    assert_same_best,
    both_ways,
    by_model,
    judge_of,
    sample,
)

KINDS = ["number", "number", "number", "text", "rare text", "copy", "sum", "constant"]
SEEDS = st.integers(0, 10**6)
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def mixed_table(seed, rows, kinds):
    """Features of the given kinds in any units, and a target that depends on about half."""
    draw = np.random.RandomState(seed)
    shared = draw.normal(size=(rows, 1)) * draw.choice([0, 1, 5])
    parts = [shared + draw.normal(size=(rows, 1))]
    for kind in kinds:
        earlier = np.hstack(parts)
        picked = earlier[:, draw.randint(earlier.shape[1], size=2)]
        chances = [0.02, 0.48, 0.48, 0.02] if kind == "rare text" else [0.3, 0.3, 0.4]
        levels = draw.choice(len(chances), size=(rows, 1), p=chances)
        made = {
            "number": shared + draw.normal(size=(rows, 1)),
            "copy": picked[:, :1],
            "sum": picked @ [[1.0], [0.37]],
            "constant": np.ones((rows, 1)),
        }
        parts.append(made.get(kind, levels == np.arange(1, len(chances))))
    X = np.hstack(parts)
    y = X @ draw.choice([0, 0, 1, -1], size=X.shape[1]) + draw.normal(size=rows)
    return X * 10.0 ** draw.randint(-6, 7, size=X.shape[1]), y, [part.shape[1] for part in parts]


def test_values_are_those_of_cross_val_score():
    X, y = sample(0, 83, 4)
    found = finish(best_subsets(judge_of("cv", X, y)))
    expected = [
        cross_val_score(LinearRegression(), X[:, sorted(model)], y, cv=5).mean()
        for model in all_models(4)[1:]
    ]
    np.testing.assert_allclose(found.listed[1:], expected, atol=1e-10)


@quick
@given(
    SEEDS,
    st.integers(6, 70),
    st.lists(st.sampled_from(KINDS), min_size=2, max_size=5),
    st.sampled_from(["cv", "adjr2"]),
    st.frozensets(st.integers(0, 2), max_size=2),
)
def test_each_model_scores_as_it_does_alone(seed, rows, kinds, rule, keep):
    judge = judge_of(rule, *mixed_table(seed, rows, kinds))
    expected = [by_model(judge, model) for model in all_models(len(kinds) + 1, keep)]
    found = finish(best_subsets(judge, keep))
    np.testing.assert_allclose(found.listed, expected, rtol=1e-7, atol=1e-9)


@quick
@given(
    SEEDS,
    st.integers(2, 80),
    st.lists(st.sampled_from(KINDS), min_size=4, max_size=13),
    st.sampled_from(CRITERIA),
    st.frozensets(st.integers(0, 3), max_size=2),
)
def test_pruning_loses_no_leader(seed, spare_rows, kinds, rule, keep):
    columns = 1 + sum({"text": 2, "rare text": 3}.get(kind, 1) for kind in kinds)
    judge = judge_of(rule, *mixed_table(seed, columns + spare_rows, kinds))
    with pytest.MonkeyPatch.context() as monkeypatch:
        scored, pruned = both_ways(judge, monkeypatch, keep)
    assert pruned.ranks is None
    assert_same_best(pruned.best, scored.best, tolerance=1e-6)
