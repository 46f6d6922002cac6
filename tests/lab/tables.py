"""Small tables, and short ways to give one to the page."""

import io

import numpy as np
import pandas as pd

from featrace.lab.table_file import TableFile
from featrace.view.html.tabs import your_data
from tests.races import Parsed, act, opened


def plants(rows=60, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(10, 2, (rows, 3)).round(2), columns=["sun", "water", "wind"])
    frame["soil"] = random.choice(["clay", "sand", "loam"], rows)
    frame["height"] = (2 * frame.sun + frame.water + random.normal(0, 1, rows)).round(2)
    frame["leaves"] = (frame.water + random.normal(0, 1, rows)).round(1)
    return frame


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def as_workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def give(controller, name, content, *actions):
    controller.load(TableFile(name, content))
    return act(controller, *actions)


def with_plants(*actions):
    return give(opened(), "plants.csv", as_csv(plants()), *actions)


def tab_markup(controller):
    return "".join(your_data.slots(controller.scene)["upload"].content)


def tab_text(controller):
    return Parsed(tab_markup(controller)).text
