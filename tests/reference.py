"""Published tables with the answers of R and scikit-learn, where they lie beside the checkout."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"


class Design(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    columns: list[str]  # numeric features, and "feature=level" dummies
    features: list[str]
    widths: list[int]  # the columns of each feature


def cases() -> list[dict]:
    """The expected answers for each table. With none, pytest skips a test that takes them."""
    files = sorted((REFERENCE / "expected").glob("*.json"))
    return [json.loads(file.read_text(encoding="utf-8")) for file in files]


def design(case: dict) -> Design:
    """The design matrix that a case describes, made without featrace's own reader."""
    file = REFERENCE / "data" / Path(case["file"]).name
    table = pd.read_csv(file, sep=case["separator"], dtype=str).drop(index=case["rows_dropped"])
    columns, widths = {}, []
    for feature in case["features"]:
        cells, levels = table[feature].str.strip(), case["categorical"].get(feature)
        if levels:
            columns |= {f"{feature}={level}": cells == level for level in levels[1:]}
        else:
            columns[feature] = cells
        widths.append(len(levels) - 1 if levels else 1)
    assert list(columns) == case["columns"]
    assert len(table) == case["rows_used"]
    X = pd.DataFrame(columns).astype(float).to_numpy()
    y = table[case["target"]].astype(float).to_numpy()
    return Design(X, y, list(columns), case["features"], widths)
