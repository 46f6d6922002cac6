import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from featrace.jobs import finish
from featrace.view.downloads import file_for
from featrace.view.html import worksheet
from featrace.view.html.worksheet import answers
from tests import hostile
from tests.lab.tables import give, with_plants
from tests.races import Parsed, act, markup, opened, sample_race

METHODS = ["Forward", "Backward", "Stepwise"]


def printed(controller):
    markup = "".join(worksheet.slots(controller.scene)["sheet"].content)
    markup = re.sub(r"<(hr|br|input)\b([^>]*)>", r"<\1\2/>", markup)
    return ElementTree.fromstring(f"<all>{markup}</all>")


def text(element):
    return "".join(element.itertext())


def rows(element, kind):
    tables = [table for table in element.iter("table") if kind in table.get("class")]
    return [[text(cell) for cell in row] for table in tables for row in table.find("tbody")]


def key_rows(controller):
    scene = act(controller, "show sheet:key").scene
    _name, pieces = finish(file_for("key", scene, scene.race, controller.runner))
    return list(csv.DictReader(io.StringIO(b"".join(pieces).decode("utf-8-sig"))))


def as_a_student(sheet):
    """Work a sheet under the usual rule, from nothing but what is printed on it."""
    front, back = sheet.findall("div")
    frozen, last, found = rows(front, "chips-table"), rows(back, "chips-table"), {}
    standings = []
    for column, (method, score, moves, _size, _work) in enumerate(rows(back, "finish"), 1):
        margins = {}
        for row in frozen:
            cell, name = row[column], row[0].split(" ", 1)[1]
            if "(" not in cell:
                number = float(cell.strip("✓ ").replace("−", "-"))
                move, sign = (f"remove {name}", 1) if "✓" in cell else (f"add {name}", -1)
                margins[move] = number + sign * 0.005
        best = max(margins, key=margins.get, default=None)
        looks, width = range(int(moves) + 1), len(last)
        work = 1 + sum(width if method == "Stepwise" else width - look for look in looks)
        size = sum("✓" in row[column] for row in last)
        found |= {
            f"{method.lower()}_move": best if best and margins[best] > 0 else "it stops",
            f"{method.lower()}_size": str(size),
            f"{method.lower()}_models_scored": str(work),
        }
        standings.append((float(score.replace("−", "-")), size, work, column, method))
    top = max(standings)[0]
    return found | {"winner": min(one[1:] for one in standings if top - one[0] <= 0.005)[-1]}


@pytest.mark.parametrize(
    ("data", "copies"), [("few", 30), ("pair", 30), ("noise", 6), ("yes-no", 6), ("hitters", 12)]
)
def test_every_sheet_of_a_set_can_be_worked_to_its_key_and_the_answers_differ(data, copies):
    controller = opened(f"data={data}&sheet=worksheet&copies={copies}")
    worked = [as_a_student(sheet) for sheet in printed(controller).findall("article")]
    key = key_rows(controller)
    assert [row["sheet"] for row in key] == [str(n + 1) for n in range(copies)]
    assert worked == [{title: row[title] for title in worked[0]} for row in key]
    assert len({tuple(row[f"{one.lower()}_move"] for one in METHODS) for row in key}) == copies
    assert len({row["backward_models_scored"] for row in key}) >= 4
    table = printed(controller).find(".//table")
    assert [text(body[0][1].find("b")) for body in table.findall("tbody")] == [
        row["forward_move"] for row in key
    ]


def test_a_sheets_numbers_are_scikit_learns_for_the_sample_that_it_names():
    sheet = printed(opened("data=pair&sheet=worksheet&copies=3")).findall("article")[2]
    width, seed = map(int, re.search(r"(\d+) features.*?sample (\d+)", text(sheet[0][2])).groups())
    sample = sample_race("pair", seed, features=width).dataset
    kept = [n for n, row in enumerate(rows(sheet[1], "chips-table")) if "✓" in row[2]]
    expected = cross_val_score(LinearRegression(), sample.X[:, kept], sample.y).mean()
    assert float(rows(sheet, "finish")[1][1]) == pytest.approx(expected, abs=5e-5)


def test_a_larger_set_begins_with_the_smaller_one_and_that_with_the_race_on_screen():
    small, large = (key_rows(opened(f"seed=7&step=2&copies={n}")) for n in (3, 5))
    assert large[:3] == small
    assert (small[0]["rows"], small[0]["step"]) == ("sample 7", "2")


def test_sheets_differ_where_a_tables_folds_cannot_change_a_number():
    controller = with_plants("choose folds:no-shuffle", "setting rule:aic", "show sheet:key")
    key = key_rows(act(controller, "copies 8"))
    assert len({(row["forward_number"], row["backward_number"]) for row in key}) == 8


def test_a_students_link_has_no_answer_and_no_way_to_one():
    page = printed(opened("data=stand-in&step=2&sheet=worksheet"))
    assert [text(button) for button in page.iter("button")] == ["Print"]
    assert "step 2" in text(page)
    assert not re.search(r"baths(?!✓|\W*\d)|\+rooms|Backward wins", text(page))
    assert not any("move" in cell.get("class", "") for cell in page.iter("td"))


def test_a_teacher_who_came_from_the_lab_can_go_back():
    controller = opened("step=2", "show sheet:worksheet")
    assert "Close" in [text(button) for button in printed(controller).iter("button")]
    assert "1 to 100" in text(printed(act(controller, "copies 101")))


@pytest.mark.parametrize("rule", ["cv", "p", "bic", "adjr2"])
def test_a_key_names_the_feature_of_every_move(rule):
    for step in range(5):
        controller = opened(f"data=stand-in&rule={rule}&step={step}&sheet=key")
        race = controller.scene.race
        for method, move, _why in rows(printed(controller), "calls"):
            flip = race.look(method.lower(), step).move
            assert move.split()[-1] == ("stops" if flip is None else race.dataset.names[flip])


@pytest.mark.parametrize("data", ["stand-in", "noise"])
def test_a_keys_sums_add_up(data):
    race = sample_race(data)
    for method, look in race.finals.items():
        terms = answers.work_sum(race, method).partition(" =")[0].replace("×", "*")
        terms = re.sub(
            r"(\d+) \+ … \+ (\d+)",
            lambda ends: str(sum(range(int(ends[2]), int(ends[1]) + 1))),
            terms,
        )
        total = sum(np.prod([int(n) for n in term.split("*")]) for term in terms.split("+"))
        assert total == look.models_scored


def test_what_the_key_says_of_fooling_forward_usually_holds():
    too_much = too_little = 0
    for seed in range(1, 61):
        houses, shops = sample_race("stand-in", seed), sample_race("pair", seed)
        too_much += houses.dataset.names[houses.tracks["forward"][0].move] == "rooms"
        too_little += not {"sales", "costs"} & set(shops.named(shops.finals["forward"].features))
    assert min(too_much, too_little) > 42


def test_the_score_on_new_rows_comes_out_both_lower_and_higher_as_the_key_says():
    gaps = []
    for seed in range(1, 13):
        said = text(printed(opened(f"seed={seed}&sheet=key")))
        reported, fresh = re.search(r"CV R² of (\S+), and scores (\S+) on rows", said).groups()
        gaps.append(float(fresh) - float(reported))
    assert min(gaps) < 0 < max(gaps)


def test_a_users_text_stays_text_on_paper_and_in_the_key():
    controller = give(opened(), "<img src=x>.csv", hostile.table(), "show sheet:key", "copies 2")
    for sheet in ("key", "worksheet"):
        page = Parsed(markup(act(controller, f"show sheet:{sheet}")))
        assert "<img src=x>" in page.text
        assert not {"img", "script"} & set(page.tags)
    words = [
        cell for row in key_rows(controller) for title, cell in row.items() if "number" not in title
    ]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in words)


def test_the_finish_gives_no_move_away_in_a_set_and_a_teacher_is_told_if_their_own_step_does():
    for sheet in printed(opened("data=stand-in&sheet=worksheet&copies=20")).findall("article"):
        step = int(re.search(r"frozen at step (\d+)", text(sheet))[1])
        assert min(int(row[2]) for row in rows(sheet, "finish")) >= step + 2
    late = text(printed(opened("data=stand-in&step=3", "show sheet:worksheet")))
    assert "gives away the next move of Forward." in late
