"""Best subset and AIC stepwise beside mlxtend, R's step and leaps."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from sklearn.linear_model import LinearRegression

import featrace
from benchmarks.measure import duration, problem, row, seconds, table, times, write_csv

# Prints the median seconds of a call, and then the features that it chose.
R = """d <- read.csv("{file}"); run <- function() {{ {call} }}; invisible(run()); spans <- c()
while (sum(spans) < 1) {{
  start <- Sys.time(); chosen <- run(); spans <- c(spans, as.numeric(Sys.time() - start, "secs"))
}}
cat(median(spans), chosen)"""
STEP = """fit <- step(lm(y ~ 1, d), formula(lm(y ~ ., d)), direction = "both", trace = 0)
names(coef(fit))[-1]"""
LEAPS = """fit <- leaps::regsubsets(y ~ ., d, nvmax = ncol(d) - 1)
names(coef(fit, 5))[-1]"""


def beside_r(label, shape, call, ours):
    with TemporaryDirectory() as folder:
        file = write_csv(Path(folder) / "table.csv", *problem(*shape))
        *X, y = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)
        printed = subprocess.check_output(
            ["Rscript", "-e", R.format(file=file, call=call)], text=True
        )
    X, (theirs, *chosen) = np.column_stack(X), printed.split()
    assert set(ours(X, y)) == set(chosen), "not the same answer"
    report(label, seconds(lambda: ours(X, y)), float(theirs))


def report(label, ours, theirs):
    row(label, duration(ours), duration(theirs), times(theirs / ours))


def main():
    table("The textbook's methods", "Job and peer", "Ours", "Peer", "Faster")
    X, y = problem(200, 12)
    peer = ExhaustiveFeatureSelector(
        LinearRegression(), 1, 12, scoring="r2", cv=5, print_progress=False
    )
    ours, theirs = seconds(lambda: featrace.subsets(X, y, cv=5)), seconds(lambda: peer.fit(X, y))
    top = max(best["value"] for best in featrace.subsets(X, y, cv=5)["best"])
    assert abs(top - peer.best_score_) < 1e-9, "not the same answer"
    report("CV best subset, 200 × 12; mlxtend", ours, theirs)

    probe = ["Rscript", "-e", "library(leaps)"]
    if not shutil.which("Rscript") or subprocess.call(probe, stderr=subprocess.DEVNULL):
        print("\nR is not measured. On Debian: apt-get install r-base-core r-cran-leaps")
        return
    beside_r(
        "AIC stepwise, 2,000 × 40; R's step",
        (2000, 40),
        STEP,
        lambda X, y: featrace.select(X, y, rule="aic").features,
    )
    for features in (20, 30):
        for correlation in (0, 0.8):
            beside_r(
                f"BIC best subset, 500 × {features}, correlation {correlation}; leaps",
                (500, features, correlation),
                LEAPS,
                lambda X, y: featrace.subsets(X, y, rule="bic")["best"][4]["features"],
            )
