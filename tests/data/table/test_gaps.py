"""Empty cells and missing codes: what is kept, and what the fit then is."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import featrace
from tests.data.table.tables import as_text, column, dataset, measurements, notes


def with_cells(values, count, cell):
    return [cell] * count + list(values[count:])


@pytest.mark.parametrize(("gaps", "rows"), [(5, 95), (6, 100)])
def test_incomplete_rows_go_only_while_they_are_a_twentieth_of_those_with_a_target(gaps, rows):
    table = measurements(120)
    table["c"], table["y"][100:] = with_cells(table["c"], gaps, None), np.nan
    assert len(dataset(as_text(table)).y) == rows
    assert len(dataset(as_text(table), missing="keep").y) == 100
    assert len(dataset(as_text(table), missing="drop").y) == 100 - gaps


def test_a_feature_with_gaps_is_its_filled_values_and_a_column_for_the_gaps():
    found = dataset("x,k,y\n1,p,4\n,q,7\n5,NA,2\n6,p,9\n")
    assert found.column_names == ("x", "x=(empty)", "k=q", "k=(empty)")
    assert found.X.tolist() == [[1, 0, 0, 0], [4, 1, 1, 0], [5, 0, 0, 1], [6, 0, 0, 0]]
    assert (found.widths, found.owners, found.filled) == ((2, 2), ["x", "x", "k", "k"], {"x": 4})
    assert found.cells(0, slice(None)).tolist() == [1, 4, 5, 6]
    np.testing.assert_array_equal(found.cells(0, slice(None), gaps=True), [1, np.nan, 5, 6])
    assert "Kept 2 incomplete rows" in notes(found)


def test_the_slope_of_a_feature_with_gaps_does_not_depend_on_the_fill():
    frame = pd.DataFrame(measurements(200))
    frame.loc[::3, "a"] = np.nan
    result = featrace.select(frame[["a", "b"]], frame.y)
    design = frame[["a", "b"]].fillna(-1000).assign(gap=frame.a.isna() * 1.0)
    expected = sm.OLS(frame.y, sm.add_constant(design)).fit().params
    assert result.coefficients["a"] == pytest.approx(expected["a"])
    assert result.coefficients["b"] == pytest.approx(expected["b"])


@pytest.mark.parametrize(
    "cells", [["NA", "EU", "ASIA"], ["None", 1, 2], [None, "ja", "ja"], [None, 1, 1], [".c", 4, 6]]
)
def test_an_empty_cell_that_means_something_is_found_to_matter(cells):
    table = measurements(150)
    table["extra"] = cells * 50
    table["y"] = table["y"] + np.tile([12, 0, 0], 50)
    result = featrace.select(dataset(as_text(table)))
    assert (set(result.features), result.cv_r2 > 0.97) == ({"a", "b", "extra"}, True)


def test_cells_that_are_empty_or_say_so_are_one_level():
    found = dataset("x,k,y\n1,(empty),4\n3,,7\n5,(empty),2\n6,,9\n2,z,\n")
    assert (found.names, list(found.set_aside)) == (("x",), ["k"])


def test_useless_columns_with_gaps_cost_no_rows():
    table = measurements(200)
    junk = np.random.RandomState(1).standard_normal((3, 200)).round(2)
    table |= {f"j{n}": np.where(junk[n - 1] < 0.4, np.nan, junk[n]) for n in range(3)}
    found = dataset(as_text(table))
    assert (len(found.y), found.set_aside) == (200, {})
    assert set(featrace.select(found).features) == {"a", "b"}


AGES = [18 + row * 7 % 29 for row in range(60)]
TAIL = [round(1.16**row) for row in range(42)]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (AGES, [999]),
        (AGES, [99, 99]),
        (AGES, [99.9] * 3),
        (AGES, [-1] * 4),
        (AGES, [-8, -8, -9, -9, -9, -8, 9999]),
        (AGES, [-8, *[-1] * 10]),
        ([1, 2, 3, 4, 5] * 8, [9] * 3),
        ([age - 30.5 for age in AGES], [-9999]),
        ([age % 2 for age in AGES], [9] * 3),
        (TAIL, [999_999] * 2),
    ],
)
def test_a_code_far_outside_its_column_is_missing(cells, codes):
    found = column([*cells[:9], *codes, *cells[9:]])
    assert (found.missing, np.nansum(found.values)) == (len(codes), sum(cells))
    assert f"{codes[0]} " in str(found.note).replace(",", " ")


@pytest.mark.parametrize(
    "cells",
    [
        [149, 199, 249, 299, 399, 999] * 5,
        [1999, 2499, 3999, 9999] * 5,
        [*(min(value, 400) for value in TAIL), 999],
        [*range(40, 100)],
        [1, 3, 9] * 10,
        [-1, 0, 1] * 10,
        [-1, 1] * 10,
        [92, 95, 99] * 10,
        [0, 1, 2, 3] * 10 + [9],
        [*range(-2, 30)] * 3,
        [*AGES, -37],
        [*AGES, 480],
        [0.5, 1.5, 2, 2.5, 3] * 4 + [9],
        [-1e308, 1e308] * 5 + [-1.7e308],
    ],
)
def test_other_values_at_a_columns_end_stay(cells):
    assert (column(cells).missing, column(cells).note) == (0, None)


def test_a_code_in_the_target_drops_its_rows():
    table = measurements()
    table["y"][:7] = -99
    found = dataset(as_text(table))
    assert (found.y.tolist(), found.filled) == (table["y"][7:].tolist(), {})
    assert "In “y”, -99 is far from the other values" in notes(found)


def test_a_user_can_refuse_a_code_or_name_one():
    table = measurements()
    table["a"][:6], table["b"][:9] = 999, 0
    table["c"] = with_cells(table["c"], 4, "unbekannt")
    found = dataset(as_text(table), as_is=["a"], na=[("b", "0.0"), ("c", "Unbekannt")])
    assert (found.X[0, 0], found.missing) == (999, {"b": 9, "c": 4})


def test_as_is_keeps_spellings_apart_and_na_as_a_level():
    text = "k,y\nMale,1\nmale,4\nNA,2\nMale,7\nNA,3\nmale,5\n"
    assert dataset(text).levels == {"k": ("Male", "(empty)")}
    assert "spellings such as “Male” and “male”" in notes(dataset(text))
    assert dataset(text, as_is=["k"]).levels == {"k": ("Male", "male", "NA")}
