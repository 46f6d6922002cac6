import io
import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from featrace.data import examples
from featrace.site.server import Handler
from tests import hostile
from tests.browser.driving import (
    button,
    check_finish,
    command_line,
    download,
    finish,
    follow,
    fragment,
    tab,
)
from tests.browser.test_layout import FAULTS
from tests.lab.tables import as_csv, plants

SEND = """([kind, text]) => {
  const data = new DataTransfer(), options = {bubbles: true, cancelable: true};
  if (kind === "paste") data.setData("text/plain", text);
  else data.items.add(new File([text], "dropped.csv"));
  document.body.dispatchEvent(kind === "paste"
    ? new ClipboardEvent(kind, {clipboardData: data, ...options})
    : new DragEvent(kind, {dataTransfer: data, ...options}));
}"""


@pytest.fixture
def penguins(tmp_path):
    (tmp_path / "penguins.csv").write_bytes(examples.load("penguins"))
    return tmp_path / "penguins.csv"


def choose(page, name, content):
    page.locator("#file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def race(page, target):
    page.get_by_label("Target", exact=True).select_option(label=target)
    button(page, "Race this table").click()
    finish(page)


@pytest.mark.parametrize("way", ["windows", "workbook", "drop", "paste"])
def test_a_table_races_as_on_the_command_line_even_offline(visit, built, penguins, way):
    page = visit((built / "featrace-offline.html").as_uri() + "#tab=data", offline=True)
    frame = pd.read_csv(penguins)
    if way == "windows":
        text = frame.replace("Torgersen", "Tørgersen").to_csv(index=False, sep=";", decimal=",")
        choose(page, "penguins.csv", text.encode("cp1252"))
    elif way == "workbook":
        frame.to_excel(workbook := io.BytesIO(), index=False)
        choose(page, "penguins.xlsx", workbook.getvalue())
    else:
        page.evaluate(SEND, [way, frame.to_csv(index=False, sep="\t")])
    expect(page.get_by_label("Columns")).to_contain_text("a category of 3 levels")
    race(page, "body_mass_g")
    check_finish(page, str(penguins), "--target", "body_mass_g")
    assert fragment(page).startswith("data=own&step=")


def test_choices_reach_the_race_and_the_result_can_be_taken_away(visit, penguins):
    page = visit("index.html#tab=data")
    button(page, "Penguins' body mass").click()
    expect(page.get_by_text("Palmer Station LTER")).to_be_visible()
    page.get_by_label("Use of sex").select_option("out")
    page.get_by_label("Use of island").select_option("keep")
    page.get_by_label("Treat year as a category").check()
    expect(page.get_by_label("Rows into folds")).to_be_hidden()
    page.get_by_text("More choices").click()
    page.get_by_label("Rows into folds").select_option(label="in file order")
    page.get_by_label("Rows with empty cells").select_option("keep")
    page.get_by_label("Values that mean missing in flipper_length_mm").fill("190")
    page.keyboard.press("Enter")
    race(page, "body_mass_g")
    options = "--target body_mass_g --exclude sex --keep island --category year --no-shuffle"
    options += " --missing keep --na flipper_length_mm=190"
    check_finish(page, str(penguins), *options.split())
    page.get_by_text("Downloads", exact=True).click()
    saved = json.loads(download(page, "Result (JSON)").read_text())
    for method, expected in command_line(str(penguins), *options.split())["methods"].items():
        for key in ("coefficients", "nested_cv_r2"):
            assert saved["methods"][method][key] == pytest.approx(expected[key], rel=1e-9)


def test_a_failed_load_names_the_cause_and_leaves_the_race(visit):
    page = visit("index.html#data=pair&step=2")
    before = page.inner_text("#board")
    tab(page, "Your data")
    choose(page, "a.csv", b"x,y\n1,2\n3,4\n5,call us\n7,9\n2,1\n8,3\n4,5\n9,7\n6,6\n")
    expect(page.get_by_text('Row 4, column "y": "call us" is not a number').first).to_be_visible()
    page.evaluate("""() => {
      const data = new DataTransfer(), part = new Blob([new Uint8Array(1e7)]);
      data.items.add(new File(Array(100).fill(part), "huge.csv"));
      dispatchEvent(new DragEvent("drop", {dataTransfer: data}));
    }""")
    expect(page.get_by_text("The file has 1,000 MB")).to_be_visible()
    page.get_by_role("tab", name="Race", exact=True).click()
    assert page.inner_text("#board") == before


def test_hostile_names_stay_text(visit):
    page = visit("index.html#tab=data")
    choose(page, "<img src=x>.csv", hostile.table().encode())
    race(page, "+y")
    page.locator("#forward-0").click()
    expect(page.locator("#details h3")).to_contain_text(hostile.NAMES[0])
    tab(page, "All models")
    expect(page.locator("#model-map")).to_be_visible()
    assert page.locator("main img, main script").count() == 0


def test_forty_long_names_stay_readable_on_a_phone(visit):
    names = [f"the household's answer to question {n}" for n in range(40)]
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((200, 40)), columns=names)
    frame["y"] = frame.iloc[:, :4].sum(axis=1) + np.sin(np.arange(200))
    page = visit("index.html#tab=data", 360)
    choose(page, "survey.csv", frame.to_csv(index=False).encode())
    race(page, "y")
    expect(page.get_by_label("Coefficients").first).to_be_visible()
    assert page.evaluate(FAULTS, 0) == []
    cut = "all => all.filter(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2)"
    shown = page.locator("#feature-names span")
    assert shown.all_inner_texts() == names
    assert shown.evaluate_all(f"{cut}.length") == 0


def test_nothing_leaves_the_browser(visit, serve, tmp_path, address):
    heard, asked = [], []

    class Listener(Handler):
        def parse_request(self):
            heard.append(self.raw_requestline)
            return super().parse_request()

    other = serve(tmp_path, Listener)
    page = visit("index.html#tab=data", faultless=False)
    page.on("request", lambda request: asked.append(request.url))
    choose(page, "penguins.csv", examples.load("penguins"))
    race(page, "body_mass_g")
    assert [url for url in asked if url.startswith("http") and "/bundles/" not in url] == []
    blocked = page.evaluate(
        """async other => {
          const blocked = [];
          addEventListener("securitypolicyviolation", event => blocked.push(event.effectiveDirective));
          await fetch(other, {method: "POST", body: "rows"}).catch(() => {});
          new Image().src = other;
          await import(other).catch(() => {});
          await new Promise(resolve => setTimeout(resolve, 500));
          return blocked;
        }""",
        other,
    )
    assert (sorted(blocked), heard) == (["connect-src", "img-src", "script-src-elem"], [])
    page.goto(other)
    assert heard  # the listener does hear what is not blocked


def test_the_browser_asks_before_a_table_is_lost_and_back_finds_it_again(visit, penguins):
    page, asked = visit("index.html#tab=data"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    choose(page, "mine.csv", penguins.read_bytes())
    button(page, "Race this table").click()
    button(page, "Settings").click()
    page.get_by_label("Folds", exact=True).fill("8")
    page.keyboard.press("Enter")
    assert fragment(page) == "data=own&folds=8"
    follow(page, "data=pair")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    page.go_back()
    expect(page.locator("#data :checked")).to_have_text("mine.csv")
    assert (asked, fragment(page)) == (["beforeunload"], "data=own&folds=8")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    assert "Torgersen" not in page.evaluate("JSON.stringify(history.state)")


def test_a_file_arrives_though_the_tab_was_redrawn_while_its_dialog_was_open(visit):
    page = visit("index.html#tab=data")
    with page.expect_file_chooser() as dialog:
        page.get_by_text("Choose a file").click()
    page.evaluate(SEND, ["paste", plants().rename(columns={"sun": "pasted"}).to_csv(index=False)])
    expect(page.get_by_label("Use of pasted")).to_be_visible()
    dialog.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": as_csv(plants())})
    expect(page.get_by_label("Use of sun")).to_be_visible()
