"""Who won, and where each method ended."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import RaceRecord
from featrace.messages import _
from featrace.view.html.widgets import grid
from featrace.view.text.standings import standings_table, story


def verdict(record: RaceRecord) -> Node:
    if not (sentences := story(record)):
        return None
    first, *rest = sentences
    return h.p[h.b[first], " ", " ".join(rest)]


def standings(race: NamedRace) -> Node:
    titles, lines = standings_table(race)
    rows: list[list[Node]] = [
        [h.b(class_=["method", method])[name], *cells]
        for method, (name, *cells) in zip(race.finals, lines, strict=True)
    ]
    return grid(_("Standings"), titles, rows, "listing")
