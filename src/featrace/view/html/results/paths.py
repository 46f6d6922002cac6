"""Each method's moves, and the model that they end on."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.analysis.ranking import figure, ranking_rule
from featrace.messages import _
from featrace.view.html.chart import Axis, Plot, legend, score_title
from featrace.view.html.widgets import method_label
from featrace.view.text import moves
from featrace.view.text.names import method_name
from featrace.view.text.numbers import value


def paths(race: NamedRace) -> Node:
    return h.ul(".paths")[
        (
            h.li(data_method=method)[method_label(method), " ", _path(race, method)]
            for method in race.tracks
        )
    ]


def path_chart(race: NamedRace) -> Node:
    """The score of each model that a method held, against its size."""
    rule = ranking_rule(race)
    lines = {
        method: ([len(look.features) for look in looks], [figure(race, look) for look in looks])
        for method, looks in race.tracks.items()
        if looks
    }
    sizes, scores = ([n for line in lines.values() for n in line[axis]] for axis in (0, 1))
    x = Axis.whole(_("Features in the model"), int(min(sizes)), int(max(sizes)))
    plot = Plot(x, Axis.around(score_title(rule), scores))
    marks = [
        [plot.line(across, up, method), plot.dots(across[-1:], up[-1:], f"{method} now")]
        for method, (across, up) in lines.items()
    ]
    description = " ".join(
        _(
            "{method} goes from {start} to {end}, at size {n}.",
            method=method_name(method),
            start=value(rule, up[0]),
            end=value(rule, up[-1]),
            n=across[-1],
        )
        for method, (across, up) in lines.items()
    )
    return h.figure[
        plot.figure(description, plot.layer(marks)),
        legend((f"line {method}", method_name(method)) for method in lines),
    ]


def _path(race: NamedRace, method: str) -> Node:
    if not race.tracks[method]:
        return str(cannot_start(race))
    start, *made = moves.path(race, method, race.steps)
    return [
        " ".join(start),
        ([" ", h.span["→ ", h.b[move], f" {figure}"]] for move, figure in made),
    ]
