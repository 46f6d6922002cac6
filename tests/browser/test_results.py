import io

from playwright.sync_api import expect
from pypdf import PdfReader

import featrace
from tests.browser.driving import button, download, follow
from tests.browser.test_access import audited

OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


def test_samples_fill_in_survive_a_cancel_and_lead_to_an_unusual_one(visit):
    page = visit("index.html#data=pair&tab=many&samples=40")
    expect(page.get_by_role("heading", name="Over samples 1 to 40")).to_be_visible()
    button(page, "Race 1,000 samples").click()
    expect(page.get_by_role("heading", name="Over samples 1 to 40", exact=True)).to_be_hidden()
    button(page, "Cancel").click(delay=600)  # held down across a redrawing
    expect(button(page, "Go on")).to_be_focused()
    expect(page.get_by_label("How often each feature was picked")).to_be_visible()
    page.get_by_role("link", name="Open an unusual sample").click()
    expect(page.locator("[data-winner]")).to_be_visible()


def test_all_models_follows_the_race_the_pointer_the_keys_and_the_student(visit):
    page = visit("index.html#data=pair&tab=models")
    chart, path = page.locator("#model-map"), page.locator("#models .area .line.forward")
    expect(chart).to_be_visible()
    button(page, "Next Step").click()
    assert len(path.get_attribute("d").split()) == 4
    chart.press("ArrowRight")
    expect(page.locator("#readout")).to_contain_text("rank 1: ")
    chart.hover(position={"x": 1, "y": chart.bounding_box()["height"] - 2})
    expect(page.locator("#readout")).to_contain_text("no features")
    before = page.locator("#models .area .dots.you").get_attribute("d")
    toggle = button(page.get_by_label("Your model"), "rating")
    toggle.click()
    expect(toggle).to_be_focused()
    assert page.locator("#models .area .dots.you").get_attribute("d") != before
    follow(page, "tab=models&features=24")
    expect(page.get_by_text("a fourth opinion")).to_be_visible()
    page.wait_for_function("document.querySelector('progress.work').value > 0")
    button(page, "Cancel").click()
    expect(button(page, "Go on")).to_be_focused()


def test_every_result_fits_and_axe_finds_nothing(visit):
    page = visit(reduced_motion="reduce")
    screens = {
        "data=stand-in&tab=models&sizes=1&mine=1": "#models-by-size",
        "data=penguins&tab=many&samples=40": "text=50 shuffles",
        "data=penguins&step=99&samples=40": "text=See what they picked",
    }
    for link, ready in screens.items():
        follow(page, link)
        page.wait_for_selector(ready)
        page.evaluate("document.querySelectorAll('.more').forEach(one => one.open = true)")
        for scheme, width in ("light", 360), ("dark", 1280):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 720})
            assert (link, audited(page), page.evaluate(OVERFLOW) > 0) == (link, [], False)


def test_the_report_downloads_stands_alone_and_prints_whole(visit, new_page, tmp_path):
    page = visit("index.html#data=penguins&step=99&samples=40")
    page.get_by_text("Downloads", exact=True).click()
    report = tmp_path / "report.html"
    report.write_bytes(download(page, "Report (HTML)").read_bytes())
    sheet = new_page(360)
    sheet.goto(report.as_uri())
    assert (audited(sheet), sheet.evaluate(OVERFLOW)) == ([], 0)
    for paper in ("A4", "Letter"):
        pages = [one.extract_text() for one in PdfReader(io.BytesIO(sheet.pdf(format=paper))).pages]
        assert 2 <= len(pages) <= 4
        assert "How far to trust it" in pages[0]
        assert "40 bootstrap resamples" in " ".join(pages[-1].split())


def test_notebook_views_suit_either_theme_and_style_nothing_around_them(new_page):
    sample, page = featrace.simulate("stand-in"), new_page()
    results = featrace.race(sample), featrace.subsets(sample), featrace.lasso(sample)
    outputs = "".join(result._repr_html_() for result in results)
    page.set_content(
        '<html lang="en"><title>Notebook</title>'
        f'<main><h1 class="bar">Notebook</h1>{outputs}</main>'
    )
    expect(page.locator(".plot >> visible=true")).to_have_count(7)
    expect(page.locator("h1")).to_have_css("display", "block")
    for theme in "color: #212121; background: #fff", "color: #fff; background: #111":
        page.evaluate("theme => document.documentElement.style = theme", theme)
        assert audited(page) == []
