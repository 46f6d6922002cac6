"""Every feature through each interface that has it, on a small and a large input."""

import io
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

import pandas as pd
from playwright.sync_api import sync_playwright

import featrace
from benchmarks.commands import process_seconds
from benchmarks.hosting import hosted
from benchmarks.measure import duration, problem, row, seconds, table, write_csv
from tools import browsers

SIZES = {"small": (300, 9, 0.3), "large": (20_000, 20, 0.3)}
TIMED_RULES = ("cv", "aic", "p")  # the other criteria cost what AIC does
# From an action until something is on the page and no progress bar is, in seconds.
TIME = """async ([code, until]) => {
  const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
  const $ = selector => document.querySelector(selector);
  const set = (selector, value) => {
    $(selector).value = value;
    $(selector).dispatchEvent(new Event("change", {bubbles: true}));
  };
  eval(code);
  const busy = () => [...document.querySelectorAll("progress.work")].some(bar => bar.checkVisibility());
  while (!$(until) || busy()) await frame();
  return (performance.now() - start) / 1000;
}"""
BARE_ENGINE = """
from time import perf_counter
from featrace.jobs import finish
from featrace.analysis.simulation import race_sample
from featrace.lab.state import State
start = perf_counter()
for seed in range(1, 1001):
    finish(race_sample(State("stand-in").setup, seed))
perf_counter() - start
"""
# No one presses twice within a frame.
TO_THE_FINISH = """async () => { while (!document.querySelector("[data-winner]")) {
  document.getElementById("next").click(); await new Promise(requestAnimationFrame); } }"""
LONGEST_PAUSE = """() => { window.pause = 0; let last = performance.now();
  const tick = now => { pause = Math.max(pause, now - last); last = now; requestAnimationFrame(tick); };
  requestAnimationFrame(tick); }"""


def in_library(file):
    frame = pd.read_csv(file)
    X, y = frame.drop(columns="y"), frame["y"]
    work = {f"Race, {rule}": partial(featrace.race, X, y, rule=rule) for rule in TIMED_RULES}
    work |= {
        "Race, yes or no": partial(featrace.race, X, y > y.median()),
        "Honest scores": lambda: featrace.race(X, y).to_dict(),
        "Stability": partial(featrace.stability, X, y),
        "Report": lambda: featrace.race(X, y).summary(),
        "Best subset": partial(featrace.subsets, X, y),
        "Lasso": partial(featrace.lasso, X, y),
    }
    return {name: seconds(job, 0.2) for name, job in work.items()}


def on_command_line(file, workbook, classes):
    def timed(command, *options, source=file, budget=0.7):
        line = command, source, "--target", "y", *options
        return process_seconds("-m", "featrace", *line, budget=budget)

    quick, stem = ("--no-nested", "--json"), Path(file).with_suffix("")
    found = {f"Race, {rule}": timed("race", *quick, "--rule", rule) for rule in TIMED_RULES}
    return found | {
        "Read CSV": found["Race, cv"],
        "Read xlsx": timed("race", *quick, source=workbook),
        "Race, yes or no": timed("race", *quick, source=classes),
        "Honest scores": timed("race", "--json"),
        "Stability": timed("stability"),
        "Best subset": timed("subsets"),
        "Lasso": timed("lasso"),
        "Export": timed("race", "--json", "--export", stem, budget=1e-9),
        "Report": timed("race", "--report", f"{stem}.html", budget=1e-9),
    }


def in_page(page, file, workbook, classes):
    found = {}

    @contextmanager
    def timed(name):
        start = perf_counter()
        yield
        found[name] = perf_counter() - start

    def click(selector, until):
        page.evaluate("selector => document.querySelector(selector).click()", selector)
        page.wait_for_selector(until, state="attached")

    def read(source):
        page.set_input_files("#file", source)
        page.wait_for_selector(f"h2:text-is('{Path(source).name}')")

    click("#tab-data", "#paste")
    page.evaluate(LONGEST_PAUSE)
    for name, source in (("Read xlsx", workbook), ("Read CSV", file)):
        with timed(name):
            read(source)
    click("#do-race-table-", "#forward-0")
    for rule in reversed(TIMED_RULES):
        found[f"Race, {rule}"] = page.evaluate(TIME, [f"set('#set-rule', '{rule}')", "#forward-0"])
    with timed("Chip details"):
        click("#backward-0", "#details .plot")
    with timed("Honest scores"):
        page.evaluate(TO_THE_FINISH)
        page.wait_for_selector("#winning-model")
    with timed("Stability"):
        page.evaluate("document.querySelector('#do-resamples[data-action=survey]')?.click()")
        page.wait_for_selector("text=See what they picked")
    for name, kind in (("Export", "rows"), ("Report", "report")):
        with timed(name), page.expect_download():
            click(f"#do-get-{kind}", "main")
    with timed("Best subset"):
        with timed("Lasso"):
            click("#tab-models", ".labelled")
        page.wait_for_selector("#model-map")
    click("#tab-data", "#paste")
    with timed("Race, yes or no"):
        read(classes)
        click("#do-race-table-", "#forward-0")
    return found | {"Longest pause": page.evaluate("pause") / 1000}


def many_samples(page):
    table("1,000 samples in the page", "Page", "Bare engine there", "Ratio", "Longest pause")
    page.evaluate("location.hash = 'data=stand-in&tab=many&samples=100'")
    page.wait_for_selector(".cases")
    bare = "async code => (await featrace.loadPyodide()).runPython(code)"
    before = page.evaluate(bare, BARE_ENGINE)
    page.evaluate(LONGEST_PAUSE)
    ours = page.evaluate(TIME, ["$('#do-survey-1000').click()", ".cases"])
    pause = page.evaluate("pause") / 1000
    engine = (before + page.evaluate(bare, BARE_ENGINE)) / 2
    row(duration(ours), duration(engine), f"{ours / engine:.2f}", duration(pause))


def main():
    browsers.ensure_chromium()
    columns = {}
    with hosted() as (address, folder), sync_playwright() as playwright:
        browser = browsers.launch(playwright)

        def fresh_page():
            page = browser.new_page()
            page.goto(address + "ours/index.html")
            page.wait_for_selector("main[data-ready]")
            page.set_default_timeout(120_000)
            return page

        for size, shape in SIZES.items():
            file, workbook = (
                write_csv(folder / f"{size}.csv", *problem(*shape, seed=5)),
                folder / f"{size}.xlsx",
            )
            pd.read_csv(file).to_excel(saved := io.BytesIO(), index=False)
            workbook.write_bytes(saved.getvalue())
            X, y = problem(*shape, seed=6)
            classes = write_csv(folder / f"{size}-classes.csv", X, y > 0)
            with fresh_page() as page:
                columns[f"Page, {size}"] = in_page(page, file, workbook, classes)
            columns[f"Command, {size}"] = on_command_line(file, workbook, classes)
            columns[f"Library, {size}"] = in_library(file)
        order = sorted(columns, key=lambda name: "PCL".index(name[0]))
        table("Each feature (small is 300 × 9, large is 20,000 × 20)", "Feature", *order)
        for feature in columns["Page, small"]:
            row(
                feature,
                *(duration(columns[c][feature]) if feature in columns[c] else "–" for c in order),
            )
        many_samples(fresh_page())
