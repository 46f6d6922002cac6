import re
import shutil

import pytest
from playwright.sync_api import expect

from featrace.site.bundles import AT_START
from featrace.web_files import WEB
from tests.browser.driving import button, chip, follow, fragment, tab
from tools import browsers

GEOMETRY = """() => [...document.querySelectorAll("main *")].filter(one => one.checkVisibility())
  .map(one => [one.tagName, JSON.stringify(one.getBoundingClientRect()), one.innerText])"""
NOTE_READY = """new MutationObserver(() => window.readyAt = performance.now())
  .observe(document, {subtree: true, attributeFilter: ["data-ready"]})"""
FETCHED = """before => performance.getEntriesByType("resource").filter(one => one.startTime < before)
  .map(one => one.name.match(/bundles.(\\w+)/)?.[1]).filter(Boolean)"""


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
    assert not re.search(r"\d\.\d{3}|study|Move \d", page.locator("main").aria_snapshot())
    release()
    assert "study" in page.locator("main").aria_snapshot() or link == "data=pair"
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
    expect(page.get_by_role("heading", name="Lesson 1: three ways to choose")).to_be_visible()
    page.get_by_role("link", name="Start: Lesson 1").click()
    release()
    expect(page.locator("#guide-prompt")).to_contain_text("Why has it stopped here?")


@pytest.mark.parametrize(
    ("bundle", "damage"),
    [("wasm", "cut"), ("numpy", "cut"), ("scripts", "gone"), ("more", "gone"), ("decoder", "cut")],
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


def test_what_only_some_users_need_loads_later(new_page, address):
    page = new_page()
    page.add_init_script(NOTE_READY)
    page.goto(address + "lab.html")
    page.wait_for_selector("html[data-installed~=more][data-installed~=libraries]")
    assert set(page.evaluate(FETCHED, page.evaluate("readyAt"))) == set(AT_START)
    tab(page, "Your data")
    rows = "".join(f"{n % 7},{n * n % 11}\n" for n in range(30))
    page.set_input_files(
        "#file", {"name": "a.csv", "mimeType": "", "buffer": f"x,y\n{rows}".encode()}
    )
    expect(page.locator("#data")).to_have_value("own")
    assert not {"sheets", "es"} & set(page.evaluate(FETCHED, 1e9))


def test_presses_keep_their_order_while_their_code_is_on_the_way(new_page, address):
    page, waiting = new_page(), []
    page.route("**/more.*.bin", lambda route: waiting.append(route))
    with page.expect_request("**/more.*.bin"):
        page.goto(address + "lab.html")
    page.get_by_label("Data set").select_option("longley")
    tab(page, "All models")
    expect(page.locator("#loading")).to_be_visible()
    waiting.pop().continue_()
    expect(page.locator("#model-map")).to_be_visible()
    assert fragment(page) == "data=longley&tab=models"


def test_the_title_and_footer_follow_a_change_of_language(visit):
    page = visit("lab.html#lang=es")
    assert (page.title(), page.inner_text("footer a")) == ("Carrera de variables", "Licencias")
    follow(page, "lang=en")
    expect(page).to_have_title("Feature Selection Race")
    assert page.inner_text("footer a") == "Licences"


def test_the_shell_opens_without_a_build(new_page):
    page = new_page()
    page.goto((WEB / "index.html").as_uri())
    expect(page.get_by_text("python build.py serve")).to_be_visible()
    expect(page.locator("#failure")).to_be_hidden()


def test_the_page_survives_chromes_heap_profiler(browser, address):
    """Chrome turns it on at random. It crashes about half the starts that switch wasm stacks."""
    always = "HeapProfilerReporting:stable-probability/1.0/nonstable-probability/1.0"
    path, arguments = browsers.chromium(browser.browser_type), [f"--enable-features={always}"]
    with browser.browser_type.launch(executable_path=path, args=arguments) as profiled:
        for _ in range(6):
            with profiled.new_page() as page:
                page.goto(address + "index.html#tab=data")
                button(page, "Penguins' body mass").click()
                button(page, "Race this table").click()
                expect(chip(page, "forward", "flipper_length_mm")).to_be_visible()


def test_giving_up_on_a_bundle_calls_off_the_work_that_needed_it(new_page, address):
    page = new_page(faultless=False)
    page.route("**/sheets.*.bin", lambda route: route.abort())
    page.goto(address + "lab.html#tab=data")
    page.wait_for_selector("main[data-ready] #file", state="attached")
    page.set_input_files("#file", {"name": "a.xlsx", "mimeType": "", "buffer": b"PK\x03\x04"})
    page.locator("#give-up").click()
    expect(page.get_by_text("This was cancelled.")).to_be_visible()
    expect(page.locator("progress.work")).to_have_count(0)
