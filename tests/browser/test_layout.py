"""Nothing in the embed is cut off or overlaps, in the fullest states among 1,000 seeds."""

from functools import cache

import pytest
from playwright.sync_api import expect

from featrace.view.text import moves, verdict
from featrace.view.text.numbers import chip_numbers
from tests.browser.driving import follow
from tests.races import FOUR, sample_race

FAULTS = """height => {
  const faults = [], boxes = [], root = document.querySelector("main");
  const width = Math.max(root.scrollWidth, document.documentElement.scrollWidth);
  if (width > innerWidth) faults.push(`${width} px wide`);
  if (height && root.scrollHeight > height) faults.push(`${root.scrollHeight} px tall`);
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement, text = node.data.trim(), range = new Range();
    if (!text || !parent.checkVisibility() || parent.closest(".unseen, select, svg")) continue;
    if (parseFloat(getComputedStyle(parent).fontSize) < 12) faults.push(`small: ${text}`);
    if (!height) continue;
    range.selectNodeContents(node);
    const outer = (parent.closest(".chip .name") ?? parent.closest("button, td, th, .card, main"))
      .getBoundingClientRect();
    for (const box of range.getClientRects()) {
      if (box.left < outer.left - 0.6 || box.right > outer.right + 0.6 || box.bottom > outer.bottom + 1)
        faults.push(`cut: ${text}`);
      boxes.push([box, text]);
    }
  }
  for (const chip of document.querySelectorAll(height ? ".chip" : "none"))
    if (chip.getBoundingClientRect().right > chip.closest(".card").getBoundingClientRect().right)
      faults.push(`outside: ${chip.textContent}`);
  boxes.forEach(([a, first], i) => boxes.slice(0, i).forEach(([b, second]) => {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    if (across > 1 && down > 2) faults.push(`overlap: ${first} and ${second}`);
  }));
  return faults;
}"""


@cache
def fullest():
    """Links to the longest paths, sentences, truth cells and chip numbers of each data set."""
    links = set()
    for data in FOUR:
        sizes = {"path": [], "paths": [], "verdict": [], "truth": [], "digits": [], "margins": []}
        for seed in range(1, 1001):
            race = sample_race(data, seed)
            end = seed, race.steps
            misses = sum(
                len(verdict.truth_check(race, one.features)) for one in race.finals.values()
            )
            sizes["path"].append((race.steps, *end))
            sizes["paths"].append((sum(map(len, race.tracks.values())), *end))
            story = len(verdict.decision(race) + verdict.disagreement(race))
            sizes["verdict"].append((story + misses, *end))
            sizes["truth"].append((misses, *end))
            for method, looks in race.tracks.items():
                for step, look in enumerate(looks):
                    sizes["digits"].append(
                        (len("".join(chip_numbers(race.judge, look))), seed, step)
                    )
                    if sentence := moves.passed_over(race, method, look):
                        sizes["margins"].append((len(sentence) + 20 * step, seed, step))
        links.add(f"data={data}&seed=999999999")
        for found in sizes.values():
            links |= {
                f"data={data}&seed={seed}&step={step}" for _, seed, step in sorted(found)[-2:]
            }
    return sorted(links)


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_embed_fits_in_every_state_at_every_width(visit, language):
    page, faults = visit(f"main.html#lang={language}", reduced_motion="reduce"), {}
    for width in (320, 360, 640, 1000):
        page.set_viewport_size({"width": width, "height": 712})
        for link in [*fullest(), "data=x&seed=y&step=z&rows=60"]:
            follow(page, f"{link}&lang={language}")
            faults[width, link] = page.evaluate(FAULTS, 712)
            follow(page, f"{link}&lang={language}&predict=1")
            page.evaluate(
                "() => document.querySelectorAll('.chip:last-child').forEach(c => c.click())"
            )
            faults[width, link, "predict"] = page.evaluate(FAULTS, 712)
    assert {place: found for place, found in faults.items() if found} == {}


SCREENS = {
    "data=pair&step=9&chip=forward.2": "#details",
    "data=noise&predict=1&chart=1&you=1": "[data-asking]",
    "data=yes-no&step=2&you=1&chip=forward.2": "#details",
    "data=most&step=99&lesson=methods.6": "#guide-text",
    "tab=many&samples=100": ".cases",
    "tab=models&step=9": ".labelled",
    "tab=lesson": "#lesson h2",
    "sheet=key": ".sheet",
}


# 640 px is a laptop's 1280 px at 200% zoom.
@pytest.mark.parametrize("language", ["en", "es"])
def test_the_lab_needs_no_sideways_scrolling_and_has_no_small_text(visit, language):
    page = visit(f"index.html#lang={language}")
    for link, ready in SCREENS.items():
        follow(page, f"{link}&lang={language}")
        expect(page.locator(f"{ready} >> visible=true").first).to_be_visible()
        for width in (320, 640, 1000):
            page.set_viewport_size({"width": width, "height": 712})
            assert page.evaluate(FAULTS, 0) == [], (link, width)


ON_ONE_SCREEN = (
    "[data-question], .steps, #board .chip, [data-course], .standings, #result, [data-guide]"
)
OUT_OF_VIEW = """selector => [...document.querySelectorAll(selector)].filter(one => {
  const box = one.getBoundingClientRect(), frame = one.closest(".columns")?.getBoundingClientRect();
  return !box.height || box.top < 0 || box.bottom > Math.min(innerHeight, frame?.bottom ?? 1e9) + 1;
}).map(one => one.id || one.className).slice(0, 3)"""


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_whole_race_is_on_one_screen(visit, language):
    page, faults = visit(f"index.html#lang={language}", reduced_motion="reduce"), {}
    for link in (
        "step=0",
        "data=stand-in&seed=8&step=4",
        "data=pair&step=99",
        "data=crowd&step=99",
        "data=hitters&step=99",
        "features=20&step=99",
        "data=stand-in&lesson=methods.7",
        "data=pair&step=99&lesson=methods.9",
        "seed=5&predict=1",
    ):
        follow(page, f"{link}&lang={language}")
        page.wait_for_selector(".honest" if link.endswith("step=99") else "#forward-0")
        for width, height in ((1280, 720), (1366, 657), (1920, 1080)):
            page.set_viewport_size({"width": width, "height": height})
            faults[link, width] = page.evaluate(OUT_OF_VIEW, ON_ONE_SCREEN)
    assert {place: found for place, found in faults.items() if found} == {}
    size = "e => parseFloat(getComputedStyle(e).fontSize)"
    assert page.locator(".number").first.evaluate(size) > 19


def test_a_phone_shows_the_question_and_all_three_tracks(visit):
    page = visit("index.html", 360, 740)
    for link in ("step=0", "data=stand-in&step=99", "data=pair&step=2&lang=es", "predict=1&seed=4"):
        follow(page, link)
        assert page.evaluate(OUT_OF_VIEW, "[data-question], #board .chip, [data-guide]") == [], link


def test_many_features_scroll_under_their_headings_and_a_status_leads_to_its_move(visit):
    page = visit("index.html#data=noise", 360, 740)
    for method in ("forward", "backward"):
        page.locator(f"#{method}-status").click()
        expect(page.locator(f'[data-method="{method}"] [data-next]')).to_be_in_viewport()
    page.locator("#stepwise-29").scroll_into_view_if_needed()
    expect(page.locator("#forward-0")).not_to_be_in_viewport()
    for part in ("#stepwise-score", "#next"):
        expect(page.locator(part)).to_be_in_viewport()


OFF_THE_TRAIL = """() => {
  const trail = document.getElementById("course-backward");
  const end = trail.getPointAtLength(1e9).matrixTransform(trail.getScreenCTM());
  const box = document.querySelector(".course .runner.backward").getBoundingClientRect();
  return Math.hypot(box.x + box.width / 2 - end.x, box.y + box.height / 2 - end.y);
}"""


def test_a_runner_stands_at_the_end_of_its_trail_at_every_width(visit):
    page = visit("index.html#step=1", reduced_motion="reduce")
    page.wait_for_selector("#course-crowd[d]", state="attached")
    for width in (360, 800, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate(OFF_THE_TRAIL) < 2, width


def test_on_a_phone_a_lessons_chips_stay_in_view_while_the_student_types(visit):
    page = visit("index.html", 360, 740)
    follow(page, "data=pair&step=99&lesson=methods.9")
    expect(page.locator("#guide-text")).to_be_visible()
    box = page.locator("#guide-text").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)  # a locator's click may scroll by itself
    expect(page.locator("#guide-text")).to_be_focused()
    page.keyboard.type("Because")
    assert page.evaluate(OUT_OF_VIEW, "[data-question], #board .chip, #guide") == []
    last, guide = (page.locator(one).bounding_box() for one in ("#stepwise-7", "#guide"))
    assert last["y"] + last["height"] < guide["y"]
