"""Whatever is done to the controls that are on screen, the tab works and the table is kept."""

import random
import re
from html import unescape

import pytest

from featrace.lab.table_file import TableFile
from tests.lab.tables import as_csv, as_workbook, plants, tab_markup
from tests.races import Parsed, act, markup, opened

CONTROLS = re.compile(r"<select.*?</select>|<(?:button|input)[^>]*data-action[^>]*>")


def files():
    odd = plants(40).assign(
        **{"a:b=c": [1, 0] * 20, "subject": [n // 4 for n in range(40)], "flat": 3}
    )
    odd.loc[:7, "sun"] = 999
    return [
        TableFile("plants.csv", as_csv(plants(30))),
        TableFile("odd.csv", as_csv(odd)),
        TableFile("book.xlsx", as_workbook(one=odd, two=plants(20), none=odd.iloc[:0, :0])),
        TableFile("latin.csv", "año;peso\n1,5;3\n2,5;1\n7,5;9\n4,5;4\n9,5;2\n".encode("cp1252")),
        TableFile("faulty.csv", b"x,y\n1,2\n3,4\n5,call us\n7,9\n2,1\n8,3\n4,5\n9,7\n6,6\n"),
        TableFile("scan.pdf", b"%PDF-1.7"),
    ]


def use_a_control(controller, chance):
    tag = chance.choice(
        [one for one in CONTROLS.findall(tab_markup(controller)) if " disabled" not in one]
    )
    control = dict(Parsed(tag.partition(">")[0] + ">").attributes)
    if tag.startswith("<select"):
        value = unescape(chance.choice(re.findall(r'<option value="([^"]*)"', tag)))
    elif control.get("type") == "checkbox":
        value = "0" if "checked" in control else "1"
    elif tag.startswith("<input"):
        value = chance.choice(["", "999", "sand; 3", "a=b:c"])
    else:
        value = control.get("value", "")
    key = control.get("data-key")
    controller.do(control["data-action"], f"{key}:{value}" if key else value)


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_choices_breaks_the_tab_or_loses_the_table(seed, capsys):
    chance, controller, given = random.Random(seed), opened("tab=data"), files()
    for _turn in range(40):
        had_one = controller.scene.session.tables.own is not None
        if chance.random() < 0.2:
            controller.load(chance.choice(given))
        else:
            use_a_control(controller, chance)
        scene = act(controller, "show tab:data").scene
        assert "Choose a file" in markup(controller)
        assert scene.session.tables.own or not had_one
        assert "Traceback" not in capsys.readouterr().err
        if scene.race and scene.state.chosen:
            again = opened(controller.fragment).scene.race
            assert (again.dataset.column_names, again.terms) == (
                scene.race.dataset.column_names,
                scene.race.terms,
            )
            assert [len(test) for test in again.folds.tests] == [
                len(test) for test in scene.race.folds.tests
            ]
