import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.driving import (
    button,
    check_finish,
    chip,
    command_line,
    finish,
    follow,
    fragment,
)
from tests.races import sample_race


def test_on_arrival_the_question_leads_and_start_race_is_the_main_button(visit):
    page = visit()
    names = ["Race", "Many samples", "All models", "Your data", "Lesson"]
    assert page.get_by_role("tab").all_inner_texts() == names
    expect(page.locator("[data-question]")).to_have_text("What predicts a student's exam result?")
    assert page.locator(".menu >> visible=true").count() == 0
    expect(page.locator(".steps .primary")).to_have_text("Start Race")
    button(page, "Next Step").click()
    expect(page.locator(".steps .primary")).to_have_text("Next Step")
    button(page, "See the data").click()
    first = sample_race("few").dataset.X[0, 1]
    expect(page.locator("#details")).to_contain_text(f"study hours of study a week{first:g}")
    page.keyboard.press("Escape")
    expect(button(page, "See the data")).to_be_focused()


def test_the_pictures_follow_the_numbers(visit):
    page, race = (
        visit("index.html#data=pair", 1280, 720, reduced_motion="reduce"),
        sample_race("pair"),
    )
    expect(page.locator("#course-crowd:not([data-stale])")).to_be_attached()
    assert page.get_attribute("#course-crowd", "d").count("M") == 256
    flat = page.get_attribute("#forward-fit-dots", "d")
    button(page, "Next Step").click()
    expect(page.locator("#forward-fit-dots")).not_to_have_attribute("d", flat)
    for method in race.tracks:
        look, track = race.look(method, 1), page.locator(f'[data-method="{method}"]')
        lane, runner = (track.locator(part).bounding_box() for part in (".lane", ".lane .runner"))
        place = (runner["x"] + runner["width"] / 2 - lane["x"]) / lane["width"]
        assert place == pytest.approx(look.cv_r2, abs=0.01)
        bars = track.locator(".chip").evaluate_all(
            "all => all.map(one => new DOMMatrix(getComputedStyle(one, '::before').transform).a)"
        )
        worth = [
            abs(n) if (n > 0) != (f in look.features) else 0
            for f, n in enumerate(look.judgement.numbers)
        ]
        assert [bar > 0.3 for bar in bars] == [one > 0.005 for one in worth]
    button(page, "show work").click()
    expect(page.locator("[data-course]")).to_contain_text("models scored")
    finish(page)
    fresh = command_line("--data", "pair")["fresh_r2"]
    expect(page.locator("[data-winner] .honest b")).to_have_text(f"{fresh:.3f}")
    expect(page.locator("[data-won]")).to_have_attribute("data-method", "backward")


@pytest.mark.parametrize("path", ["index.html", "main.html"])
def test_a_student_predicts_a_whole_race_across_a_reload(visit, path):
    page, race = visit(f"{path}#data=pair&predict=1"), sample_race("pair")
    chip(page, "forward", "staff").click()
    expect(page.locator("[data-guide]")).to_contain_text("Not quite")
    expect(page.locator("[data-guide]")).to_contain_text("Forward adds “rating”")
    page.reload()
    page.wait_for_selector("main[data-ready]")
    expect(page.locator("#forward-status")).to_contain_text("The move is: add rating (+")
    for step in range(race.steps + 1):
        assert page.locator("[data-asking] [data-next], [data-winner], #details").count() == 0
        for method, looks in race.tracks.items():
            if step < len(looks) and (method, step) != ("forward", 0):
                expect(page.locator("#next")).to_have_attribute("aria-disabled", "true")
                move, track = looks[step].move, page.locator(f'[data-method="{method}"]')
                (
                    button(track, "It stops") if move is None else track.locator(".chip").nth(move)
                ).click()
                expect(page.locator("[data-guide]")).to_contain_text("Right.")
        button(page, "Next Step").click()
    expect(page.locator("#tally")).to_have_text("10 of 11 right")
    check_finish(page, "--data", "pair")


def test_the_student_races_too(visit):
    page = visit()
    page.get_by_role("switch", name="Join in").check()
    for feature in ("study", "phone", "sleep"):
        chip(page, "you", feature).click()
        expect(chip(page, "you", feature)).to_be_focused()
    expect(page.locator("[data-row=you] .work")).to_have_text("4")
    finish(page)
    expect(page.locator("[data-winner]")).to_contain_text("You beat the methods!")


def test_a_lesson_is_answered_resumed_and_handed_in(visit):
    page = visit("index.html", 1280, 720, permissions=["clipboard-read", "clipboard-write"])
    guide = page.locator("[data-guide]")
    page.get_by_role("link", name="one-minute tour").click()
    button(guide, "study").click()
    expect(guide).to_contain_text("✓ Right: study. “study” adds +0.4298")
    expect(button(guide, "Continue")).to_be_focused()
    page.keyboard.press("Enter")
    expect(guide).to_contain_text("step 2 of 3")
    page.reload()
    expect(guide).to_contain_text("step 2 of 3")
    page.wait_for_selector("main[data-ready]")
    button(guide, "Previous").click()
    expect(guide).to_contain_text("✓ Right: study.")
    follow(page, "data=pair&step=99&lesson=methods.13")
    guide.get_by_role("textbox").fill("Two <laps> and their total")
    page.reload()
    page.wait_for_selector("main[data-ready]")
    button(guide, "Done").click()
    button(guide, "Finish").click()
    page.get_by_label("Name:").fill("Ana")
    button(page, "Copy").click()
    expect(page.get_by_text("Copied.", exact=True)).to_be_visible()
    printed = " ".join(one.extract_text() for one in PdfReader(io.BytesIO(page.pdf())).pages)
    for text in (page.evaluate("navigator.clipboard.readText()"), printed):
        assert all(part in text for part in ("Ana", "1 of 1 right", "Two <laps> and their total"))
        assert "For the teacher" not in text


def test_a_chip_opens_its_folds_and_shows_why_the_pair_works(visit):
    page = visit("index.html#data=pair&step=2", 1280, 720)
    number = chip(page, "forward", "sales").locator(".number").inner_text()
    chip(page, "forward", "sales").click()
    details = page.locator("#details")
    expect(details).to_be_focused()
    assert page.evaluate("scrollY") == 0
    expect(details.locator(".plot").first).to_be_in_viewport(ratio=1)
    expect(details.locator("tbody tr")).to_have_count(6)
    expect(details.locator("td").last).to_have_text(number)
    expect(details).to_contain_text("It moves with “costs”. Correlation 0.998")
    expect(details).to_contain_text("If “costs” were in the model too. Correlation 0.8")
    button(page, "Close").click()
    expect(chip(page, "forward", "sales")).to_be_focused()


def test_settings_change_the_race_and_state_their_limits(visit):
    page = visit()
    button(page, "Settings").click()
    rows = page.get_by_label("Rows", exact=True)
    rows.fill("9999")
    rows.press("Enter")
    expect(page.locator("#settings-complaint")).to_contain_text("50 to 5000")
    expect(rows).to_have_value("200")
    page.get_by_label("Threshold").press("ArrowUp")
    assert fragment(page) == "threshold=0.006"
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


def test_on_a_phone_settings_can_be_closed_and_a_refusal_outlasts_it(visit):
    page = visit("index.html", 360, 740)
    button(page, "Settings").click()
    for _ in range(14):
        page.keyboard.press("Tab")
        assert page.evaluate(
            "!!document.activeElement.closest('#settings') || document.activeElement === document.body"
        )
    page.get_by_label("Rows", exact=True).fill("7")
    button(page, "Close").click()
    expect(page.locator("#link-note")).to_contain_text("50 to 5000")
    expect(page.locator("#link-note")).to_be_in_viewport()


def test_the_language_menu_switches_to_spanish_and_back(visit):
    page = visit("index.html#step=2")
    english = page.inner_text("#board")
    button(page, "Settings").click()
    page.get_by_label("Language").select_option("es")
    expect(button(page, "Avanzar")).to_be_visible()
    assert (fragment(page), page.get_attribute("html", "lang")) == ("step=2&lang=es", "es")
    page.get_by_label("Idioma").select_option("en")
    assert page.inner_text("#board") == english


def test_a_link_is_not_lost_to_what_is_drawn_before_its_event_comes(visit):
    page = visit("index.html#predict=1")
    page.evaluate(
        "() => { location.hash = 'data=pair&step=2'; document.getElementById('forward-0').click(); }"
    )
    assert fragment(page) == "data=pair&step=2"
    expect(page.locator("#data")).to_have_value("pair")
