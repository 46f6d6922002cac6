"""A look at the data: what each feature is, and the first rows."""

from math import isnan

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.plain_text import shortened
from featrace.view.html.widgets import button, hint, row
from featrace.view.text.names import label
from featrace.view.text.numbers import count, plain

ROWS = 3


def draw(scene: Scene, race: NamedRace) -> Node:
    dataset, about = race.dataset, data_sets.describe(scene)
    first = slice(ROWS)

    def line(name: str, cells: list[float], levels: tuple[str, ...] | None) -> Node:
        texts = [
            "–"
            if isnan(cell)
            else shortened(label(race, levels[int(cell)]), 9)
            if levels
            else plain(cell, 5)
            for cell in cells
        ]
        title: list[Node] = [h.b[label(race, name)], " ", h.span(".hint")[about.meanings.get(name)]]
        return h.tr[h.th(scope="row")[title], (h.td[text] for text in texts)]

    def part(title: str) -> Node:
        return h.tr(".part")[
            h.th(scope="col")[title],
            (h.th(scope="col")[_("row {n}", n=n)] for n in dataset.row_numbers[first].tolist()),
        ]

    features = [
        line(name, dataset.cells(feature, first, gaps=True).tolist(), dataset.levels.get(name))
        for feature, name in enumerate(dataset.names)
    ]
    title = _("The data")
    close = button(_("Close"), "first-rows", "", "quiet", key="close")
    return h.section("#details.card.first-rows", tabindex=0, aria_label=title)[
        row(h.h3[title], close, classes="apart"),
        hint(
            _(
                "The first {shown} of {n} {rows}.",
                shown=ROWS,
                n=count(len(dataset.y)),
                rows=about.rows,
            )
        ),
        h.table[
            h.tbody[
                part(_("To predict")),
                line(dataset.target, dataset.y[first].tolist(), dataset.classes),
            ],
            h.tbody[
                h.tr(".part")[
                    h.th(colspan=ROWS + 1, scope="rowgroup")[_("The features to choose from")]
                ],
                features,
            ],
        ],
    ]
