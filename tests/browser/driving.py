"""Ways to drive and read the page that several tests share."""

import json
import subprocess
import sys
from functools import cache

from playwright.sync_api import expect

# The address trails a click by a moment. Of two timers, the later and longer fires last.
FRAGMENT = "() => new Promise(resolve => setTimeout(() => resolve(location.hash.slice(1)), 200))"
# Resolves after the page's own listener, which was added first, has run.
FOLLOW = """fragment => location.hash.slice(1) !== fragment && new Promise(resolve => {
  addEventListener("hashchange", () => resolve(true), {once: true});
  location.hash = fragment;
})"""
STANDINGS = """() => [...document.querySelectorAll("[data-row]")].map(row => [
  [...document.querySelectorAll(`#board [data-method=${row.dataset.row}] [data-in]`)]
    .map(chip => chip.dataset.feature),
  row.querySelector(".cv").textContent, row.querySelector(".work").textContent,
  document.querySelector(`#${row.dataset.row}-path`).textContent.split(" → ").slice(1)])"""


def follow(page, wanted):
    """The address may hold the link already, and only because it trails the last click."""
    if not page.evaluate(FOLLOW, wanted) and fragment(page) != wanted:
        page.evaluate(FOLLOW, wanted)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def chip(page, method, feature):
    return page.locator(f'#board [data-method="{method}"] [data-feature="{feature}"]')


def fragment(page):
    return page.evaluate(FRAGMENT)


def finish(page):
    expect(page.locator("#forward-0")).to_be_visible()
    for _ in range(200):
        if page.locator("[data-winner]").count():
            return
        button(page, "Next Step").click()
    raise AssertionError("the race does not end")


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path()


@cache
def command_line(*arguments):
    command = [sys.executable, "-m", "featrace", "race", *arguments, "--json"]
    return json.loads(subprocess.check_output(command))


def as_shown(record):
    """What STANDINGS should find at the finish of the race that the command line printed."""

    def rounded(number):
        return f"{number:.3f}".replace("-", "−")

    return [
        [
            method["features"],
            rounded(method["cv_r2"]),
            str(method["models_scored"]),
            [
                f"{'+' if move['action'] == 'add' else '−'}{move['feature']} {rounded(move['value'])}"
                for move in method["moves"]
            ],
        ]
        for method in record["methods"].values()
    ]


def check_finish(page, *arguments):
    record = command_line(*arguments)
    assert page.evaluate(STANDINGS) == as_shown(record)
    assert page.locator("[data-winner]").get_attribute("data-winner") == record["winner"]
    gold = page.locator('#board [data-method="forward"] [data-true]')
    assert gold.evaluate_all("all => all.map(one => one.dataset.feature)") == (
        record["truth"] or []
    )
