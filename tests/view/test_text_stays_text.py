import csv
import io

import pytest

from featrace.analysis.record import record_race
from featrace.jobs import finish
from featrace.lab.table_file import TableFile
from featrace.view.export import files
from tests import hostile
from tests.races import Parsed, act, markup, opened


@pytest.fixture
def controller():
    controller = opened("tab=data")
    controller.load(TableFile("<img src=x>.csv", hostile.table().encode()))
    return act(controller)


@pytest.mark.parametrize(
    "screen",
    [
        "show tab:data",
        "chip forward:0",
        "chip backward:4",
        "show tab:models",
        "show sheet:key",
        "first-rows",
        "show you:1",
    ],
)
def test_names_stay_text_on_every_screen(controller, screen):
    page = Parsed(markup(act(controller, "show tab:race", *["next"] * 6, screen)))
    assert hostile.NAMES[0] in page.text
    assert not {"img", "script"} & set(page.tags)
    assert not [name for name, _ in page.attributes if name.startswith("on")]


@pytest.mark.parametrize("kind", ["rows", "csv"])
def test_no_cell_of_a_csv_is_a_formula(controller, kind):
    scene = act(controller, "show tab:race", *["next"] * 6).scene
    text = b"".join(
        finish(files.contents(kind, finish(record_race(scene.race, scene.results.honest))))
    ).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert "'=1+1" in cells
    for cell in cells:
        if cell.startswith(("=", "+", "-", "@")):
            float(cell)
