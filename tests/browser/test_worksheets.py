"""On paper, every worksheet is two whole sides, in Chromium and in Firefox."""

import base64
import csv
import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.driving import button, download, follow
from tests.browser.engines import FIREFOX, wait_for
from tests.browser.test_your_data import choose

PAPERS = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}  # in cm
READY = "[data-tab=sheet] #do-print-:enabled"
SETS = {
    "data=stand-in&step=2&sheet=worksheet&copies=6": 6,  # 8 to 12 features
    "data=noise&rule=p&sheet=worksheet&copies=2": 2,
    "data=noise&step=3&sheet=key": 1,
    "data=penguin-sex&rule=bic&sheet=key": 1,
    "data=crowd&sheet=worksheet&lang=es": 1,
}


def check_sides(pdf, sheets):
    sides = [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]
    assert len(sides) == 2 * sheets
    for front, back in zip(sides[::2], sides[1::2], strict=True):
        assert all(f"\n{n}. " in front for n in (1, 2))
        assert all(f"\n{n}. " in back for n in (3, 4, 5, 6))
        assert "Next Step" not in front + back


def test_chromium_prints_two_sides_for_each_sheet(visit):
    page = visit("lab.html#tab=data")
    names = [f"the household's answer to question {n}" for n in range(30)]
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((90, 30)), columns=names)
    frame["y"] = frame.iloc[:, :4].sum(axis=1) + np.sin(np.arange(90))
    choose(page, "survey.csv", frame.to_csv(index=False).encode())
    expect(button(page, "Race this table")).to_be_visible()
    own = {"data=own&sheet=worksheet": 1, "data=own&step=2&rule=p&sheet=key": 1}
    for fragment, sheets in (own | SETS).items():
        follow(page, "tab=lesson")
        page.wait_for_selector("main[data-tab=lesson]")
        follow(page, fragment)
        page.wait_for_selector(READY)
        for paper in PAPERS:
            check_sides(page.pdf(format=paper), sheets)


@pytest.mark.parametrize("start", [FIREFOX])
def test_firefox_prints_two_sides_for_each_sheet(start, address, tmp_path):
    with start(tmp_path) as (navigate, run, driver):
        navigate(address + "lab.html")
        for fragment, sheets in SETS.items():
            for step, ready in (
                ("tab=lesson", "main[data-ready][data-tab=lesson]"),
                (fragment, READY),
            ):
                run(f"location.hash = '{step}'")
                wait_for(run, ready)
            for width, height in PAPERS.values():
                paper = {"page": {"width": width, "height": height}}
                pdf = driver._send_message("WebDriver:Print", paper, key="value")
                check_sides(base64.b64decode(pdf), sheets)


def test_a_teacher_makes_a_class_set_and_takes_its_key(visit):
    page = visit("lab.html#data=hitters&step=2")
    button(page, "Share").click()
    button(page, "Worksheet").click()
    page.get_by_label("Different sheets").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator(".sheet")).to_have_count(4)
    button(page, "Key to the set").click()
    expect(page.locator(".class-key tbody")).to_have_count(4)
    text = download(page, "Download the key (CSV)").read_text("utf-8-sig")
    shown = page.locator(".class-key tr:first-child td:nth-of-type(1) b").all_inner_texts()
    assert [row["forward_move"] for row in csv.DictReader(io.StringIO(text))] == shown
    button(page, "Close").click()
    expect(button(page, "Next Step")).to_be_visible()
