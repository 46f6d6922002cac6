"""The longest that the page stands still, on tables at its limits."""

import os
import re
from contextlib import contextmanager, suppress
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from playwright.sync_api import TimeoutError as StillWorking
from playwright.sync_api import sync_playwright

from benchmarks.engine import many_levels
from benchmarks.features import LONGEST_PAUSE
from benchmarks.hosting import hosted
from benchmarks.measure import duration, problem, row, table, write_csv
from tools import browsers

WATCH_MS = 1000 * int(os.environ.get("BENCH_WATCH", "20"))  # longer work is left unfinished
IDLE = "() => ![...document.querySelectorAll('progress.work, #saving')].some(bar => bar.checkVisibility())"
STAGES = ("Reading", "Race", "Chip", "Finish", "Downloads", "Many samples", "All models")


def numbers(file, rows, features, *, classes=False):
    X, y = problem(rows, features, 0.3, seed=7)
    return write_csv(file, X, y > 0 if classes else y)


def categories(file, *, classes=False):
    X, y = many_levels(16_000, 3, 100)
    X.assign(y=y > 0 if classes else y).to_csv(file, index=False)
    return file


def workbook(file):
    """With no dimension tag, as some programs write it."""
    X, y = problem(50_000, 39, seed=8)
    pd.DataFrame(X).add_prefix("x").assign(y=y).round(3).to_excel(file, index=False)
    with ZipFile(file) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    with ZipFile(file, "w", ZIP_DEFLATED) as bare:
        for name, part in parts.items():
            bare.writestr(name, re.sub(b"<dimension[^>]*>", b"", part))
    return file


def untidy(file):
    """Subjects, dates, text, gaps, a missing code and a total, which each cost passes of their own."""
    rows = 1_200_000
    (X, y), random = problem(rows, 2, seed=9), np.random.default_rng(9)
    frame = pd.DataFrame(
        {
            "patient": random.integers(1, rows // 5, rows),
            "date": np.datetime64("2000-01-01") + random.integers(0, 8000, rows),
            "ward": random.choice(["north", "south", "west"], rows),
            "dose": np.where(random.random(rows) < 0.1, np.nan, X[:, 0].round(3)),
            "age": np.where(random.random(rows) < 0.02, 999, (50 + 8 * X[:, 1]).round()),
            "y": y.round(3),
        }
    )
    frame.to_csv(file, index=False)
    with file.open("a") as text:
        text.write(f",Total,,{frame.dose.sum():.3f},,{frame.y.sum():.3f}\n")
    return file


TABLES = {
    "50,000 × 100": lambda folder: numbers(folder / "a.csv", 50_000, 100),
    "500,000 × 10": lambda folder: numbers(folder / "b.csv", 500_000, 10),
    "16,000 × 3 of 100 levels": lambda folder: categories(folder / "c.csv"),
    "50,000 × 40, xlsx": lambda folder: workbook(folder / "d.xlsx"),
    "50,000 × 100, yes or no": lambda folder: numbers(folder / "e.csv", 50_000, 100, classes=True),
    "500,000 × 10, yes or no": lambda folder: numbers(folder / "f.csv", 500_000, 10, classes=True),
    "16,000 × 3 of 100 levels, yes or no": lambda folder: categories(
        folder / "g.csv", classes=True
    ),
    "3,700,000 × 1": lambda folder: numbers(folder / "h.csv", 3_700_000, 1),
    "3,700,000 × 1, yes or no": lambda folder: numbers(
        folder / "i.csv", 3_700_000, 1, classes=True
    ),
    "1,200,000 × 5, untidy": lambda folder: untidy(folder / "j.csv"),
}


def pauses(page, file):
    """Seconds, by stage. A stage that an unfinished race keeps out of reach is missing."""
    found = {}

    def click(selector):
        page.evaluate("selector => document.querySelector(selector)?.click()", selector)

    def settle(milliseconds=WATCH_MS):
        page.wait_for_timeout(600)
        with suppress(StillWorking):
            page.wait_for_function(IDLE, timeout=milliseconds, polling=250)

    @contextmanager
    def stage(name):
        page.evaluate("pause = 0")
        yield
        settle()
        found[name] = page.evaluate("pause") / 1000

    page.evaluate(LONGEST_PAUSE)
    with stage("Reading"):
        page.set_input_files("#file", file)
        page.wait_for_selector("#do-race-table-", timeout=600_000)
    with stage("Race"):
        click("#do-race-table-")
        settle(2 * WATCH_MS)
    if not page.locator("#forward-0").count():
        return found
    with stage("Chip"):
        click("#backward-0")
    click("#do-close")
    with stage("Finish"):
        while not page.locator("[data-winner]").count():
            click("#next")
    click("#reset")
    with stage("Downloads"):
        for name in ("rows", "offline", "report"):
            click(f"#share-{name}")
            settle()
    click("#stop-saving")
    with stage("Many samples"):
        click("#tab-many")
        settle()
        click("#many [data-action=survey]")
    with stage("All models"):
        click("#tab-models")
    return found


def main():
    browsers.ensure_chromium()
    with hosted() as (address, folder), sync_playwright() as playwright:
        browser = browsers.launch(playwright)
        table("The longest pause in the page", "Table", *STAGES)
        for name, write in TABLES.items():
            file = write(folder)
            with browser.new_page() as page:
                page.goto(address + "ours/index.html#tab=data")
                page.wait_for_selector("main[data-ready] #file", state="attached")
                found = pauses(page, file)
            row(name, *(duration(found[stage]) if stage in found else "–" for stage in STAGES))
