"""A table past a limit is refused before the work is done."""

import pytest

from featrace.data.table import PAGE_LIMITS, check_size, read_table
from featrace.messages import InputError
from tests.data.table.tables import dataset, read

SMALL = PAGE_LIMITS._replace(cells=2_000, features=10, design_columns=20, columns=30)


def numbers(rows, features):
    lines = [",".join([*(f"x{place}" for place in range(features)), "y"])]
    for row in range(rows):
        lines.append(",".join(str((row * 7 + place) % 23) for place in range(features + 1)))
    return "\n".join(lines)


def test_a_table_at_the_limits_fits_with_its_target_and_unused_columns():
    found = dataset(numbers(200, 13), limits=SMALL, exclude=["x0", "x1", "x2"])
    assert found.X.shape == (200, 10)


def test_a_large_file_is_refused_by_its_size():
    check_size(PAGE_LIMITS.bytes, PAGE_LIMITS)
    with pytest.raises(InputError, match="151 MB, and the limit is 150 MB"):
        check_size(PAGE_LIMITS.bytes + 1, PAGE_LIMITS)


def test_far_too_many_cells_are_refused_before_the_first_step():
    with pytest.raises(InputError, match="more cells than the limit of 3,000"):
        next(read_table(numbers(5_000, 9), SMALL))


def test_one_row_too_many_is_refused():
    assert read(numbers(300, 9), SMALL).rows == 300
    with pytest.raises(InputError, match="more cells"):
        read(numbers(301, 9), SMALL)


def test_too_many_columns_or_features_are_refused():
    with pytest.raises(InputError, match="31 columns, and the limit is 30"):
        read(numbers(5, 30), SMALL)
    with pytest.raises(InputError, match="11 features, and the limit is 10"):
        dataset(numbers(9, 11), limits=SMALL)


def test_too_many_levels_name_the_widest_category():
    with pytest.raises(InputError, match=r'23 columns.*limit.* is 20.*"x1"'):
        dataset(numbers(60, 2), limits=SMALL, categories=["x1"])


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="one row on each line"):
        read("1," * 600_000)
