import pytest
from playwright.sync_api import expect

from featrace.site.downloads import Pin, unpacked
from tests.browser.driving import button, finish, follow, fragment
from tests.browser.test_layout import SCREENS

AXE = Pin(
    "axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745", None
)
AUDIT = """async () => (await axe.run({rules: {"target-size": {enabled: true}}})).violations
  .map(rule => [rule.id, rule.nodes.slice(0, 3).map(node => node.html.slice(0, 150))])"""


def audited(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((unpacked(AXE) / "axe.min.js").read_text("utf-8"))
    return page.evaluate(AUDIT)


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_axe_finds_nothing_in_any_tab(visit, scheme, width):
    page = visit("index.html", width, color_scheme=scheme, reduced_motion="reduce")
    found = {"arrival": audited(page)}
    for menu in ("Share", "Settings"):
        button(page, menu).click()
        found[menu] = audited(page)
        page.keyboard.press("Escape")
    for link, ready in SCREENS.items():
        follow(page, link)
        expect(page.locator(f"{ready} >> visible=true").first).to_be_visible()
        found[link] = audited(page)
    follow(page, "tab=data")
    page.get_by_role("button", name="Penguins' body mass").click()
    expect(page.get_by_label("Columns")).to_be_visible()
    found["preview"] = audited(page)
    button(page, "Race this table").click()
    finish(page)
    expect(page.locator("#winning-model table")).to_be_visible()
    found["own race"] = audited(page)
    assert {screen: faults for screen, faults in found.items() if faults} == {}
    dark = page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    assert dark == (scheme == "dark")


def test_axe_finds_nothing_in_the_embed(visit):
    assert audited(visit("main.html#predict=1&step=1", 320)) == []


def test_the_keyboard_runs_a_race_and_each_move_is_announced(visit):
    page = visit()
    for _ in range(8):  # the tabs, two menus, See the data, the data set, New Data, Start Race
        page.keyboard.press("Tab")
    expect(button(page, "Next Step")).to_be_focused()
    page.keyboard.press("Enter")
    live = page.locator("#announce[aria-live]")
    expect(live).to_contain_text("Step 1. Forward: add study")
    for _ in range(6):
        page.keyboard.press("Space")
    expect(live).to_contain_text("Forward wins")
    expect(page.locator("#next")).to_be_focused()
    for _ in range(7):
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowLeft")
    assert fragment(page) == "step=5&tab=lesson"
    expect(page.get_by_role("tab", name="Lesson")).to_be_focused()
