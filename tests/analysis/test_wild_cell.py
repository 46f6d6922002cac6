"""A lone wild cell is named where it decides the result, and nowhere else."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

import featrace
from tests import reference
from tests.analysis.examples import example


def wild_cell(X, y, **options):
    return featrace.race(X, y, **options).to_dict(honest=False)["wild_cell"]


@pytest.mark.parametrize("rule", ["cv", "aic"])
@pytest.mark.parametrize(("column", "factor"), [("bmi", 10), ("bp", -10), ("target", 100)])
def test_a_slip_is_named_with_its_row(column, factor, rule):
    table = load_diabetes(as_frame=True, scaled=False).frame
    table.loc[100, column] *= factor
    table.loc[3, "age"] = np.nan  # a dropped row must not shift the count
    X, y = table.drop(columns="target"), table["target"]
    found = wild_cell(X, y, rule=rule)
    assert (found["row"], found["column"], found["value"]) == (101, column, table.loc[100, column])
    assert found["without"]["cv_r2"] == pytest.approx(0.49, abs=0.02)
    assert wild_cell(X, y, rule=rule, exclude_rows=[101]) is None


def test_the_note_says_what_changes():
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    X.loc[100, "bmi"] *= 10
    note = featrace.race(X, y).notes[-1]
    assert "In row 101, “bmi” is 280, where the others run from 18 to 42.2" in note
    assert "The model gains “bmi”" in note


def test_a_row_that_makes_a_relation_out_of_nothing_is_named():
    random = np.random.default_rng(0)
    X, y = random.standard_normal((60, 3)), random.standard_normal(60)
    X[9, 1], y[9] = 40, 40
    assert wild_cell(X, y, rule="bic")["without"]["removed"] == ["x1"]


def test_the_far_end_of_a_long_tail_is_let_be():
    for seed in range(40):
        random = np.random.default_rng(seed)
        X = np.exp(random.standard_normal((150, 6)))
        assert wild_cell(X, X[:, :3].sum(axis=1) + 2 * random.standard_normal(150)) is None


def test_a_wild_cell_in_a_useless_column_is_let_be():
    sample = featrace.simulate("few")
    useless = next(f for f, name in enumerate(sample.names) if name not in sample.truth)
    X = sample.X.copy()
    X[7, useless] = 50.5 * X[:, useless].max()
    assert wild_cell(X, sample.y) is None


@pytest.mark.parametrize(
    ("name", "target"), [("hitters", "Salary"), ("penguins", "sex"), ("longley", "TOTEMP")]
)
def test_the_examples_raise_no_alarm(name, target):
    assert wild_cell(*example(name, target)) is None


@pytest.mark.parametrize("case", reference.cases(), ids=lambda case: case["name"])
def test_the_reference_tables_raise_no_alarm(case):
    assert wild_cell(*reference.design(case)[:2]) is None
