"""The user's choices turn a table into numeric features."""

import json
from pathlib import Path

import numpy as np
import pytest

from featrace.data import examples
from featrace.data.table import find_name, suggest_target
from featrace.messages import InputError
from tests.data.table.tables import dataset, notes, read

REFERENCE = Path(__file__).parents[4] / "shared" / "reference"
CARS = """\
id,doors,fuel,seats,y
1,4,gas,2,10
2,2,diesel,5,12
3,4,wood,4+,
4,,gas,2,9
5,5,electric,5,20
6,4,gas,4+,11
7,2,gas,2,7
"""


def test_incomplete_rows_are_dropped_once_and_counted_by_column():
    found = dataset(CARS, exclude=["seats"], missing="drop")
    assert (found.rows_dropped, found.missing) == (2, {"doors": 1, "y": 1})
    assert found.kept_rows.tolist() == [0, 1, 4, 5, 6]
    assert found.y.tolist() == [10, 12, 20, 11, 7]
    assert "Set aside “id”: It holds IDs. Left out: “seats”." in notes(found)


def test_a_column_that_is_left_out_costs_no_rows():
    assert dataset(CARS, exclude=["seats", "doors"]).rows_dropped == 1


def test_the_commonest_level_is_the_baseline_and_a_dropped_level_has_no_column():
    found = dataset(CARS, exclude=["seats"], missing="drop")
    assert found.levels == {"fuel": ("gas", "diesel", "electric")}
    assert found.X.tolist() == [[4, 0, 0], [2, 1, 0], [5, 0, 1], [4, 0, 0], [2, 0, 0]]


def test_numbers_and_faulty_columns_can_be_marked_as_categories():
    found = dataset(CARS, exclude=["fuel"], categories=["doors", "seats"], missing="drop")
    assert found.levels == {"doors": ("2", "4", "5"), "seats": ("2", "4+", "5")}
    assert found.X[:, :2].tolist() == [[1, 0], [0, 0], [0, 1], [1, 0], [0, 0]]


def test_a_column_can_be_brought_back():
    found = dataset(CARS, exclude=["seats"], include=["id"], missing="drop")
    assert (found.X[:, 0].tolist(), found.set_aside) == ([1, 2, 5, 6, 7], {})


def test_a_forced_column_is_brought_back():
    found = dataset(CARS, exclude=["seats"], keep=["ID"])
    assert (found.names[0], found.keep, found.excluded) == ("id", ("id",), ("seats",))


def test_rows_are_left_out_by_the_numbers_that_a_spreadsheet_shows():
    found = dataset("Cars\n\n" + CARS, exclude=["seats"], without_rows=[5, 10])
    assert (found.row_numbers.tolist(), found.y.tolist()) == ([4, 7, 8, 9], [10, 9, 20, 11])
    assert (found.rows_given, found.rows_dropped) == (7, 1)
    assert "Rows 5 and 10 are left out" in notes(found)


def test_a_column_that_varies_only_in_dropped_rows_is_set_aside():
    found = dataset("x,k,c,y\n4,1,a,2\n7,1,a,3\n5,1,a,9\n6,2,b,\n")
    assert (found.names, list(found.set_aside), found.levels) == (("x",), ["k", "c"], {})


def test_a_target_may_look_like_row_numbers():
    assert dataset(CARS, "id", exclude=["seats", "y", "doors"]).y.tolist() == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("table", "choices", "message"),
    [
        (CARS, {"target": "fuel"}, 'Column "fuel" cannot be the target.*row 2 has "gas"'),
        (CARS, {"target": "seats"}, r'Row 4, column "seats": "4\+" is not a number'),
        (CARS, {"target": "dors"}, 'nearest names are: "doors"'),
        (CARS, {"exclude": ["seat"]}, 'nearest names are: "seats"'),
        (CARS, {"exclude": ["y"]}, "is the target"),
        (CARS, {"categories": ["id"]}, '"id" cannot be a category'),
        (CARS, {"exclude": ["doors", "fuel", "seats"]}, '"id": It holds IDs'),
        ("x,k,y\n4,1,2\n7,1,3\n5,1,9\n", {"include": ["k"]}, '"k" cannot be a feature'),
        ("x,k,y\n4,1,2\n7,1,3\n5,1,9\n", {"keep": ["k"]}, '"k" cannot be a feature'),
        ("x,k,y\n4,1,2\n7,1,3\n5,1,9\n6,2,\n", {"keep": ["k"]}, '"k" cannot be a feature'),
        (CARS, {"keep": ["fuel"], "exclude": ["fuel"]}, "both forced in and left out"),
        (CARS, {"missing": "some"}, 'missing must be "keep" or "drop"'),
        (CARS, {"group": "fuel", "shuffle": True}, "Choose one"),
        (CARS, {"exclude": ["seats"], "without_rows": [1]}, "no row 1"),
        ("x,y\n4,1\n7,2\n", {}, "too few rows"),
        ("x,y\n4,1\n7,\n,3\n5,2\n", {"missing": "drop"}, 'Too few rows are complete.*"x", "y"'),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_its_cause(table, choices, message):
    with pytest.raises(InputError, match=message):
        dataset(table, **choices)


def test_a_name_with_no_near_match_lists_the_columns():
    assert find_name("b", ["a", "b"]) == "b"
    with pytest.raises(InputError, match='The columns are: "a", "b"'):
        find_name("price", ["a", "b"])


@pytest.mark.parametrize(
    ("header", "target"), [("a,b,year,sold", "b"), ("Target,b,year,sold", "Target")]
)
def test_the_suggested_target_is_named_so_or_is_the_last_measurement(header, target):
    assert suggest_target(read(f"{header}\n4,2,2007,0\n7,3,2009,1\n5,9,2008,1\n")) == target


@pytest.mark.parametrize(
    ("key", "shape"), [("penguins", (333, 9)), ("hitters", (263, 19)), ("longley", (16, 6))]
)
def test_the_examples_read_as_they_are(key, shape):
    example = examples.EXAMPLES[key]
    assert dataset(examples.load(key), example.target).X.shape == shape


@pytest.mark.skipif(not REFERENCE.is_dir(), reason="the reference tables are absent")
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("cement", "cement.csv"),
        ("credit", "Credit.csv"),
        ("diabetes", "diabetes.csv"),
        ("hitters", "Hitters.csv"),
        ("hitters", "Hitters_R.csv"),
        ("longley", "longley.csv"),
        ("penguins", "penguins.csv"),
        ("prostate", "prostate.csv"),
        ("wine_red", "winequality-red.csv"),
    ],
)
def test_published_tables_give_the_rows_and_columns_that_r_used(name, file):
    expected = json.loads((REFERENCE / "expected" / f"{name}.json").read_text("utf-8"))
    exclude = ["train"] if name == "prostate" else []
    found = dataset((REFERENCE / "data" / file).read_bytes(), expected["target"], exclude=exclude)
    assert list(found.names) == expected["features"]
    assert found.X.shape == (expected["rows_used"], len(expected["columns"]))
    assert {k: sorted(levels) for k, levels in found.levels.items()} == expected["categorical"]
    kept = range(len(found.y)) if found.kept_rows is None else found.kept_rows
    assert sorted(set(range(expected["rows_in_file"])) - set(kept)) == expected["rows_dropped"]
    design = np.column_stack([np.ones(len(found.y)), found.X])
    residuals = found.y - design @ np.linalg.lstsq(design, found.y, rcond=1e-15)[0]
    assert residuals @ residuals == pytest.approx(expected["full_model"]["rss"], rel=1e-7)
