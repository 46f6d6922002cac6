"""The Share menu, and a teacher's table on its way to a class in each of the three browsers."""

import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.browser.driving import STANDINGS, as_shown, button, check_finish, command_line, finish
from tests.browser.engines import FIREFOX, WEBKIT, wait_for
from tests.browser.test_your_data import choose
from tests.lab.tables import as_csv, as_workbook, plants

CLIPBOARD = ["clipboard-read", "clipboard-write"]
# WebKit's driver cannot answer a Save dialog, so the file is taken from the link that offers it.
CATCH_DOWNLOADS = """
  const blobs = {}, create = URL.createObjectURL;
  URL.createObjectURL = blob => { const url = create(blob); blobs[url] = blob; return url; };
  HTMLAnchorElement.prototype.click = async function () {
    window.saved = [this.download, await blobs[this.href].text()];
    document.body.dataset.saved = this.download.split(".").pop();
  };"""
SELECT_CELLS = """
  const box = Object.assign(document.createElement("textarea"), {id: "cells", value: arguments[0]});
  document.body.prepend(box);"""


def copied(page, name):
    page.evaluate("document.getElementById('copied').hidden = true")
    button(page, name).click()
    expect(page.locator("#copied")).to_be_visible()
    return page.locator("#copied-text").input_value()


def saved(page, name, folder):
    with page.expect_download() as started:
        button(page, name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_share_copies_the_link_the_embed_and_a_script_that_runs(visit, address, tmp_path):
    page = visit("lab.html#data=pair&seed=7", permissions=CLIPBOARD)
    button(page, "Share").click()
    assert copied(page, "Copy link") == address + "lab.html#data=pair&seed=7"
    expect(page.locator("#copied-note")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").endswith("seed=7")
    embed = copied(page, "Copy embed code")
    assert f'src="{address}main.html#data=pair&amp;seed=7" height="712"' in embed
    assert saved(page, "Download rows (CSV)", tmp_path).name == "featrace-pair-7-rows.csv"
    script = [sys.executable, "-c", copied(page, "Copy scikit-learn script")]
    scores = subprocess.check_output(script, cwd=tmp_path, text=True).split()[1::2]
    methods = command_line("--data", "pair", "--seed", "7")["methods"].values()
    assert list(map(float, scores)) == pytest.approx([one["cv_r2"] for one in methods], abs=1e-9)
    assert "<svg" in saved(page, "Download the report", tmp_path).read_text("utf-8")


def test_a_saved_file_opens_offline_on_the_teachers_race(visit, tmp_path):
    (table := tmp_path / "<i>plants.csv").write_bytes(as_csv(plants()))
    page = visit("lab.html#tab=data")
    choose(page, "</script><i>plants.csv", table.read_bytes())
    page.get_by_label("Target", exact=True).select_option(label="height")
    button(page, "Share").click()
    assert saved(page, "Download rows (CSV)", tmp_path).read_text("utf-8-sig").startswith("sun,")
    expect(page.locator("#share")).to_contain_text("plants.csv is inside it")
    student = visit(saved(page, "Save as an offline file", tmp_path).as_uri(), offline=True)
    expect(student.locator("#data :checked")).to_have_text("</script><i>plants.csv")
    finish(student)
    check_finish(student, str(table), "--target", "height")
    button(student, "Share").click()
    for name in ("Copy link", "Copy embed code"):
        text = copied(student, name)
        assert "#data=" in text
        assert "file:" not in text
        assert tmp_path.name not in text


@pytest.mark.parametrize("start", [FIREFOX, WEBKIT])
def test_a_table_is_pasted_loaded_downloaded_and_handed_on(start, address, tmp_path):
    (book := tmp_path / "plants.xlsx").write_bytes(as_workbook(plants=plants()))
    (profile := tmp_path / "profile").mkdir()
    # Without this, Firefox's driver cannot hand a file to the page.
    (profile / "prefs.js").write_text('user_pref("dom.file.createInChild", true);\n')
    with start(profile) as (navigate, run, driver):

        def element(selector):
            wait_for(run, selector)
            return driver.find_element("css selector", selector)

        def download(selector, ending):
            element(selector).click()
            wait_for(run, f"[data-saved={ending}]")
            return run("return window.saved")

        navigate(address + "lab.html#tab=data")
        wait_for(run, "main[data-ready] #paste")
        cells = plants().rename(columns={"sun": "pasted"}).to_csv(index=False, sep="\t")
        run(SELECT_CELLS.replace("arguments[0]", repr(cells)))
        control = "\ue009"
        element("#cells").send_keys(control + "ac")
        element("#paste").send_keys(control + "v")
        wait_for(run, '[aria-label="Use of pasted"]')
        element("#file").send_keys(str(book))
        wait_for(run, '[aria-label="Use of sun"]')

        run(CATCH_DOWNLOADS)
        element("#open-share").click()
        name, rows = download("#share-rows", "csv")
        assert name == "featrace-plants-leaves-rows.csv"
        assert rows.splitlines()[:2] == as_csv(plants()).decode().splitlines()[:2]
        name, offline = download("#share-offline", "html")
        (file := tmp_path / name).write_text(offline, "utf-8")

        navigate(file.as_uri())
        wait_for(run, "main[data-ready] [data-feature=sun]")
        while not run("return !!document.querySelector('[data-winner]')"):
            element("#next").click()
            time.sleep(0.05)
        expected = as_shown(command_line(str(book), "--target", "leaves"))
        assert run(f"return ({STANDINGS})()") == expected
