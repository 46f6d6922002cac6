"""New rows are read as the raced ones were."""

import io

import numpy as np
import pandas as pd
import pytest

from featrace.data.table.arrays import from_arrays
from featrace.data.table.new_rows import encode
from featrace.messages import InputError
from tests.data.table.tables import dataset

TEXT = "id,age,size,city,zone,y\n" + "".join(
    f"{n},{999 if n < 3 else 20 + n},{n * n % 7} kg,{['Rome', 'Oslo', ''][n % 3]},0{n % 2}5,{n % 5}\n"
    for n in range(20)
)
RACED = dataset(TEXT)
ROW = {"age": 30, "size": "2 kg", "city": "Oslo", "zone": "015"}


@pytest.mark.parametrize("types", [None, str])
def test_the_raced_rows_give_the_raced_matrix_in_any_order_of_columns(types):
    frame = pd.read_csv(io.StringIO(TEXT), dtype=types)
    np.testing.assert_array_equal(encode(RACED, frame[frame.columns[::-1]]), RACED.X)
    np.testing.assert_array_equal(encode(RACED, frame.drop(columns="y").to_numpy()), RACED.X)


@pytest.mark.parametrize(
    "row",
    [ROW, pd.Series(ROW), list(ROW.values()), ROW | {"size": [2], "city": " OSLO", "zone": 15}],
)
def test_one_row_can_come_in_many_forms(row):
    assert encode(RACED, row).tolist() == [[30, 0, 2, 0, 0, 1]]


def test_only_the_models_features_are_needed():
    assert encode(RACED, {"size": [3, 4]}, ["size"])[:, 2].tolist() == [3, 4]


def test_a_gap_that_the_race_never_met_gives_no_number():
    matrix = encode(RACED, ROW | {"size": None, "zone": "NA"})
    assert np.isnan(matrix[0]).tolist() == [False, False, True, False, False, True]


def test_an_arrays_columns_go_by_place():
    X = np.random.RandomState(0).standard_normal((9, 3))
    np.testing.assert_array_equal(encode(from_arrays(X, X[:, 0]), X[:2]), X[:2])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROW | {"city": ["Rome", "Bern"]}, 'Row 2, column "city": the model has never seen "Bern"'),
        ({"age": 30}, 'needs "size", "city", "zone"'),
        (ROW | {"age": "old"}, '"old" is not a number'),
        (ROW | {"size": "2 lb"}, "does not have the unit"),
        (ROW | {"age": [1, 2], "size": [1, 2, 3]}, "differ in length"),
        (np.ones((2, 3)), "3 columns without names"),
    ],
)
def test_rows_that_cannot_be_read_are_refused_with_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        encode(RACED, rows)
