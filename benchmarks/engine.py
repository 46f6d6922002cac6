"""The search beside scikit-learn's SequentialFeatureSelector, and a huge table beside one QR."""

import tracemalloc
from statistics import median

import numpy as np
import pandas as pd
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

import featrace
from benchmarks.measure import duration, problem, row, seconds, table, times

# Rows, features, the correlation between columns, and how many features matter.
SHAPES = [
    (200, 8, 0, 3),
    (150, 7, 0.6, 2),
    (260, 10, 0.8, 3),
    (200, 8, 0.3, 7),
    (2000, 40, 0, 13),
    (1600, 36, 0.6, 12),
    (2500, 44, 0.8, 15),
    (2000, 40, 0.3, 4),
]


def against_selector(X, y, method):
    tolerance = 0.005 if method == "forward" else -0.005
    peer = SequentialFeatureSelector(LinearRegression(), tol=tolerance, direction=method, cv=5)

    def ours():
        return featrace.select(X, y, method=method, cv=5)

    # Interleaved, since the machine's speed drifts.
    rounds = [
        (seconds(ours, 0.2), seconds(lambda: peer.fit(X, y), 0.1))
        for _ in range(9 if len(y) < 1000 else 3)
    ]
    assert ours().features == list(peer.get_feature_names_out()), "not the same search"
    mine, theirs = map(median, zip(*rounds, strict=True))
    return f"{duration(mine)} / {duration(theirs)}", f"**{times(theirs / mine)}**"


def huge(correlation):
    X, y = problem(1_000_000, 100, correlation)
    ours = seconds(lambda: featrace.race(X, y))
    theirs = seconds(lambda: np.linalg.qr(X, mode="r"))
    tracemalloc.start()
    featrace.race(X, y)
    extra = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        correlation,
        duration(ours),
        duration(theirs),
        f"{ours / theirs:.2f}",
        f"{extra / X.nbytes:.2f}",
    )


def many_levels(rows, features, levels):
    """Text columns with equally common levels, of which two thirds matter."""
    random = np.random.default_rng([rows, features, levels])
    codes = random.integers(levels, size=(rows, features))
    effects = [random.standard_normal(levels)[column] for column in codes.T[: 2 * features // 3]]
    X = pd.DataFrame(codes).map("level {}".format).add_prefix("x")
    return X, sum(effects) + random.standard_normal(rows)


def wide(label, job, X, y):
    """Beside the least that one fit to the same columns must do."""
    columns = pd.get_dummies(X, drop_first=True).to_numpy(float)
    ours, theirs = seconds(lambda: job(X, y)), seconds(lambda: np.linalg.qr(columns, mode="r"))
    row(label, duration(ours), duration(theirs), f"{ours / theirs:.0f}")


def wide_tables():
    def nested(X, y):
        return featrace.race(X, y).methods["stepwise"].honest_r2

    table("Categories, beside numpy.linalg.qr", "Job", "Ours", "One QR", "Ratio")
    wide("Race, 2,000 × 3 of 100 levels", featrace.race, *many_levels(2000, 3, 100))
    wide("The same, and a nested score", nested, *many_levels(2000, 3, 100))
    wide("Race, 5,000 × 10 of 100 levels", featrace.race, *many_levels(5000, 10, 100))
    wide("CV best subset, 2,000 × 10 of 50 levels", featrace.subsets, *many_levels(2000, 10, 50))


def main():
    sides = "Forward, ours / theirs", "Faster", "Backward, ours / theirs", "Faster"
    shape = "Rows × features", "Correlation", "True"
    table("One method, beside scikit-learn", *shape, *sides)
    for rows, features, correlation, true in SHAPES:
        X, y = problem(rows, features, correlation, true)
        results = (*against_selector(X, y, "forward"), *against_selector(X, y, "backward"))
        row(f"{rows:,} × {features}", correlation, true, *results)
    columns = "Correlation", "All three methods", "One QR", "Ratio", "Extra memory, in tables"
    table("1,000,000 × 100, beside numpy.linalg.qr", *columns)
    for correlation in (0, 0.8):
        huge(correlation)
    wide_tables()
