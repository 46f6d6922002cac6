"""Each method's moves, and the model that they end on."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.view.html.widgets import method_label
from featrace.view.text import moves


def paths(race: NamedRace) -> Node:
    return h.ul(".paths")[
        (
            h.li(data_method=method)[method_label(method), " ", _path(race, method)]
            for method in race.tracks
        )
    ]


def _path(race: NamedRace, method: str) -> Node:
    if not race.tracks[method]:
        return str(cannot_start(race))
    start, *made = moves.path(race, method, race.steps)
    return [
        " ".join(start),
        ([" ", h.span["→ ", h.b[move], f" {figure}"]] for move, figure in made),
    ]
