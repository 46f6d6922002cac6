"""Timing, generated tables, and results as Markdown."""

from statistics import median
from time import perf_counter

import numpy as np


def seconds(work, budget=0.5):
    """The median time of `work`, repeated until the budget is spent."""
    times = []
    while sum(times) < budget:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def problem(rows, features, correlation=0.0, true=None, seed=0):
    """Columns with one correlation between every pair. By default a third of them matter."""
    random = np.random.default_rng([seed, rows, features])
    X = random.standard_normal((rows, features))
    if correlation:
        X *= (1 - correlation) ** 0.5
        X += correlation**0.5 * random.standard_normal((rows, 1))
    weights = np.zeros(features)
    chosen = random.permutation(features)[: true or max(1, round(features / 3))]
    weights[chosen] = random.uniform(0.6, 1, len(chosen)) * (-1) ** np.arange(len(chosen))
    return X, X @ weights + 0.7 * random.standard_normal(rows)


def write_csv(path, X, y):
    header = ",".join([*(f"x{j}" for j in range(X.shape[1])), "y"])
    np.savetxt(path, np.column_stack([X, y]), "%.4f", ",", header=header, comments="")
    return str(path)


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"


def table(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
