"""Results as HTML for a notebook."""

import htpy as h

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import notes
from featrace.view.html.results.paths import paths


def race_view(race: NamedRace, honest: Honest) -> str:
    return str(h.div(".featrace")[paths(race), h.ul[(h.li[str(note)] for note in notes(race))]])


def display(race: NamedRace, stylesheet: str) -> str:
    return race_view(race, Honest({}, None))
