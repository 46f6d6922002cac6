"""A row is dropped when arithmetic shows it to be a summary, and only then."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.data.table.tables import measurements, notes, read


def rows_of(*parts, index=False):
    frames = [part.to_frame().T if part.ndim == 1 else part for part in parts]
    return read(pd.concat(frames).to_csv(index=index))


def in_thirds(frame, summarise):
    size = len(frame) // 3
    parts = [frame[:size], frame[size : 2 * size], frame[2 * size :]]
    return [piece for part in parts for piece in summarise(part)]


LAYOUTS = {
    "sum": lambda f: [f, f.sum()],
    "mean and count": lambda f: [f, f.mean().round(2), f.count()],
    "mean and deviation": lambda f: [f, f.mean().round(2), f.std().round(2)],
    "median": lambda f: [f, f.median()],
    "extremes": lambda f: [f, f.min(), f.max()],
    "eight statistics": lambda f: [f, f.describe().round(3)],
    "means beside a sum": lambda f: [f, f.agg({"a": "mean", "b": "mean", "c": "mean", "y": "sum"})],
    "one sum alone": lambda f: [f, f[["y"]].sum()],
    "total on top": lambda f: [f.sum(), f],
    "at both ends": lambda f: [f.sum(), f, f.mean().round(2)],
    "total in the middle": lambda f: [f[:7], f.sum(), f[7:]],
    "mean in the middle": lambda f: [f[:7], f.mean(), f[7:]],
    "subtotals": lambda f: [*in_thirds(f, lambda part: [part, part.sum()]), f.sum()],
    "subtotals on top": lambda f: [f.sum(), *in_thirds(f, lambda part: [part.sum(), part])],
    "means of groups": lambda f: in_thirds(f, lambda part: [part, part.mean()]),
    "nested subtotals": lambda f: in_thirds(
        f, lambda part: [*in_thirds(part, lambda rows: [rows, rows.sum()]), part.sum()]
    ),
    "a group of one": lambda f: [f[:9], f[:9].sum(), f[9:10], f[9:10], f[10:], f[10:].sum()],
}


@pytest.mark.parametrize("rows", [27, 450, 6000])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_summaries_are_dropped_without_any_label(layout, rows):
    frame = pd.DataFrame(measurements(rows, seed=rows))
    table = rows_of(*LAYOUTS[layout](frame))
    assert table.columns[3].values.tolist() == frame.y.tolist()
    assert " up other rows" in notes(table)


def test_a_label_among_numbers_goes_with_its_row():
    frame = pd.DataFrame(measurements(), index=pd.RangeIndex(1960, 2020, name="vuosi"))
    table = rows_of(frame, frame.sum().rename("Yhteensä"), index=True)
    assert (table.rows, table.columns[0].values[-1]) == (60, 2019)


@pytest.mark.parametrize("statistic", ["median", "max", "min"])
def test_a_label_and_arithmetic_together_settle_a_row_that_looks_like_data(statistic):
    frame = pd.DataFrame(measurements()).round()[["a", "y"]].rename(index="town {}".format)
    assert rows_of(frame, frame.agg(statistic).rename(statistic.title()), index=True).rows == 60
    assert rows_of(frame, frame.median().rename("Medina"), index=True).rows == 61


def test_a_blank_where_all_others_have_a_value_settles_a_row_that_looks_like_data():
    frame = pd.DataFrame(measurements()).round()[["a", "y"]].assign(site=["north", "south"] * 30)
    means = frame[["a", "y"]].mean().to_frame().T.round({"a": 0, "y": 1})
    assert rows_of(frame, means).rows == 60
    assert rows_of(frame, means.assign(site="north")).rows == 61


@pytest.mark.parametrize("label", ["Total", "Average", "Mean"])
def test_a_label_alone_drops_nothing(label):
    frame = pd.DataFrame(measurements()).rename(index={59: label})
    assert rows_of(frame, index=True).rows == 60


def test_one_chance_sum_drops_nothing():
    frame = pd.DataFrame(measurements(8))
    frame.loc[7, "y"] = frame.y[:7].sum()
    assert rows_of(frame).rows == 8


def test_a_median_among_the_last_rows_is_data():
    """Columns that rise together have one row as their median, wherever it stands."""
    pay = np.random.RandomState(0).uniform(30_000, 70_000, 65).round()
    pay = np.r_[pay, np.median(pay), 31_111, 45_123, 66_001, 52_345, 39_876, 61_234]
    frame = pd.DataFrame(pay[:, None] * [1, 0.0765, 0.1694, 1.2459]).round(2).add_prefix("x")
    assert rows_of(frame).rows == len(frame)


def test_a_row_whose_gaps_were_filled_with_means_is_data():
    frame = pd.DataFrame(np.random.RandomState(0).lognormal(size=(200, 6)))
    frame.loc[200] = [*frame.mean()[:5], 0.7]
    assert rows_of(frame.add_prefix("x")).rows == 201


def test_a_total_may_be_of_the_rows_before_their_rounding():
    frame = pd.DataFrame(measurements(200))
    assert rows_of(frame.round(1), frame.sum().round(1)).rows == 200


@pytest.mark.parametrize("counted", [999, np.nan])
def test_a_mean_may_count_the_missing_codes_or_not(counted):
    frame = pd.DataFrame(measurements())
    frame.loc[:4, "b"] = 999
    table = rows_of(frame, frame.replace(999, counted).mean().round(2))
    assert (table.rows, table.columns[1].missing) == (60, 5)


def test_a_total_that_is_given_twice_goes_twice():
    frame = pd.DataFrame(measurements())
    assert rows_of(frame, frame.sum(), frame.sum()).rows == 60


def test_equal_rows_among_subtotals_are_not_totals_of_each_other():
    frame = pd.DataFrame(np.repeat(pd.DataFrame(measurements(15)), 2, axis=0)).add_prefix("x")
    assert rows_of(*in_thirds(frame, lambda part: [part, part.sum()])).rows == 30


def ordinary_tables():
    random = np.random.RandomState(0)
    corners = np.array(list(product([-1, 1], repeat=4)))
    yield "a centre point", np.vstack([corners, [0] * 4]) * [1, 2.5, 10, 0.1] + 20
    for factors in range(2, 6):
        design = np.vstack([list(product([-1, 1], repeat=factors)), [[0] * factors] * 2])
        response = (50 + design @ random.uniform(1, 5, factors) + design.prod(axis=1) / 3).round(1)
        yield f"{factors} factors", np.c_[design * 2.5 + 20, response]
    for seed in range(40):
        size = random.normal(10, 2, (40, 1)) * [1, 1.5, 2, 2.5] + random.normal(0, 0.1, (40, 4))
        yield f"one size in four columns {seed}", size.round(1)
    yield "a grid", np.c_[list(product(range(1, 15), repeat=3)), 1 + np.arange(14**3) % 3]
    pairs = np.repeat(np.random.RandomState(1).normal(50, 10, (90, 2)).round(), 2, axis=0)
    yield "a chance mean above copies", np.vstack([[[41, 62], [57, 44], [49, 53]], pairs])
    yield "straight lines", np.arange(21)[:, None] * [1.25, 2.5, 3.75]
    yield "one answer throughout", np.vstack([random.randint(1, 6, (80, 12)), [3] * 12, [5] * 12])
    yield "zeros first", np.sort(random.poisson(0.7, (300, 6)) * 2.5, axis=0)
    yield "repeated subjects", np.repeat(random.standard_normal((20, 6)).round(2), 8, axis=0)
    yield "growth", random.uniform(0, 1, (40, 5)).cumsum(axis=0).round(2)
    for seed in range(60):
        numbers = random.lognormal(2, 1, (random.randint(6, 150), random.randint(2, 7)))
        yield f"random {seed}", numbers.round(seed % 3)


def test_ordinary_tables_lose_no_row():
    tables = {name: pd.DataFrame(numbers).add_prefix("x") for name, numbers in ordinary_tables()}
    assert [name for name, frame in tables.items() if rows_of(frame).rows < len(frame)] == []
