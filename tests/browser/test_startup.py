import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, chip, fragment, tab
from tools import browsers

GEOMETRY = """() => [...document.querySelectorAll("main *")].filter(one => one.checkVisibility())
  .map(one => [one.tagName, JSON.stringify(one.getBoundingClientRect()), one.innerText])"""


@pytest.fixture
def held(new_page, address):
    """A page whose numpy has not arrived, and a function that lets it through."""

    def held(path, *size):
        page, waiting = new_page(*size), []
        page.route("**/numpy.*.bin", lambda route: waiting.append(route))
        with page.expect_request("**/numpy.*.bin"):
            page.goto(address + path)

        def release():
            assert page.locator("main[data-ready]").count() == 0
            waiting.pop().continue_()
            page.wait_for_selector("main[data-ready]")

        return page, release

    return held


@pytest.mark.parametrize(
    ("path", "width"), [("index.html", 1000), ("main.html", 360), ("index.html#lang=es", 360)]
)
def test_the_first_frame_needs_no_python_and_nothing_jumps(held, path, width):
    page, release = held(path, width)
    expect(chip(page, "forward", "study").locator(".number")).to_be_visible()
    assert 0.3 < page.locator("#loading-bar").evaluate("bar => bar.value") < 0.8
    before = page.evaluate(GEOMETRY)
    release()
    assert page.evaluate(GEOMETRY) == before
    expect(page.locator("#loading")).to_be_hidden()


@pytest.mark.parametrize("link", ["data=pair", "seed=2", "step=1", "rule=aic", "predict=1"])
def test_a_link_to_another_state_shows_the_layout_without_numbers(held, link):
    page, release = held(f"index.html#{link}")
    expect(page.locator(".chip").first).to_be_visible()
    assert page.locator(":is(.number, .score, .path, td) >> visible=true").count() == 0
    release()
    expect(page.locator(".number").first).to_be_visible()


def test_early_presses_wait_visibly_and_are_then_carried_out(held):
    page, release = held("index.html")
    page.get_by_label("Data set").select_option("pair")
    for name in ("New Data", "Next Step", "Next Step"):
        button(page, name).click()
    expect(button(page, "Next Step")).to_have_attribute("data-waiting", "")
    expect(page.get_by_text("Waiting for Python")).to_be_visible()
    release()
    assert fragment(page) == "data=pair&seed=2&step=2"
    assert page.locator("[data-waiting]").count() == 0


def test_the_lesson_is_readable_and_its_links_work_before_python(held):
    page, release = held("index.html")
    tab(page, "Lesson")
    expect(page.get_by_role("heading", name="Activity 2: who works least?")).to_be_visible()
    page.get_by_role("link", name="Race: the pair").click()
    release()
    expect(chip(page, "forward", "sales")).to_be_visible()


@pytest.mark.parametrize(
    ("bundle", "damage"),
    [("wasm", "cut"), ("numpy", "cut"), ("scripts", "gone"), ("tables", "gone")],
)
def test_a_missing_or_truncated_bundle_offers_retry(
    new_page, serve, built, tmp_path, bundle, damage
):
    shutil.copytree(built, tmp_path / "site")
    (file,) = tmp_path.glob(f"site/bundles/{bundle}.*")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2]) if damage == "cut" else file.unlink()
    page = new_page(faultless=False)
    page.goto(serve(tmp_path / "site") + "#tab=data")
    expect(page.get_by_text("could not be loaded")).to_be_visible()
    file.write_bytes(whole)
    button(page, "Retry").click()
    expect(page.get_by_text("Race your own table")).to_be_visible()


def test_a_single_file_that_was_copied_in_part_says_so(new_page, built, tmp_path):
    (tmp_path / "part.html").write_bytes((built / "featrace-offline.html").read_bytes()[:3_000_000])
    page = new_page(faultless=False)
    page.goto((tmp_path / "part.html").as_uri())
    expect(page.get_by_text("copy the file again")).to_be_visible()


def test_an_old_browser_gets_a_plain_message(new_page, address):
    page = new_page()
    page.add_init_script("delete window.DecompressionStream")
    page.goto(address)
    expect(page.get_by_text("This browser is too old")).to_be_visible()


def test_what_only_some_users_need_loads_on_first_use(visit):
    page = visit()
    names = "performance.getEntriesByType('resource').map(e => e.name.match(/bundles.(\\w+)/)?.[1])"
    assert set(page.evaluate(names)) - {None} == {"scripts", "wasm", "stdlib", "numpy", "app"}
    tab(page, "Your data")
    expect(page.get_by_text("Race your own table")).to_be_visible()
    assert {"tables", "sheets", "es"} & set(page.evaluate(names)) == {"tables"}


def test_the_page_survives_chromes_heap_profiler(browser, address):
    """Chrome turns it on at random. It crashes about half the starts that switch wasm stacks."""
    always = "HeapProfilerReporting:stable-probability/1.0/nonstable-probability/1.0"
    path, arguments = browsers.chromium(browser.browser_type), [f"--enable-features={always}"]
    with browser.browser_type.launch(executable_path=path, args=arguments) as profiled:
        for _ in range(6):
            with profiled.new_page() as page:
                page.goto(address + "index.html#tab=data")
                button(page, "Body mass of Palmer penguins").click()
                button(page, "Race this table").click()
                expect(page.locator("#caption")).to_contain_text("body_mass_g")
