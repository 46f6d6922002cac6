"""Every feature through each interface that has it, on a small and a large input."""

import io
import shutil
from pathlib import Path
from time import perf_counter

import pandas as pd
from playwright.sync_api import sync_playwright

import featrace
from benchmarks.commands import process_seconds
from benchmarks.hosting import hosted
from benchmarks.measure import duration, problem, row, seconds, table, write_csv
from featrace.engine.rules import RULES
from tools import browsers

SIZES = {"small": (300, 9, 0.3), "large": (20_000, 20, 0.3)}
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
LONGEST_PAUSE = """() => { window.pause = 0; let last = performance.now();
  const tick = now => { pause = Math.max(pause, now - last); last = now; requestAnimationFrame(tick); };
  requestAnimationFrame(tick); }"""


def in_library(file):
    frame = pd.read_csv(file)
    X, y = frame.drop(columns="y"), frame["y"]
    found = {
        f"Race, {rule}": seconds(lambda r=rule: featrace.race(X, y, rule=r), 0.2) for rule in RULES
    }
    found["Nested score"] = seconds(lambda: featrace.race(X, y).to_dict())
    found["Best subset"] = seconds(lambda: featrace.subsets(X, y))
    found["Lasso"] = seconds(lambda: featrace.lasso(X, y))
    return found


def on_command_line(file, workbook):
    def timed(command, *options, source=file):
        return process_seconds(
            "-m", "featrace", command, source, "--target", "y", *options, budget=0.7
        )

    found = {f"Race, {rule}": timed("race", "--no-nested", "--rule", rule) for rule in RULES}
    found["Read CSV"] = found["Race, cv"]
    found["Read xlsx"] = timed("race", "--no-nested", source=workbook)
    found |= {
        "Nested score": timed("race"),
        "Best subset": timed("subsets"),
        "Lasso": timed("lasso"),
    }
    folder = Path(file).with_name("export")
    start = perf_counter()
    process_seconds(
        "-m", "featrace", "race", file, "--target", "y", "--export", folder, budget=1e-9
    )
    shutil.rmtree(folder)
    return found | {"Export": perf_counter() - start}


def in_page(page, file, workbook):
    def timed(code, until):
        return page.evaluate(TIME, [code, until])

    found = {}
    page.click("#tab-data")
    for name, source in (("Read xlsx", workbook), ("Read CSV", file)):
        page.wait_for_selector("#file", state="attached")
        start = perf_counter()
        page.set_input_files("#file", source)
        page.wait_for_selector(f"h2:text-is('{Path(source).name}')")
        found[name] = perf_counter() - start
    page.click("#do-race-table-")
    for rule in reversed(RULES):
        found[f"Race, {rule}"] = timed(f"set('#set-rule', '{rule}')", "#forward-0")
    found["Race chart"] = timed("$('#do-chart').click()", "#below .plot")
    found["Chip details"] = timed("$('#backward-0').click()", "#details")
    page.click("#do-close")
    while not page.locator("[data-winner]").count():
        found["Nested score"] = timed("$('#next').click()", "#below :is(.grid, #do-chart)")
    start = perf_counter()
    with page.expect_download():
        page.click("#do-rows")
    found["Export"] = perf_counter() - start
    start = perf_counter()
    page.evaluate("document.getElementById('tab-models').click()")
    page.wait_for_selector(".labelled")
    found["Lasso"] = perf_counter() - start
    found["Best subset"] = found["Lasso"] + timed("", "#atlas")
    return found


def many_samples(page):
    table("1,000 samples in the page", "Page", "Bare engine there", "Ratio", "Longest pause")
    page.evaluate("location.hash = 'data=stand-in&tab=many&samples=100'")
    page.wait_for_selector(".endings")
    bare = "async code => (await featrace.loadPyodide()).runPython(code)"
    before = page.evaluate(bare, BARE_ENGINE)
    page.evaluate(LONGEST_PAUSE)
    ours = page.evaluate(TIME, ["$('[value=\"samples:1000\"]').click()", ".endings"])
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
            with fresh_page() as page:
                columns[f"Page, {size}"] = in_page(page, file, workbook)
            columns[f"Command, {size}"] = on_command_line(file, workbook)
            columns[f"Library, {size}"] = in_library(file)
        order = sorted(columns, key=lambda name: "PCL".index(name[0]))
        table("Each feature (small is 300 × 9, large is 20,000 × 20)", "Feature", *order)
        for feature in columns["Page, small"]:
            row(
                feature,
                *(duration(columns[c][feature]) if feature in columns[c] else "–" for c in order),
            )
        many_samples(fresh_page())
