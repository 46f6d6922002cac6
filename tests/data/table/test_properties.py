"""Whatever the input, the reader gives finite features or a message."""

import csv
import io
import zipfile

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from featrace.data.table import PAGE_LIMITS, Choices, prepare_dataset, suggest_target
from featrace.jobs import finish
from featrace.messages import InputError
from tests.data.table.tables import read, workbook

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

AWKWARD = [
    "",
    " ",
    "NA",
    "-",
    "1",
    "2",
    "7",
    "0",
    "1.5",
    "1,5",
    "1.234",
    "1,234",
    "$3",
    "(4)",
    "5%",
]
AWKWARD += ["1e308", "inf", "a", "b", "id", "Total", "2024-01-02", '"', "\0", "\v", "²", "٣", "---"]
CELLS = st.sampled_from(AWKWARD) | st.integers(-9, 30).map(str) | st.text(max_size=4)
BOOK = workbook(data=[["x", "c", "y"], [1.5, "a", 3], [4, "b", 8], [2, "a", 4], [9, "b", 1]])
XML = [b"", b"<", b'"', b"9999999999", b"-1", b"<row/>", b"<c/>", b"&x;", b' t="s"', b' t="d"']


def check_outcome(data):
    try:
        table = read(data, PAGE_LIMITS)
        assert len(set(table.names)) == len(table.columns)
        assert all(table.names)
        assert all(map(str, table.notes))
        assert all(bool(c.reason) == (c.kind in ("aside", "faulty")) for c in table.columns)
        target = suggest_target(table)
        others = [column for column in table.columns if column.name != target]
        choices = Choices(
            target,
            exclude=frozenset(c.name for c in others if c.kind == "faulty"),
            include=frozenset(c.name for c in others if c.can_return),
            categories=frozenset(c.name for c in others[:1] if c.can_be_category),
        )
        found = finish(prepare_dataset(table, choices))
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert found.X.shape == (table.rows - found.rows_dropped, sum(found.widths))
        assert np.isfinite(found.X).all()
        assert np.isfinite(found.y).all()
        assert len(found.column_names) == found.X.shape[1]


@seeded
@given(st.sampled_from([b"", b"x,y\n1,2\n", b"\xff\xfe", b"PK\x03\x04"]), st.binary(max_size=200))
def test_any_bytes(start, rest):
    check_outcome(start + rest)


@seeded
@given(st.data(), st.integers(1, 4), st.sampled_from(",;\t| "))
def test_any_cells(data, width, separator):
    rows = data.draw(st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=10))
    check_outcome("\n".join(separator.join(row) for row in rows))


@settings(seeded, max_examples=80)
@given(st.data(), st.sampled_from(XML), st.integers(0, 12))
def test_any_damage_inside_a_workbook(data, insert, cut):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BOOK)) as source, zipfile.ZipFile(saved, "w") as target:
        damaged = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", *source.namelist()]))
        for name in source.namelist():
            part = source.read(name)
            if name == damaged:
                place = data.draw(st.integers(0, len(part)))
                part = part[:place] + insert + part[place + cut :]
            target.writestr(name, part)
    check_outcome(saved.getvalue())


@settings(seeded, max_examples=80)
@given(st.integers(0, len(BOOK)), st.binary(min_size=1, max_size=4))
def test_any_damage_to_the_bytes_of_a_workbook(place, patch):
    check_outcome(BOOK[:place] + patch + BOOK[place + len(patch) :])


@seeded
@given(
    st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "${}", "{} €", "{}%"]),
)
def test_formatted_numbers_come_back_exactly(cents, separator, marks, dress):
    # A last row of zeros is never the sum of the others, which would be skipped as a total.
    rows = [[amount / 100 for amount in row] for row in [*cents, (0, 0)]]
    style = str.maketrans(",.", marks)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["x", "y"])
    writer.writerows([dress.format(f"{v:,.2f}".translate(style)) for v in row] for row in rows)
    table = read(text.getvalue().encode())
    assert np.column_stack([column.values for column in table.columns]).tolist() == rows
