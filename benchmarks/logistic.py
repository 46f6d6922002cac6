"""Yes-or-no targets: the search beside scikit-learn's and R's, and the memory of a long table."""

import shutil
import subprocess
import tracemalloc
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression

import featrace
from benchmarks.engine import SHAPES
from benchmarks.measure import duration, problem, row, table, times, write_csv

# Prints the processor's seconds, and then the features that were chosen.
R_STEP = """d <- read.csv("{file}"); every <- reformulate(setdiff(names(d), "y"), "y")
spent <- system.time(
  fit <- step(glm({start}, binomial, d), every, direction = "{direction}", trace = 0)
)
cat(spent[["user.self"]] + spent[["sys.self"]], labels(terms(fit)))"""
R_METHODS = {"stepwise": ("y ~ 1", "both"), "backward": ("every", "backward")}


def yes_or_no(*shape):
    X, signal = problem(*shape)
    noise = np.random.default_rng(1).logistic(scale=0.7, size=len(X))
    return X.round(4), (signal + noise > 0).astype(int)


def spent(work, repeats=1):
    """The processor's median seconds."""
    spans = []
    for _ in range(repeats):
        start = process_time()
        work()
        spans.append(process_time() - start)
    return median(spans)


def cells(ours, theirs, same):
    """A peer that converges loosely can part from us at a near tie."""
    note = "" if same else " (other features)"
    return f"{duration(ours)} / {duration(theirs)}", f"**{times(theirs / ours)}**{note}"


def against_selector(X, y, method):
    peer = SequentialFeatureSelector(
        LogisticRegression(C=np.inf),
        tol=0.005 if method == "forward" else -0.005,
        direction=method,
        scoring="d2_log_loss_score",
        cv=5,
    )

    def ours():
        return featrace.select(X, y, method=method, cv=5)

    chosen, small = ours().features, len(y) < 1000
    # Interleaved, since the machine's speed drifts.
    rounds = [
        (spent(ours, 21 if small else 5), spent(lambda: peer.fit(X, y)))
        for _ in range(3 if small else 1)
    ]
    same = chosen == list(peer.get_feature_names_out())
    return cells(*map(median, zip(*rounds, strict=True)), same)


def against_r(X, y, method):
    start, direction = R_METHODS[method]
    with TemporaryDirectory() as folder:
        file = write_csv(Path(folder) / "table.csv", X, y)
        script = R_STEP.format(file=file, start=start, direction=direction)
        theirs, *chosen = subprocess.check_output(["Rscript", "-e", script], text=True).split()

    def ours():
        return featrace.select(X, y, method=method, rule="aic")

    same = set(ours().features) == set(chosen)
    return cells(spent(ours, 5), float(theirs), same)


def long_table(correlation):
    X, y = yes_or_no(200_000, 30, correlation)
    tracemalloc.start()
    time = spent(lambda: featrace.race(X, y))
    extra = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(correlation, duration(time), f"{extra / 1e6:.0f} MB", f"{extra / X.nbytes:.1f}")


def compare(title, against, methods, shapes):
    sides = [side for name in methods for side in (f"{name.title()}, ours / theirs", "Faster")]
    table(title, "Rows × features", "Correlation", "True", *sides)
    for rows, features, correlation, true in shapes:
        X, y = yes_or_no(rows, features, correlation, true)
        results = [cell for method in methods for cell in against(X, y, method)]
        row(f"{rows:,} × {features}", correlation, true, *results)


def main():
    compare("Yes or no, beside scikit-learn", against_selector, ("forward", "backward"), SHAPES)
    if shutil.which("Rscript"):
        large = [shape for shape in SHAPES if shape[0] > 1000]
        compare("Yes or no, by AIC, beside R's step on glm", against_r, R_METHODS, large)
    else:
        print("\nR is not measured. On Debian: apt-get install r-base-core")
    columns = "Correlation", "All three methods", "Extra memory", "In tables"
    table("Yes or no, 200,000 × 30", *columns)
    for correlation in (0, 0.8):
        long_table(correlation)
