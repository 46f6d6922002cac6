"""A finished race as HTML for a notebook."""

import htpy as h
from markupsafe import Markup

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import notes
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.view.html.race import board
from featrace.view.html.slots import Filler, html


def display(race: NamedRace, stylesheet: str) -> str:
    scene = Scene(Session(State(step=race.steps), embed=True), race)
    fill = Filler(board.slots(scene), live=False)
    return html(
        h.style[Markup(stylesheet)],
        h.div(".featrace.notebook")[
            h.div(".board")[board.skeleton(scene, fill)],
            h.ul[(h.li[str(note)] for note in notes(race))],
        ],
    )
