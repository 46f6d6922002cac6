"""The lasso's coefficients as its penalty eases, and the two points that the folds choose."""

from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node

from featrace.engine.arrays import Floats
from featrace.engine.lasso.penalty import Choice, Lasso
from featrace.messages import _
from featrace.plain_text import shortened
from featrace.view.html.chart import Axis, Plot, captioned, legend
from featrace.view.text.names import listed
from featrace.view.text.numbers import fixed, percent

HUES = 8  # the lines that get a colour of their own, and a name
MOST_LINES, MOST_KNOTS = 40, 120
LABEL_GAP = 0.085  # of the chart's height


def lasso_story(names: Sequence[str], path: Lasso) -> Node:
    order = listed([names[feature] for feature in path.entry_order], most=6)
    entering = _("As the penalty eases, features enter in this order: {order}.", order=order)
    shrinks = _("The lasso shrinks every coefficient with a penalty, some of them to zero.")
    return h.p[" ".join([shrinks, entering if order else "", _choices(path)])]


def lasso_charts(columns: Sequence[str], path: Lasso) -> Node:
    labels = [(quarter / 4, percent(quarter / 4)) for quarter in range(5)]
    x = Axis(_("Size of the coefficients, out of their size with no penalty"), 0, 1, labels)
    knots = np.linspace(0, len(path.alphas) - 1, min(len(path.alphas), MOST_KNOTS)).round()
    drawn = knots.astype(int).tolist()
    return h.div(".plots.pair")[_coefficients(columns, path, x, drawn), _scores(path, x, drawn)]


def _shares(path: Lasso) -> Floats:
    """Of each knot. On this scale the coefficients run straight from one knot to the next."""
    penalised = path.coefficients[0] == 0
    sizes: Floats = np.abs(path.coefficients[:, penalised]).sum(axis=1)
    return sizes / (float(sizes[-1]) or 1.0)


def _share_at(path: Lasso, choice: Choice) -> float:
    return float(np.interp(choice.alpha, path.alphas[::-1], _shares(path)[::-1]))


def _choices(path: Lasso) -> str:
    return _(
        "CV R² is highest, at {score}, with the coefficients at {share} of their full size. "
        "It is still within one standard error at {smaller}.",
        score=fixed(path.best.cv_r2),
        share=percent(_share_at(path, path.best)),
        smaller=percent(_share_at(path, path.one_se)),
    )


def _coefficients(columns: Sequence[str], path: Lasso, x: Axis, knots: list[int]) -> Node:
    ends, picked = path.coefficients[-1], path.best.fitted.slopes != 0
    largest = sorted(range(len(ends)), key=lambda c: (not picked[c], -abs(ends[c])))[:MOST_LINES]
    named = sorted(largest[:HUES], key=lambda column: ends[column])
    hues = {column: f"hue-{place}" for place, column in enumerate(named)}
    heights, across = path.coefficients[knots], _shares(path)[knots]
    plot = Plot(x, Axis.around(_("Standardised coefficient"), heights[:, largest].ravel()))
    lines = [
        plot.line(
            across,
            heights[:, c],
            f"{'picked' if picked[c] else 'unpicked'} {hues.get(c, 'unnamed')}",
        )
        for c in reversed(largest)
    ]
    lines.append(plot.uprights([_share_at(path, path.best)], [plot.y.start], [plot.y.end], "cut"))
    description = _(
        "With no penalty, the standardised coefficients include {some}.",
        some=listed([f"{columns[c]} {fixed(ends[c], 2)}" for c in largest[:HUES]], most=HUES),
    )
    keys = [
        ("line picked", _("picked")),
        ("line unpicked", _("left out")),
        ("line cut", _("best")),
    ]
    figure = plot.figure(description, plot.layer(lines), _labels(columns, ends, plot, hues))
    title = _("Each coefficient") if len(ends) <= MOST_LINES else _("The largest coefficients")
    return captioned(title, h.div(".labelled")[figure], legend(keys))


def _labels(columns: Sequence[str], ends: Floats, plot: Plot, hues: dict[int, str]) -> Node:
    """Names at the ends of the coloured lines, in order, moved apart where they would touch."""
    named = list(hues)
    stairs = LABEL_GAP * (plot.y.end - plot.y.start) * np.arange(len(named))
    level = ends[named] - stairs  # the labels are far enough apart where this never falls
    spread = (np.maximum.accumulate(level) + np.minimum.accumulate(level[::-1])[::-1]) / 2
    heights = spread.clip(plot.y.start, plot.y.end - stairs[-1]) + stairs
    return [
        plot.label(1, y, _short(columns[c]), f"end {hues[c]}")
        for c, y in zip(named, heights, strict=True)
    ]


def _short(column: str) -> str:
    """Of a long `feature=level`, the level is what tells the lines apart."""
    return shortened(column if len(column) <= 10 else column.rpartition("=")[2], 10)


def _scores(path: Lasso, x: Axis, knots: list[int]) -> Node:
    across, curve, errors = _shares(path)[knots], path.curve[knots], path.curve_errors[knots]
    lows, highs = curve - errors, curve + errors
    best, one_se = ((_share_at(path, one), one.cv_r2) for one in (path.best, path.one_se))
    plot = Plot(x, Axis.around(_("CV R²"), [*lows, *highs, best[1]]))
    # The choices may lie between knots, where the curve is not straight.
    through = sorted([*zip(across.tolist(), curve.tolist(), strict=True), best, one_se])
    marks = [
        plot.line([*across, *across[::-1]], [*lows, *highs[::-1]], "band"),
        plot.line([x for x, _y in through], [y for _x, y in through], "held-out"),
        plot.dots([one_se[0]], [one_se[1]], "one-se"),
        plot.dots([best[0]], [best[1]], "chosen"),
    ]
    keys = [
        ("dots chosen", _("best")),
        ("dots one-se", _("simplest within one standard error")),
    ]
    figure = plot.figure(_choices(path), plot.layer(marks))
    return captioned(_("The score, give or take its standard error"), figure, legend(keys))
