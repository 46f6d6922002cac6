"""A data frame gets the same treatment as a file."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from featrace.data import examples
from featrace.data.table.arrays import from_arrays
from tests.data.table.tables import assert_same, dataset, measurements, notes

MIXED = b"""\
id,name,day,k,ok,city,price,x,x,y
1,Ann,2024-01-02,1,TRUE, Rome,"$1,200",0.5,4,3
2,Bo,2024-01-09,1,FALSE,Oslo,$80,NA,1,8
3,Cy,2024-02-02,1,TRUE,rome,$35,2.5,6,4
4,Di,2024-03-02,1,,Oslo,$900,1.25,2,9
5,Ed,2024-03-05,1,FALSE,Oslo,"$2,000",7,2,1
6,Flo,2024-04-01,1,TRUE,Rome,?,3,8,2
7,Gus,2024-04-02,1,TRUE,Rome,$5,4,9,6
"""
FILES = {key: (examples.load(key), example.target) for key, example in examples.EXAMPLES.items()}
FILES["mixed"] = (MIXED, "y")


@pytest.mark.parametrize("nullable", [False, True])
@pytest.mark.parametrize("key", FILES)
def test_a_frame_gives_the_dataset_of_its_file(key, nullable):
    data, target = FILES[key]
    frame = pd.read_csv(io.BytesIO(data))
    frame = frame.convert_dtypes() if nullable else frame
    found, expected = from_arrays(frame.drop(columns=target), frame[target]), dataset(data, target)
    assert_same(found, expected)
    assert (found.set_aside, found.missing) == (expected.set_aside, expected.missing)


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"k": np.ones(60)},
        {"k": [999, *np.arange(59) % 30]},
        {"k": [np.nan, *range(59)]},
        {"id": range(60)},
        {"patient": np.arange(60) // 5},
        {"date": 45_000 + np.arange(60)},
        {"y": [0, 1, 1] * 20},
    ],
)
def test_a_frame_of_numbers_gives_the_dataset_of_its_file(extra):
    frame = pd.DataFrame(measurements() | extra)
    found, expected = (
        from_arrays(frame.drop(columns="y"), frame.y),
        dataset(frame.to_csv(index=False)),
    )
    assert_same(found, expected)
    assert (notes(found), found.classes) == (notes(expected), expected.classes)
    assert repr(found.related) == repr(expected.related)


def test_a_frame_is_copied():
    frame = pd.DataFrame(np.random.RandomState(0).standard_normal((30, 3)))
    assert not np.shares_memory(from_arrays(frame, np.arange(30)).X, frame.to_numpy())


def test_declared_categories_and_dates_keep_their_meaning():
    days = pd.to_datetime(["2024-01-02", None, "2024-03-01", "2024-05-01"]).as_unit("ns")
    frame = pd.DataFrame(
        {
            "gears": pd.Categorical([4, 5, 4, 3]),
            "day": days,
            "zoned": days.tz_localize("UTC"),
            "wait": days - days[0],
        }
    )
    found = from_arrays(frame, [1, 2, 3, 9])
    assert found.levels == {"gears": ("4", "3", "5")}
    reasons = {name: str(reason) for name, reason in found.set_aside.items()}
    assert reasons == dict.fromkeys(["day", "zoned", "wait"], "It holds dates or times.")


def test_a_declared_category_keeps_every_level_as_it_is():
    levels = ["NA", "mg", "Mg", "007", "7", "NA"]
    found = from_arrays(pd.DataFrame({"x": pd.Categorical(levels)}), [1, 2, 3, 9, 4, 7])
    assert (sorted(found.levels["x"]), found.missing) == (sorted(set(levels)), {})


def test_the_other_columns_of_a_frame_settle_its_decimal_mark():
    frame = pd.DataFrame({"a": ["5,126", "7,250", "1,003"], "b": ["0,5", "12,25", "3,1"]})
    assert from_arrays(frame, [1, 5, 2]).X[:, 0].tolist() == [5.126, 7.25, 1.003]


def test_positions_count_a_frames_summary_rows_too():
    frame = pd.DataFrame(measurements())
    frame = pd.concat([frame.sum().to_frame().T, frame])
    found = from_arrays(frame.drop(columns="y"), frame.y)
    assert (found.kept_rows.tolist(), found.rows_given) == (list(range(1, 61)), 61)


def test_columns_that_pandas_only_counts_are_named_like_an_arrays():
    frame = pd.DataFrame([[4, 2], [7, 3], [5, 9]])
    found = from_arrays(frame, pd.DataFrame({"price": [1, 5, 2]}))
    assert (found.names, found.target) == (("x0", "x1"), "price")


def test_a_masked_cell_is_empty():
    X = np.ma.masked_equal([[4, 2], [-99, 3], [5, 9]], -99)
    assert from_arrays(X, [1, 5, 2]).missing == {"x0": 1}


def test_text_and_arrays_are_read_without_the_heavy_libraries():
    script = """
import sys
from featrace.data.table import NATIVE_LIMITS, arrays, read_table
list(read_table(b"x,y\\n1,2\\n4,3", NATIVE_LIMITS))
print({"openpyxl", "pandas", "numpy.ma", "numpy.random"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
