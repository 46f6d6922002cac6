"""What a model's predictions miss by."""

import htpy as h
from htpy import Node

from featrace.analysis import diagnostics
from featrace.analysis.named_race import NamedRace
from featrace.messages import _
from featrace.view.html.chart import Axis, Plot
from featrace.view.html.widgets import hint
from featrace.view.text.names import label
from featrace.view.text.numbers import count
from featrace.view.text.tables import figure


def residual_plot(race: NamedRace, features: frozenset[int]) -> Node:
    fitted, residuals = diagnostics.residuals(race, features)
    if race.dataset.classes:
        across = _("Predicted chance of {event}", event=race.dataset.classes[1])
        advice = _(
            "The upper band is the rows where it happened, and the lower band the rest. "
            "A dot far from the line is a confident mistake."
        )
    else:
        across = _("Predicted {target}", target=label(race, race.dataset.target))
        advice = _(
            "Look for an even band around zero. A curve or a funnel means that the model "
            "misses something, and that its standard errors may be off."
        )
    plot = Plot(Axis.around(across, fitted), Axis.around(_("Actual minus predicted"), residuals))
    zero = plot.line([plot.x.start, plot.x.end], [0, 0], "trend")
    extent = _(
        "The residuals of {shown} of the {rows} rows are drawn. They run from {low} to {high}.",
        shown=count(len(fitted)),
        rows=count(len(race.dataset.y)),
        low=figure(float(residuals.min()), 3),
        high=figure(float(residuals.max()), 3),
    )
    sampled = len(fitted) < len(race.dataset.y)
    return h.figure(".residuals")[
        plot.figure(extent, plot.layer(zero, plot.dots(fitted, residuals, "cloud"))),
        hint(advice, extent if sampled else ""),
    ]
