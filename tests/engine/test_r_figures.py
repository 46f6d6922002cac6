"""The example tables against R's step, lm and leaps. r_figures.R wrote the answers."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import featrace
from featrace.data import examples
from featrace.engine.linear import costs

FIGURES = pd.read_csv(Path(__file__).with_name("r_figures.csv"), dtype={"name": str})
TARGETS = {"hitters": "Salary", "penguins": "body_mass_g", "longley": "TOTEMP"}
each_table = pytest.mark.parametrize("table", TARGETS)


@cache
def rows_of(table):
    rows = pd.read_csv(Path(examples.__file__).with_name(f"{table}.csv")).dropna()
    return rows.drop(columns=[TARGETS[table], "Obs"], errors="ignore"), rows[TARGETS[table]]


def columns_of(table):
    """As R makes them: a 0/1 column for each level but the first, in the feature's place."""
    X, y = rows_of(table)
    parts = [pd.get_dummies(X[[name]], prefix_sep="", drop_first=True) for name in X]
    columns = pd.concat(parts, axis=1)
    return columns.to_numpy(float), y.to_numpy(float), list(columns)


def in_r(table, figure):
    found = FIGURES[(FIGURES.table == table) & (FIGURES.figure == figure)]
    assert len(found)
    return list(found.name), pytest.approx(list(found.value), rel=1e-8, abs=1e-8)


@each_table
@pytest.mark.parametrize("rule", ["aic", "bic"])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_the_moves_and_their_figures_are_those_of_step(table, rule, direction):
    method = "stepwise" if direction == "both" else direction
    moves = featrace.select(*rows_of(table), method=method, rule=rule, cv=5).moves
    written = [f"{'+' if move['action'] == 'add' else '-'} {move['feature']}" for move in moves]
    assert (written, [move["value"] for move in moves]) == in_r(table, f"{rule} {direction}")


@each_table
def test_coefficients_and_standard_errors_are_those_of_lm(table):
    X, y, names = columns_of(table)
    full = featrace.select(X, y, names=names, keep=names, cv=5)
    estimates = [full.intercept, *full.coefficients.values()]
    assert (["(Intercept)", *full.coefficients], estimates) == in_r(table, "coefficient")
    errors = [full.standard_errors[name] for name in names]
    assert errors == pytest.approx(in_r(table, "standard error")[1].expected[1:], rel=1e-8)


def bits(features, names):
    return "".join(str(int(name in features)) for name in names)


@each_table
@pytest.mark.parametrize("unpruned", [0, 30], ids=["pruned", "every model"])
def test_the_best_of_each_size_is_that_of_leaps(table, unpruned, monkeypatch):
    monkeypatch.setattr(costs, "UNPRUNED", unpruned)
    X, y, names = columns_of(table)
    best = featrace.subsets(X, y, names=names, rule="cp", cv=5)["best"]
    ours = [bits(model["features"], names) for model in best], [model["value"] for model in best]
    assert ours == in_r(table, "cp exhaustive")


@each_table
@pytest.mark.parametrize("method", ["forward", "backward"])
def test_a_search_to_each_size_ends_on_the_model_of_leaps(table, method):
    X, y, names = columns_of(table)
    ends = [
        featrace.select(X, y, names=names, method=method, rule="cp", size=size, cv=5).features
        for size in np.arange(len(names)) + 1
    ]
    assert [bits(features, names) for features in ends] == in_r(table, f"cp {method}")[0]
