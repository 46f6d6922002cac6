"""Rows of one subject, dates and exact copies are found, and can be named or refused."""

import datetime

import numpy as np
import pandas as pd
import pytest

from featrace.data.table import Choices
from featrace.data.table.arrays import from_arrays
from featrace.messages import InputError
from tests.data.table.tables import as_text, dataset, measurements

PEOPLE = np.arange(60) * 7 % 12
ORDER = np.random.RandomState(0).permutation(60)


def table(**columns):
    return as_text(columns | measurements())


def assert_same_groups(codes, labels):
    assert len(set(codes)) == len(set(labels)) == len(set(zip(codes, labels, strict=True)))
    assert set(codes) == set(range(max(codes) + 1))


@pytest.mark.parametrize("title", ["subject", "PatientID", "id_alumno", "Proband", "user no."])
@pytest.mark.parametrize("spelling", ["{}", "S{}", "{:04}"])
def test_rows_of_one_subject_are_a_group(title, spelling):
    found = dataset(table(**{title: map(spelling.format, PEOPLE)}))
    assert (found.related[:2], found.names) == (("groups", title), ("a", "b", "c"))
    assert_same_groups(found.related.codes.tolist(), PEOPLE.tolist())


@pytest.mark.parametrize("title", ["participant", "Student name"])
def test_a_few_people_with_names_are_groups_too(title):
    names = ["Ann", "Boris", "Chen", "Dalia", "Emeka", "Farah"]
    related = dataset(table(**{title: [names[n % 6] for n in PEOPLE]})).related
    assert_same_groups(related.codes.tolist(), (PEOPLE % 6).tolist())


def test_hundreds_of_subjects_are_groups_and_a_row_without_one_stands_alone():
    labels = [None, None, *(f"P{row // 2}" for row in range(998))]
    related = dataset(as_text({"patient": labels} | measurements(1000))).related
    assert_same_groups(related.codes.tolist(), ["one", "two", *labels[2:]])


@pytest.mark.parametrize(
    ("title", "cells"),
    [("patients", PEOPLE), ("id", range(60)), ("paid", PEOPLE), ("type_id", PEOPLE % 3)],
)
def test_other_columns_make_no_groups(title, cells):
    assert dataset(table(**{title: cells})).related is None


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y %I:%M %p", "%d %b %Y", '"%B %d, %Y"'),
        *("%Y-%m-%dT%H:%M:%SZ", "%b-%Y", "%Y/%m", "%Y%m%d", "%Y年%m月%d日"),
    ],
)
def test_dates_put_the_rows_in_order(style):
    days = [datetime.datetime(1997, 3, 5) + datetime.timedelta(37.3 * int(n)) for n in ORDER]
    related = dataset(table(date=[day.strftime(style) for day in days])).related
    assert (related[:2], related.codes.tolist()) == (("time", "date"), ORDER.tolist())


@pytest.mark.parametrize("style", ["{day}/{month}/2024", "{month}/{day}/2024"])
def test_where_day_and_month_could_swap_the_order_of_the_rows_decides(style):
    days = [style.format(month=1 + row // 10, day=1 + row % 10) for row in range(60)]
    assert dataset(table(when=days)).related.codes.tolist() == list(range(60))


@pytest.mark.parametrize("order", [np.arange(60), ORDER])
@pytest.mark.parametrize(("unit", "style"), [("MS", "{0:%b-%y}"), ("D", "{0:%b} {0.day}")])
def test_a_month_beside_a_number_may_be_of_a_year_or_have_a_day(order, unit, style):
    times = pd.date_range("2021-01-01", periods=60, freq=unit)[order]
    assert dataset(table(when=map(style.format, times))).related.codes.tolist() == order.tolist()


def test_a_birthday_or_a_time_of_day_does_not_order_the_rows():
    assert dataset(table(date_of_birth=[f"{1940 + n}-01-02" for n in ORDER])).related is None
    assert dataset(table(start=[f"9:{n:02}" for n in ORDER])).related is None


def test_a_user_can_name_or_refuse_each():
    text = table(subject=PEOPLE, year=2000 + ORDER // 6, site=PEOPLE % 3)
    assert dataset(text, shuffle=True).related is None
    assert dataset(text, exclude=["subject"]).related.column == "subject"
    by_site, by_year = dataset(text, group="site"), dataset(text, time="year")
    assert (by_site.related.count, "site" in by_site.names) == (3, False)
    assert (by_year.related.codes.tolist(), by_year.names[0]) == ((ORDER // 6).tolist(), "site")
    assert dataset(text, time="year", include=["year"]).names[0] == "year"


@pytest.mark.parametrize(
    ("choice", "message"), [({"group": "k"}, "one group"), ({"time": "word"}, "order of time")]
)
def test_a_column_that_cannot_relate_rows_is_refused(choice, message):
    with pytest.raises(InputError, match=message):
        dataset(table(k=[1] * 60, word=["up", "down"] * 30), **choice)


def test_groups_and_times_can_be_arrays_and_follow_the_rows_that_stay():
    X, y = np.random.RandomState(0).standard_normal((60, 2)), np.arange(60.0)
    y[0] = np.nan
    groups = from_arrays(X, y, groups=[f"g{n}" for n in PEOPLE]).related
    assert_same_groups(groups.codes.tolist(), PEOPLE[1:].tolist())
    days = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(ORDER, "D"), name="day")
    times = from_arrays(X, y, time=days).related
    assert (times.column, times.codes.argsort().tolist()) == ("day", ORDER[1:].argsort().tolist())
    with pytest.raises(InputError, match="groups has 59"):
        from_arrays(X, y, groups=PEOPLE[1:])


@pytest.mark.parametrize("rows", [40, 60_000])
def test_exact_copies_are_a_group_and_the_array_is_not_copied(rows):
    random = np.random.RandomState(0)
    originals = random.randint(rows, size=2 * rows)
    X = random.standard_normal((rows, 4))[originals]
    y = random.standard_normal(rows)[originals]
    found = from_arrays(X, y)
    assert (found.X is X, found.related.kind) == (True, "copies")
    assert_same_groups(found.related.codes.tolist(), originals.tolist())
    assert from_arrays(X, y, choices=Choices(shuffle=True)).related is None


def test_rows_that_agree_by_chance_are_no_copies():
    random = np.random.RandomState(0)
    for columns in (1, 3, 6, 9):
        X = random.randint(3, size=(500, columns))
        for y in (random.randint(4, size=500), X.sum(axis=1)):
            assert from_arrays(X, y).related is None
    x = random.randint(12, size=200)
    assert from_arrays(x[:, None] ** np.arange(1, 7), random.randint(3, size=200)).related is None
