"""The shipped tables as data frames, and as design matrices made without featrace's reader."""

from importlib.resources import files

import pandas as pd


def example(name, target):
    with (files("featrace.data.examples") / f"{name}.csv").open("rb") as file:
        table = pd.read_csv(file).dropna().reset_index(drop=True)
    return table.drop(columns=target), table[target]


def design(X, columns):
    """The columns that are named `feature` or `feature=level`."""
    return pd.get_dummies(X, prefix_sep="=", dtype=float)[list(columns)].astype(float)
