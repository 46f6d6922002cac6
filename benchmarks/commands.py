"""From file to answer as whole processes, beside pandas and scikit-learn; and growth with rows."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import duration, problem, row, seconds, table, times, write_csv
from featrace.data import examples

PEER = """
import sys, pandas as pd
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
frame = pd.read_csv(sys.argv[1]).dropna()
y = frame.pop(sys.argv[2])
X = pd.get_dummies(frame, drop_first=True)
for direction, tol in (("forward", 0.005), ("backward", -0.005)):
    folds = KFold(5, shuffle=True, random_state=0)
    selector = SequentialFeatureSelector(LinearRegression(), tol=tol, direction=direction, cv=folds)
    print(selector.fit(X, y).get_feature_names_out())
"""
# Run from a small process, since a child's peak memory starts at its parent's.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True
    ).stdout


def process_seconds(*arguments, budget=2):
    return seconds(lambda: python(*arguments), budget)


def main():
    race = "-m", "featrace", "race"
    python(*race, "--data", "few")  # so that the bytecode is cached
    table("Starting", "Process", "Time")
    row("Python alone", duration(process_seconds("-c", "pass")))
    row("`import featrace`", duration(process_seconds("-c", "import featrace")))
    row("`featrace --help`", duration(process_seconds("-m", "featrace", "--help")))
    row("`import numpy`", duration(process_seconds("-c", "import numpy")))

    with TemporaryDirectory() as name:
        hitters = Path(name) / "hitters.csv"
        hitters.write_bytes(examples.load("hitters"))
        files = {
            n: write_csv(Path(name) / f"{n}.csv", *problem(n, 40))
            for n in (20_000, 100_000, 200_000)
        }
        title = "From file to answer (ours: three methods, honest scores, stability; the peer: two)"
        table(title, "Table", "Ours", "pandas and scikit-learn", "Faster")
        for label, file, target in (
            ("Hitters", hitters, "Salary"),
            ("100,000 × 40", files[100_000], "y"),
        ):
            ours = process_seconds(*race, file, "--target", target, budget=4)
            theirs = process_seconds("-c", PEER, file, target)
            row(label, duration(ours), duration(theirs), times(theirs / ours))

        table("Growth with rows, at 40 features", "Rows", "Time", "Peak memory")
        for rows, file in files.items():
            command = *race, file, "--target", "y"
            peak = (
                "–"
                if os.name == "nt"
                else f"{int(python('-c', PEAK, sys.executable, *command)) / 1e6:.0f} MB"
            )
            row(f"{rows:,}", duration(process_seconds(*command, budget=4)), peak)
