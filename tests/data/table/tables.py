"""Short ways to make and read the tables of these tests."""

import io

import numpy as np

from featrace.data.table import NATIVE_LIMITS, Choices, prepare_dataset, read_table
from featrace.jobs import finish


def read(data, limits=NATIVE_LIMITS, **options):
    return finish(read_table(data, limits, **options))


def dataset(data, target="y", limits=NATIVE_LIMITS, **choices):
    sets = {key: frozenset(names) for key, names in choices.items() if isinstance(names, list)}
    return finish(prepare_dataset(read(data, limits), Choices(target, **choices | sets)))


def notes(table_or_dataset):
    return " ".join(map(str, table_or_dataset.notes))


def as_text(columns):
    """A CSV table from its columns by name. None and NaN are empty cells."""
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    lines = (("" if cell is None or cell != cell else str(cell) for cell in row) for row in rows)
    return "".join(",".join(line) + "\n" for line in lines)


def measurements(rows=60, seed=0):
    """Three features, of which a and b matter, and a target."""
    random = np.random.RandomState(seed)
    a, b, c, noise = random.standard_normal((4, rows))
    columns = {"a": 5 + a, "b": 20 + 4 * b, "c": c, "y": 30 + 4 * a + 2 * b + noise}
    return {name: values.round(2) for name, values in columns.items()}


def beside_target(cells, title="x", separator="\t"):
    """A table of one column under test, a plain feature and a target."""
    rows = [(cell, row * row % 11, row * row % 13) for row, cell in enumerate(cells, 1)]
    return "".join(separator.join(map(str, row)) + "\n" for row in [(title, "z", "y"), *rows])


def column(cells, title="x", separator="\t", **options):
    return read(beside_target(cells, title, separator), **options).columns[0]


def workbook(**sheets):
    from openpyxl.workbook import Workbook

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def assert_same(found, expected):
    assert (found.names, found.target) == (expected.names, expected.target)
    assert (found.levels, found.rows_dropped) == (expected.levels, expected.rows_dropped)
    np.testing.assert_array_equal(found.X, expected.X)
    np.testing.assert_array_equal(found.y, expected.y)
