"""Best subset and AIC stepwise beside mlxtend, R's step and leaps."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from sklearn.linear_model import LinearRegression

import featrace
from benchmarks.measure import duration, problem, row, seconds, table, times

# Prints the median seconds of a call, and then the features that it chose.
R = """d <- read.csv("{file}"); run <- function() {{ {call} }}; invisible(run()); spans <- c()
while (sum(spans) < 1) {{
  start <- Sys.time(); chosen <- run(); spans <- c(spans, as.numeric(Sys.time() - start, "secs"))
}}
cat(median(spans), chosen)"""
STEP = """fit <- step(lm(y ~ 1, d), formula(lm(y ~ ., d)), direction = "both", trace = 0)
labels(terms(fit))"""
STEP_DOWN = """labels(terms(step(lm(y ~ ., d), direction = "backward", trace = 0)))"""
LEAPS = """fit <- leaps::regsubsets(y ~ ., d, nvmax = ncol(d) - 1)
names(coef(fit, 5))[-1]"""


def numbers(*shape):
    X, y = problem(*shape)
    return pd.DataFrame(X).add_prefix("x").assign(y=y).round(4)


def categories(rows, features):
    """Text columns with up to 12 levels. The later ones are so rare that a fold may lack them."""
    random = np.random.default_rng([rows, features])
    codes = random.geometric(0.55, (rows, features)).clip(max=12)
    y = (codes[:, : features // 3] == 1).sum(axis=1) + random.standard_normal(rows)
    return pd.DataFrame(codes).map("level {}".format).add_prefix("x").assign(y=y.round(4))


def beside_r(label, frame, call, ours):
    with TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder) / "table.csv", index=False)
        script = R.format(file=file, call=call)
        theirs, *chosen = subprocess.check_output(["Rscript", "-e", script], text=True).split()
    X, y = frame.drop(columns="y"), frame["y"]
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
        numbers(2000, 40),
        STEP,
        lambda X, y: featrace.select(X, y, rule="aic").features,
    )
    beside_r(
        "AIC backward, 2,000 × 30 categories; R's step",
        categories(2000, 30),
        STEP_DOWN,
        lambda X, y: featrace.select(X, y, method="backward", rule="aic").features,
    )
    for features in (20, 30):
        for correlation in (0, 0.8):
            beside_r(
                f"BIC best subset, 500 × {features}, correlation {correlation}; leaps",
                numbers(500, features, correlation),
                LEAPS,
                lambda X, y: featrace.subsets(X, y, rule="bic")["best"][4]["features"],
            )
