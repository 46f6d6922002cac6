"""A seeded monkey. MONKEY_ACTIONS=5000 makes it the long run, and MONKEY_SEED another one."""

import io
import os
import random
import re

import pandas as pd

from featrace.data import examples
from tests import hostile
from tests.browser.driving import follow, fragment
from tests.lab.test_link import EVERYTHING

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "400"))
CHECK_EVERY = 50
KEYS = ["Tab", "Shift+Tab", "Escape", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home"]
ODD_PAIRS = [
    "step=99",
    "rows=1",
    "data=noise",
    "data=crowd",
    "rule=cp",
    "tab=many",
    "%",
    "folds=20",
    "you=1",
    "data=yes-no",
    "data=longley",
    "lesson=tour.2",
    "data=most&step=99&lesson=methods.6",
]
# Controls fall into kinds, so that 90 chips do not crowd out one Cancel button.
USE_A_CONTROL = """([first, second, number]) => {
  const kinds = Map.groupBy(
    [...document.querySelectorAll("main :is(button, select, input, #guide-text, summary, a[href^='#'])")].filter(one =>
      one.checkVisibility() && !one.disabled && one.type !== "file" && one.dataset.action !== "print"),
    one => one.role === "tab" || one.dataset.action === "show" ? one.id : one.dataset.action ?? one.tagName);
  const pick = (all, share) => all[Math.floor(share * all.length)];
  const control = pick(pick([...kinds.values()], first), second);
  control.focus();
  if (control.tagName === "TEXTAREA" || control.type === "text") control.value = "<i>so</i>";
  else if (control.tagName === "SELECT") control.selectedIndex = Math.floor(number * control.length);
  else if (control.type === "number") control.value = pick([-1, 0, 0.01, 2, 9, 13, 60, 300, 1e9, ""], number);
  else return control.click();
  control.dispatchEvent(new Event("change", {bubbles: true}));
}"""
HAS_ITS_CODE = """() => !document.documentElement.classList.contains("fetching")"""
IS_IDLE = """() => !document.documentElement.classList.contains("fetching")
  && ![...document.querySelectorAll("progress.work")].some(bar => bar.checkVisibility())"""
# All that shows, but for what a link does not hold: notes, answers, the pointer, open menus.
SCREEN = """() => {
  const shown = selector => [...document.querySelectorAll(selector)].filter(one => one.checkVisibility());
  const answered = document.querySelector("[data-predict], #guide") ? "" : ", .status, #result-text";
  return [
    shown(`.chip, .path, .standings, #caption, .stack .grid:not(details *), h2:not(#lesson *)${answered}`)
      .map(one => one.innerText + one.hasAttribute("data-in")),
    shown(".area path:not(#marker), .fit .points, .trail").map(path => path.getAttribute("d")),
    [...document.querySelectorAll("#data, .menu :is(input, select)")].map(one => one.value),
    document.getElementById("predict").checked, document.getElementById("app").dataset.tab];
}"""
CLOSE_WHAT_COVERS = """() => {
  document.querySelector(":popover-open")?.hidePopover();
  document.querySelector(".first-rows button")?.click();
}"""
MEMORY = """async () => {
  const python = await featrace.loadPyodide();
  return [python.runPython("import gc; gc.collect(); len(gc.get_objects())"),
    python._module._hiwire_num_refs(), python._module.HEAP8.length,
    document.querySelectorAll("*").length];
}"""


def uploads():
    pd.read_csv(io.BytesIO(examples.load("longley"))).to_excel(workbook := io.BytesIO())
    tables = [examples.load("penguins"), hostile.table().encode(), workbook.getvalue()]
    return [*tables, b"", b"PK\x03\x04junk", bytes(range(256)), b"a;b\n1,234;2,345\n3,456;1,234\n"]


def act(page, chance, files):
    roll = chance.random()
    if roll < 0.72:
        page.evaluate(USE_A_CONTROL, [chance.random() for _ in range(3)])
    elif roll < 0.84:
        page.keyboard.press(chance.choice(KEYS))
    elif roll < 0.88:
        page.mouse.move(chance.randrange(320), chance.randrange(600))
    elif roll < 0.93:
        follow(page, "&".join(chance.sample([*EVERYTHING.split("&"), *ODD_PAIRS], 4)))
    elif roll < 0.95:
        page.set_viewport_size({"width": chance.randrange(320, 1600), "height": 712})
    elif page.locator("#file").count():
        file = {"name": "table", "mimeType": "text/csv", "buffer": chance.choice(files)}
        page.locator("#file").set_input_files(file)


def settled(page):
    page.wait_for_function(HAS_ITS_CODE)
    page.evaluate("() => /Paus/.test(play.textContent) && play.click()")
    page.evaluate(CLOSE_WHAT_COVERS)
    page.wait_for_timeout(400)  # the address may trail a burst of actions
    page.wait_for_function(IS_IDLE)
    page.evaluate(CLOSE_WHAT_COVERS)  # the first rows appear only with their race
    page.wait_for_function("""() => app.dataset.tab !== "race" || !document.querySelector("[data-winner]")
        || document.querySelector("#below .card, #guide")""")
    page.wait_for_timeout(100)
    return page.evaluate(SCREEN)


def test_the_page_survives_a_monkey(visit):
    chance, files = random.Random(int(os.environ.get("MONKEY_SEED", "1"))), uploads()
    page, compared, memory = visit(), 0, []
    page.on("dialog", lambda asking: asking.accept())
    for done in range(1, ACTIONS + 1):
        act(page, chance, files)
        if done % CHECK_EVERY == 0:
            screen = settled(page)
            cancelled = page.locator("[data-action=resume] >> visible=true").count()
            if not (cancelled or re.search("tab=data|data=own", fragment(page))):
                fresh = visit("index.html#" + fragment(page), *page.viewport_size.values())
                assert settled(fresh) == screen, fragment(page)
                fresh.context.close()
                compared += 1
        if done % (ACTIONS // 4) == 0:
            memory.append(page.evaluate(MEMORY))
    print(f"{ACTIONS} actions, {compared} compared; objects, proxies, heap, elements: {memory}")
    assert compared


def test_a_round_of_every_tab_leaks_nothing(visit):
    """Python objects and proxies are counted in the same state, after each of many rounds."""
    page, counts = visit(), []
    for seed in range(1, 13):
        for link in (
            "step=9&chip=forward.2",
            "tab=models",
            "tab=lesson&lang=es",
            "sheet=key",
            "tab=data",
        ):
            follow(page, f"seed={seed}&{link}")
            page.wait_for_function(IS_IDLE)
        page.locator("#do-table-0").click()
        page.locator("#do-race-table-").click()
        follow(page, "")
        page.evaluate(
            "() => { for (let n = 0; n < 20; n++) for (const one of [next, back]) one.click(); }"
        )
        page.wait_for_timeout(400)
        counts.append(page.evaluate(MEMORY))
    objects, proxies, _heap, _elements = (
        late - early for early, late in zip(counts[3], counts[-1], strict=True)
    )
    assert objects < 200, counts  # one leak for each action would be 370
    assert proxies < 50, counts
