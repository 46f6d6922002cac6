"""The bootstrap of the whole selection, beside the same loop over R's `step`."""

import shutil
import subprocess
import tempfile
import tracemalloc
from importlib.resources import files
from pathlib import Path
from time import process_time

import pandas as pd

import featrace
from benchmarks.measure import duration, problem, row, table, times

RESAMPLES = 200
R_LOOP = """
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
everything <- formula(lm(y ~ ., rows))
set.seed(1)
cat(sum(system.time(for (resample in seq_len({count})) {{
  drawn <- rows[sample(nrow(rows), replace = TRUE), ]
  empty <- lm(y ~ 1, drawn)
  coef(step(empty, everything, direction = "forward", trace = 0))
  coef(step(lm(everything, drawn), direction = "backward", trace = 0))
  coef(step(empty, everything, direction = "both", trace = 0))
}})[1:2]))
"""


def tables():
    with (files("featrace.data.examples") / "hitters.csv").open("rb") as file:
        hitters = pd.read_csv(file).dropna().rename(columns={"Salary": "y"})
    yield "Hitters, 263 × 19", hitters
    for rows, features in (100, 8), (2000, 25):
        X, y = problem(rows, features, correlation=0.5)
        yield f"{rows:,} × {features}", pd.DataFrame(X).add_prefix("x").assign(y=y)


def ours(frame, resamples):
    start = process_time()
    featrace.stability(frame.drop(columns="y"), frame["y"], rule="aic", resamples=resamples)
    return process_time() - start


def r_step(frame, resamples=20):
    """R's time for all the resamples, from some of them: each takes about as long."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        frame.to_csv(path, index=False)
        script = Path(folder) / "loop.R"
        script.write_text(R_LOOP.format(count=resamples))
        printed = subprocess.check_output(["Rscript", str(script), str(path)], text=True)
    return float(printed) * RESAMPLES / resamples


def peak_memory(frame, resamples):
    tracemalloc.start()
    ours(frame, resamples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f} MB"


def main():
    title = f"{RESAMPLES} bootstrap resamples, three methods, AIC"
    table(title, "Table", "featrace", "R's `step`", "Ratio", "Peak memory", "With 1,000")
    for name, frame in tables():
        time = min(ours(frame, RESAMPLES) for _ in range(3))
        peer = r_step(frame) if shutil.which("Rscript") else None
        against = (duration(peer), times(peer / time)) if peer else ("no R", "–")
        row(name, duration(time), *against, peak_memory(frame, RESAMPLES), peak_memory(frame, 1000))
