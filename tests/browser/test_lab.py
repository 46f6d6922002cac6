import io
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.driving import (
    button,
    check_finish,
    chip,
    command_line,
    download,
    finish,
    follow,
    fragment,
    tab,
)
from tests.races import sample_race


def test_on_arrival_there_are_five_tabs_closed_menus_and_no_charts(visit):
    page = visit()
    names = ["Race", "Many samples", "All models", "Your data", "Lesson"]
    assert page.get_by_role("tab").all_inner_texts() == names
    expect(page.get_by_role("switch", name="Predict")).not_to_be_checked()
    assert page.locator(":is(.menu, .plot) >> visible=true").count() == 0


@pytest.mark.parametrize("path", ["index.html", "main.html"])
def test_a_student_predicts_a_whole_race(visit, path):
    page, race = visit(f"{path}#data=pair&predict=1"), sample_race("pair")
    chip(page, "forward", "staff").click()
    expect(page.locator("#result")).to_contain_text("Not quite")
    expect(page.locator("#result")).to_contain_text("Forward adds “rating”")
    button(page, "Reset").click()
    for step in range(race.steps + 1):
        assert page.locator("[data-next], [data-winner], #details").count() == 0
        for method, looks in race.tracks.items():
            if step < len(looks):
                move, track = looks[step].move, page.locator(f'[data-method="{method}"]')
                (
                    button(track, "It stops") if move is None else track.locator(".chip").nth(move)
                ).click()
                expect(page.locator("#result")).to_contain_text("Right.")
        button(page, "Next Step").click()
    expect(page.locator("#tally")).to_have_text("11 of 12 right")
    check_finish(page, "--data", "pair")


def test_a_chip_opens_its_folds_and_shows_why_the_pair_works(visit):
    page = visit("index.html#data=pair&step=2")
    number = chip(page, "forward", "sales").locator(".number").inner_text()
    chip(page, "forward", "sales").click()
    details = page.locator("#details")
    expect(details).to_be_focused()
    expect(details.locator("tbody tr")).to_have_count(6)
    expect(details.locator("td").last).to_have_text(number)
    expect(details).to_contain_text("It moves with “costs”. Correlation 0.998")
    expect(details).to_contain_text("If “costs” were in the model too. Correlation 0.8")
    button(page, "Close").click()
    expect(chip(page, "forward", "sales")).to_be_focused()


def test_the_chart_comes_on_request_and_the_honest_score_at_the_finish(visit):
    page = visit("index.html#data=noise")
    button(page, "Show the race as a chart").click()
    expect(page.locator("#below .plot .line")).to_have_count(3)
    finish(page)
    fresh = command_line("--data", "noise")["methods"]["forward"]["fresh_r2"]
    expect(page.get_by_label("The honest score")).to_contain_text(f"{fresh:.3f}".replace("-", "−"))


def test_many_samples_can_be_cancelled_and_lead_to_an_unusual_one(visit):
    page = visit("index.html#data=pair&tab=many&rows=5000")
    button(page, "Race 1,000 samples").click()
    page.wait_for_function("document.querySelector('progress.work').value > 0")
    button(page, "Cancel").click()
    assert page.locator("progress.work").count() == 0
    follow(page, "data=pair&tab=many")
    button(page, "Race 100 samples").click()
    page.get_by_role("link", name="Open an unusual sample").click()
    expect(chip(page, "forward", "sales")).to_have_attribute("data-in", "")
    expect(page.locator("[data-winner]")).to_be_visible()


def test_settings_change_the_race_and_state_their_limits(visit):
    page = visit()
    button(page, "Settings").click()
    rows = page.get_by_label("Rows", exact=True)
    rows.fill("9999")
    rows.press("Enter")
    expect(page.locator("#settings-complaint")).to_contain_text("50 to 5000")
    expect(rows).to_have_value("200")
    chosen = {"Rows": "300", "Features": "12", "Noise": "2", "Folds": "6", "Threshold": "0.01"}
    for name, value in chosen.items():
        page.get_by_label(name, exact=True).fill(value)
        page.keyboard.press("Enter")
    assert fragment(page) == "rows=300&features=12&noise=2&folds=6&threshold=0.01"
    page.keyboard.press("Escape")
    finish(page)
    check_finish(
        page, "--data", "few", *(f"--{name.lower()}={value}" for name, value in chosen.items())
    )


def test_the_language_menu_switches_to_spanish_and_back(visit):
    page = visit("index.html#step=2")
    english = page.inner_text("#board")
    button(page, "Settings").click()
    page.get_by_label("Language").select_option("es")
    expect(button(page, "Avanzar")).to_be_visible()
    assert (fragment(page), page.get_attribute("html", "lang")) == ("step=2&lang=es", "es")
    page.get_by_label("Idioma").select_option("en")
    assert page.inner_text("#board") == english


def test_share_copies_the_link_the_embed_and_a_script_that_runs(visit, address, tmp_path):
    page = visit("index.html#data=pair&seed=7", permissions=["clipboard-read", "clipboard-write"])

    def copied(name):
        button(page, name).click()
        page.wait_for_function("""async () => await navigator.clipboard.readText()
            === document.getElementById("copied-text").value""")
        return page.evaluate("navigator.clipboard.readText()")

    button(page, "Share").click()
    assert copied("Copy link") == address + "index.html#data=pair&seed=7"
    assert f'src="{address}main.html#data=pair&amp;seed=7" height="712"' in copied(
        "Copy embed code"
    )
    (tmp_path / "featrace-rows.csv").write_bytes(download(page, "Download rows (CSV)").read_bytes())
    script = [sys.executable, "-c", copied("Copy scikit-learn script")]
    scores = subprocess.check_output(script, cwd=tmp_path, text=True).split()[1::2]
    methods = command_line("--data", "pair", "--seed", "7")["methods"].values()
    assert list(map(float, scores)) == pytest.approx([one["cv_r2"] for one in methods], abs=1e-9)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download the offline file").click()
    assert started.value.suggested_filename == "featrace-offline.html"


def test_the_worksheet_and_its_key_print_on_two_pages(visit):
    page = visit("index.html#data=stand-in&step=2")
    button(page, "Share").click()
    for name, has_answers in (("Worksheet", False), ("Answer key", True)):
        button(page, name).click()
        expect(page.locator(".sheet h1")).to_contain_text(name)
        for paper in ("A4", "Letter"):
            pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
            text = " ".join(one.extract_text() for one in pages)
            assert len(pages) == 2
            assert ("Backward wins" in text) == has_answers
            assert "Next Step" not in text


def test_every_lesson_link_sets_up_its_state(visit):
    page = visit("index.html#tab=lesson")
    links = page.locator("#lesson a.button")
    assert links.count() >= 10
    for one in links.all():
        wanted = one.get_attribute("href")[1:]
        one.click()
        expect(page.locator("#lesson")).to_be_hidden()
        assert (fragment(page), page.inner_text("#link-note")) == (wanted, "")
        page.go_back()
        expect(one).to_be_in_viewport()
    links.last.click()
    tab(page, "Lesson")
    expect(links.last).to_be_in_viewport()


def test_all_models_follows_the_race_the_pointer_the_keys_and_the_student(visit):
    page = visit("index.html#data=pair&tab=models")
    assert page.locator(".dots.crowd").get_attribute("d").count("M") == 256
    path = page.locator("#models .area .line.forward")
    button(page, "Next Step").click()
    assert len(path.get_attribute("d").split()) == 4
    page.locator("#atlas").press("ArrowRight")
    expect(page.locator("#readout")).to_contain_text("rank 1: ")
    page.locator("#atlas").hover(
        position={"x": 1, "y": page.locator("#atlas").bounding_box()["height"] - 2}
    )
    expect(page.locator("#readout")).to_contain_text("no features")
    before = page.locator(".area .dots.you").get_attribute("d")
    page.locator(".mine [data-feature=rating]").click()
    expect(page.locator(".mine [data-feature=rating]")).to_be_focused()
    assert page.locator(".area .dots.you").get_attribute("d") != before
    expect(page.get_by_label("Standings")).to_contain_text("2 of 256")
    expect(page.get_by_label("Picks")).to_contain_text("Lasso")


def test_a_long_search_of_all_models_shows_progress_and_can_be_cancelled(visit):
    page = visit("index.html#tab=models&features=24")
    expect(page.get_by_text("a fourth opinion")).to_be_visible()
    page.wait_for_function("document.querySelector('progress.work').value > 0")
    button(page, "Cancel").click()
    expect(button(page, "Search all models")).to_be_visible()
    follow(page, "tab=models&features=20")
    expect(page.get_by_role("heading", name="All 1,048,576 models")).to_be_visible()
