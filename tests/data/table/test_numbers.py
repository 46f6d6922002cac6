"""A number has one value however it is written, and a doubt is never settled in silence."""

import pytest

from featrace.data.table import TwoReadings
from featrace.messages import InputError
from tests.data.table.tables import beside_target, column, dataset, read


@pytest.mark.parametrize(
    "cells",
    [
        ("1,234,567.5", "-20.25", "3"),
        ("1.234.567,5", "-20,25", "3"),
        ("1\u202f234\xa0567,5", "−20,25", "+3"),
        ("1'234'567.5", "20.25-", "3."),
        ("12,34,567.5", "(20.25)", "'3"),
        ("$1,234,567.50", "-$20.25", "$3"),
        (" $ 1,234,567.50 ", " $(20.25)", "3"),
        ("1.234.567,50 €", "-20,25 €", "3,- €"),
        ("EUR 1234567.5", "EUR -20.25", "EUR 3"),
        ("1234567.5%", "(20.25%)", "3 %"),
        ("1234567,5 kg", "-20,25kg", "3 kg"),
        ("1.2345675E+06", "-2.025e1", "3e0"),
        ("1,2345675E+06", "-2,025e1", '="3"'),
        ("１２３４５６７．５", "-20.25\0", "\u200b3"),
    ],
)
def test_spellings_of_a_number(cells):
    assert column(cells).values.tolist() == [1234567.5, -20.25, 3]


def test_an_accountants_dash_is_zero():
    assert column(["$5.50", "$ -", "$2.00"]).values.tolist() == [5.5, 0, 2]


@pytest.mark.parametrize("blank", ["", " ", "NA", "N/A", "n/a", "?", "#N/A", "NaN", "-", "#DIV/0!"])
def test_spellings_of_an_empty_cell(blank):
    found = column([4, blank, 2, 9])
    assert (found.kind, found.missing) == ("number", 1)


@pytest.mark.parametrize("word", ["call us", "inf", "1e999", "1_000", "<5", "3-4", "1.2.3", "5k"])
def test_a_stray_word_is_named_with_its_row_and_column(word):
    table = beside_target([4, 7.5, word, 2, 9], title="price")
    with pytest.raises(InputError) as refusal:
        dataset(table)
    assert str(refusal.value).startswith(f'Row 4, column "price": "{word}" is not a number.')
    assert dataset(table, exclude=["price"]).names == ("z",)


def test_a_word_in_most_rows_does_not_turn_prices_into_a_category():
    assert column(["call us"] * 9 + [10, 25, 31, 47, 52, 68]).kind == "faulty"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["$4", "$7", "€3", "$2"], "unit"),
        (["4 kg", "7 kg", "300 g", "2 kg"], "unit"),
        (["40%", "70%", "0.3", "20%"], "unit"),
        (["4.5", "7.25", "3,5", "2.5"], "decimal mark"),
    ],
)
def test_a_cell_unlike_the_others_is_a_fault(cells, cause):
    assert str(column(cells).reason).startswith(
        f'Row 4, column "x": "{cells[2]}" does not have the {cause}'
    )


@pytest.mark.parametrize("separator", ["\t", ";"])
@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_three_digits_after_a_mark_need_the_user(separator, mark, other):
    cells = ["12", f"1{mark}234", f"56{mark}789"]
    with pytest.raises(TwoReadings, match='Row 3, column "x"'):
        column(cells, separator=separator)
    assert column(cells, "x", separator, decimal=mark).values.tolist() == [12, 1.234, 56.789]
    assert column(cells, "x", separator, decimal=other).values.tolist() == [12, 1234, 56789]


def test_a_late_cell_settles_the_mark_for_its_column():
    assert column(["1,234", "5,678"] * 9_000 + ["0,125"]).values[0] == 1.234


def test_another_column_settles_the_mark():
    assert dataset("x;y\n1.234;0,5\n5.678;2\n12;7\n").X.ravel().tolist() == [1234, 5678, 12]


def test_a_list_in_a_column_of_text_settles_nothing():
    with pytest.raises(TwoReadings):
        read("x;rooms;y\n1.234;1,2;5\n5.678;hall;2\n1.200;attic;7\n")


def test_between_commas_a_point_is_decimal_and_a_comma_groups():
    table = read('x,y\n1.234,"1,234"\n5.678,"2,500"\n')
    assert [c.values.tolist() for c in table.columns] == [[1.234, 5.678], [1234, 2500]]
    assert "thousands mark" in str(table.notes[0])
    assert [way[1:] for way in table.notes[0].ways] == [("decimal", ",")]


def test_one_mistyped_comma_does_not_multiply_its_column_by_a_thousand():
    text = "x;y\n1.234;0.5\n5.678;2.5\n12,5;7\n3.141;1\n"
    with pytest.raises(TwoReadings):
        read(text)
    assert '"12,5" does not have the decimal mark' in str(read(text, decimal=".").columns[0].reason)
