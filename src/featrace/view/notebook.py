"""A finished race as HTML for a notebook."""

import htpy as h
from markupsafe import Markup

from featrace.lab.contest import Contest
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.view import board
from featrace.view.report import notes
from featrace.view.slots import Filler, html


def display(contest: Contest, stylesheet: str) -> str:
    scene = Scene(Session(State(step=contest.race.steps), embed=True), contest)
    fill = Filler(board.slots(scene), live=False)
    return html(
        h.style[Markup(stylesheet)],
        h.div(".featrace.notebook")[
            h.div(".board")[board.skeleton(scene, fill)],
            h.ul[(h.li[note] for note in notes(contest))],
        ],
    )
