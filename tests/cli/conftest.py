"""A folder of tables, and the command run in it."""

import numpy as np
import pandas as pd
import pytest

from featrace.cli import main
from featrace.data import examples
from tests import hostile


def meter_readings():
    """One column is the sum of two others, but for the rounding of a large number."""
    start, change, noise = np.random.RandomState(0).standard_normal((3, 60))
    table = pd.DataFrame({"before": 1e6 + 10 * start, "change": 10 * change}).round(2)
    table = table.assign(after=table.before + table.change, y=start + change + noise)
    return table.to_csv(index=False, float_format="%.2f")


def clinic():
    """Repeated subjects, a missing code, gaps in numbers and in text, and a yes-or-no column."""
    random, rows = np.random.RandomState(1), 160
    age, dose = random.randint(20, 70, rows), random.uniform(1, 9, rows).round(1)
    ward, visits = random.choice(list("ABCDEF"), rows), random.randint(8, size=rows)
    y = age / 10 + dose / 2 + visits / 2 + 2 * (ward == "B") + random.standard_normal(rows)
    table = pd.DataFrame({"subject_id": 101 + np.arange(rows) // 4, "age": age, "dose": dose})
    table = table.assign(ward=ward, visits=visits, y=y.round(2))
    table["ill"] = np.where(y + 2 * random.standard_normal(rows) > 10, "yes", "no")
    table.loc[3::17, "age"] = 999
    table.loc[5::11, "dose"] = np.nan
    return table.to_csv(index=False)


TABLES = {"hostile": hostile.table(), "readings": meter_readings(), "clinic": clinic()}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for key in ("hitters", "longley", "penguins"):
        (tmp_path / f"{key}.csv").write_bytes(examples.load(key))
    for key, text in TABLES.items():
        (tmp_path / f"{key}.csv").write_text(text, encoding="utf-8", newline="")

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run
