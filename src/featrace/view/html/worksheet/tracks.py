"""A race's chips as a table for paper: a row for each feature, and a column for each method."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.messages import _
from featrace.view.text.names import labels, method_name
from featrace.view.text.numbers import chip_numbers

MOST_ROWS = 12  # with more features, the table is set in two halves, side by side
NAME_LETTERS = 34


def tracks(race: NamedRace, step: int, *, marked: bool = False) -> Node:
    """It shows no path and, unless `marked`, no next move."""
    names = labels(race)
    methods = [method for method, looks in race.tracks.items() if looks]
    columns = [_chips(race, method, step, marked) for method in methods]

    def table(features: range) -> Node:
        return h.table(".chips-table")[
            h.thead[
                h.tr[
                    h.th(scope="col")[_("Feature")],
                    (h.th(scope="col")[method_name(method)] for method in methods),
                ]
            ],
            h.tbody[
                (
                    h.tr[
                        h.th(scope="row")[h.small[feature + 1], " ", _short(names[feature])],
                        (chips[feature] for chips in columns),
                    ]
                    for feature in features
                )
            ],
        ]

    count = len(names)
    if count <= MOST_ROWS:
        return h.div(".halves")[table(range(count))]
    half = (count + 1) // 2
    return h.div(".halves.two")[table(range(half)), table(range(half, count))]


def height(race: NamedRace) -> int:
    """About how many lines of text the table is high."""
    names = labels(race)
    if len(names) <= MOST_ROWS:
        return len(names)
    return (len(names) + 1) // 2 * (2 if max(map(len, names)) > NAME_LETTERS // 3 else 1)


def _chips(race: NamedRace, method: str, step: int, marked: bool) -> list[Node]:
    look = race.look(method, step)
    assert look is not None
    return [
        h.td(
            class_={
                "in": feature in look.features,
                "barred": feature not in look.legal,
                "move": marked and feature == look.move,
            }
        )[
            h.i["✓ "] if feature in look.features else None,
            number if feature in look.legal else f"({number})",
        ]
        for feature, number in enumerate(chip_numbers(race.judge, look))
    ]


def _short(name: str) -> str:
    """Long names often differ only at their ends, so it is the middle that goes."""
    half = NAME_LETTERS // 2
    return name if len(name) <= NAME_LETTERS else f"{name[:half]}…{name[1 - half :]}"
