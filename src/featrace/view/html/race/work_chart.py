"""The race as a picture: CV R² against models scored, a line for each method."""

from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.chart import Axis, Plot, legend
from featrace.view.html.widgets import card, hint
from featrace.view.text.names import method_name
from featrace.view.text.numbers import fixed


def draw(scene: Scene, race: NamedRace) -> Node:
    paths = {}
    for method, looks in race.tracks.items():
        if seen := looks[: scene.state.step + 1]:
            # A model is reached by the look before it; the line ends with the look on screen.
            work = [1, *(look.models_scored for look in seen)]
            paths[method] = work, [*(look.cv_r2 for look in seen), seen[-1].cv_r2]
    most = max(work[-1] for work, _scores in paths.values())
    scores = [score for _work, line in paths.values() for score in line]
    plot = Plot(Axis(_("Models scored"), 0, most * 1.04), Axis.around(_("CV R²"), scores))
    marks = [
        [plot.line(work, line, method), plot.dots(work[:-1], line[:-1], method)]
        for method, (work, line) in paths.items()
    ]
    description = " ".join(
        _(
            "{method} goes from {start} to {end} in {n} models.",
            method=method_name(method),
            start=fixed(line[0]),
            end=fixed(line[-1]),
            n=work[-1],
        )
        for method, (work, line) in paths.items()
    )
    return card(
        _("The race as a picture"),
        plot.figure(description, plot.layer(marks)),
        legend((f"line {method}", method_name(method)) for method in paths),
        hint(
            _("Each dot is a model that a method held. Higher is better; further left is cheaper.")
        ),
    )
