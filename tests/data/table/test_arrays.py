"""Numeric arrays are used as they are."""

import numpy as np
import pandas as pd
import pytest

from featrace.data.table import Choices
from featrace.data.table.arrays import from_arrays, name_of
from featrace.messages import InputError


def test_a_finite_array_is_not_copied_and_loses_no_column():
    X, y = np.column_stack([np.arange(30.0), np.ones(30)]), np.arange(30.0)
    found = from_arrays(X, y)
    assert found.X is X
    assert found.y is y
    assert (found.names, found.target, found.kept_rows) == (("x0", "x1"), "y", None)


def test_rows_with_nan_are_dropped_and_counted():
    X = [[1, 2], [np.nan, 4], [5, 6], [7, 8], [3, 1]]
    found = from_arrays(X, [1, 2, 3, np.nan, 7], ["a", "b"], Choices(missing="drop"))
    assert (found.X.tolist(), found.y.tolist()) == ([[1, 2], [5, 6], [3, 1]], [1, 3, 7])
    assert (found.kept_rows.tolist(), found.rows_dropped) == ([0, 2, 4], 2)
    assert found.missing == {"a": 1, "y": 1}


@pytest.mark.parametrize("rows", [60, 2345])
@pytest.mark.parametrize("order", "CF")
def test_a_missing_code_is_found_in_any_row_of_an_array(rows, order):
    for row in (0, rows - 1):
        X = np.array(np.random.RandomState(0).standard_normal((rows, 3)), order=order)
        X[row, 1] = -999
        found = from_arrays(X, X[:, 0])
        assert (found.missing, len(found.y), X[row, 1]) == ({"x1": 1}, rows - 1, -999)


def test_a_column_is_found_by_its_label_before_its_place():
    frame = pd.DataFrame(np.eye(4), columns=[1, 2, 3, 4])
    assert [name_of(3, frame), name_of(3, np.eye(4)), name_of("a", frame)] == ["3", "x3", "a"]
    with pytest.raises(InputError, match='no column "0"'):
        name_of(0, frame)


def test_huge_values_are_not_taken_for_infinite():
    assert from_arrays(np.full((3, 2), 1e308), [1, 2, 3]).kept_rows is None


def test_lists_of_whole_numbers_and_a_column_vector_become_floats():
    found = from_arrays([4, 7, 5], [[True], [False], [True]])
    assert (found.X.dtype, found.X.shape, found.y.tolist()) == (np.float64, (3, 1), [1, 0, 1])


def test_lists_with_text_and_none_are_judged_like_a_file():
    X = [[1.234, "a"], [None, "b"], [5.678, "a"], [2.0, "b"], [9.0, "a"]]
    found = from_arrays(X, [1, 2, 3, 4, 7], choices=Choices(missing="drop"))
    assert found.X.tolist() == [[1.234, 0], [5.678, 0], [2, 1], [9, 0]]
    assert (found.levels, found.missing) == ({"x1": ("a", "b")}, {"x0": 1})


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[1], [np.inf]], [1, 2], {}, 'Row 2, column "x0": "inf"'),
        ([[1], [2]], [-np.inf, 2], {}, 'Row 1, column "y": "-inf"'),
        ([[1], [2]], [1, 2, 3], {}, "X has 2 rows, but y has 3"),
        ([[1], [2], [4]], ["a", "b", "c"], {}, "cannot be the target"),
        ([[1], [2]], [[1, 2], [3, 4]], {}, "y has the shape"),
        ([[1], [2]], None, {}, "y has the shape"),
        ([[1], [2, 3]], [1, 2], {}, "differ in length"),
        ([[1j], [2]], [1, 2], {}, "complex"),
        (np.ones((2, 0)), [1, 2], {}, "X has the shape"),
        (np.ones((0, 2)), [], {}, "too few rows"),
        ([[np.nan], [2]], [1, np.nan], {}, "Too few rows are complete"),
        ([[1], [2]], [1, 2], {"names": ["a", "b"]}, "2 names"),
        (np.ones((2, 501)), [1, 2], {}, "501 features"),
    ],
)
def test_unusable_arrays_are_refused_with_the_cause(X, y, options, message):
    with pytest.raises(InputError, match=message):
        from_arrays(X, y, **options)
