"""Where a chip's number comes from: the fold scores, and the points behind them."""

from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis import diagnostics
from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.plain_text import shortened
from featrace.view.html.chart import Axis, Plot
from featrace.view.html.widgets import button, grid, hint, row, working
from featrace.view.text.names import label, listed, method_name, quoted
from featrace.view.text.numbers import fixed, percent, signed

RELATED, TWINS = 0.5, 0.9  # correlations at which a companion is shown, and is also held fixed


def draw(scene: Scene, race: NamedRace) -> Node:
    assert scene.state.chip is not None
    method, feature = scene.state.chip
    look, name = scene.look(method), race.dataset.names[feature]
    others = look.features - {feature} if look else frozenset()
    meaning = data_sets.describe(scene).meanings.get(name)
    title = _(
        "{name} on the {method} track", name=quoted(label(race, name)), method=method_name(method)
    )
    close = button(_("Close"), "chip", f"{method}:{feature}", "quiet", key="close")
    if scene.results.worth_a_wait:
        return _card(title, close, working(_("Fitting the models…")))
    scored = look and feature not in look.undetermined
    return _card(
        title,
        close,
        hint(f"{label(race, name)}: {meaning}") if meaning else None,
        h.div(".plots", data_colour=method)[_plots(race, feature, others)],
        _fold_table(race, feature, others) if scored else None,
    )


def _card(title: str, close: Node, *content: Node) -> Node:
    heading = row(h.h3[title], close, classes="apart")
    return h.section("#details.card", tabindex=0, aria_label=title)[heading, content]


def _fold_table(race: NamedRace, feature: int, others: frozenset[int]) -> Node:
    without, within = (race.fold_scores(model) for model in (others, others | {feature}))
    lines = [(str(fold + 1), *pair) for fold, pair in enumerate(zip(without, within, strict=True))]
    lines.append((_("Mean"), without.mean(), within.mean()))
    rows = [(title, fixed(a, 4), fixed(b, 4), signed(b - a)) for title, a, b in lines]
    titles = [_("Fold"), _("R² without"), _("R² with"), _("Gain")]
    if race.rule.held_out:
        note = _("The mean gain is the chip's number; for a removal, its sign is turned round.")
    else:
        note = _("These are the folds behind CV R². The chip itself shows the chosen rule.")
    pooled = _("The folds' errors are pooled, so each is set against the whole target's spread.")
    return [
        grid(_("Fold scores"), titles, rows),
        hint(note, pooled if race.family.pooled else ""),
    ]


def _plots(race: NamedRace, feature: int, others: frozenset[int]) -> Node:
    dataset, rows = race.dataset, diagnostics.shown_rows(race)
    name, values = dataset.names[feature], dataset.cells(feature, rows, gaps=True)
    if name in dataset.levels:
        return _by_level(dataset.levels[name], values, dataset.y[rows], (name, dataset.target))
    titles = label(race, name), label(race, dataset.target)
    plots = [_beside(race, feature, others)] if others else []  # this one is the chip's number
    if dataset.classes:  # a straight line through noes and yeses would mislead
        classes = [label(race, one) for one in dataset.classes]
        plots.append(_by_level(classes, dataset.y[rows], values, titles[::-1]))
    else:
        plots.append(_scatter(values, dataset.y[rows], titles, _("On its own.")))
    other, correlation = diagnostics.companion(race, feature) or (feature, 0.0)
    if abs(correlation) > RELATED:
        partner = dataset.names[other]
        caption = _("It moves with {other}.", other=quoted(label(race, partner)))
        partners = dataset.cells(other, rows, gaps=True)
        plots.append(_scatter(values, partners, (titles[0], label(race, partner)), caption))
        if abs(correlation) > TWINS and other not in others:
            lead = _("If {other} were in the model too.", other=quoted(label(race, partner)))
            plots.append(_beside(race, feature, others | {other}, lead))
    return plots


def _beside(race: NamedRace, feature: int, others: frozenset[int], lead: str = "") -> Node:
    """An added-variable plot: a slope here is what the feature adds to those others."""
    dataset, left = race.dataset, diagnostics.leftovers(race, feature, others)
    name, target = label(race, dataset.names[feature]), label(race, dataset.target)
    beside = [quoted(label(race, other)) for other in race.named(others)]
    lead = lead or _("Beside {others}.", others=listed(beside))
    caption = _(
        "The others predict {share} of {name}. “What is left” is what they cannot "
        "predict, and only a slope there can help.",
        share=percent(min(left.explained, 1)),
        name=quoted(name),
    )
    x_title, y_title = (_("what is left of {name}", name=n) for n in (name, target))
    return _scatter(left.feature, left.target, (x_title, y_title), lead, caption)


def _scatter(xs: Floats, ys: Floats, titles: tuple[str, str], lead: str, more: str = "") -> Node:
    known = ~np.isnan(xs + ys)
    xs, ys = xs[known], ys[known]
    plot = Plot(Axis.around(titles[0], xs), Axis.around(titles[1], ys))
    across, up = plot.x.share(xs), plot.y.share(ys)  # shares, whose squares cannot overflow
    dx, dy = across - across.mean(), up - up.mean()
    slope = dx @ dy / (dx @ dx or 1)
    r = dx @ dy / ((dx @ dx * (dy @ dy)) ** 0.5 or 1)
    ends = up.mean() + slope * (np.array([0.0, 1.0]) - across.mean())
    trend = plot.line(
        [plot.x.start, plot.x.end], plot.y.start + ends * (plot.y.end - plot.y.start), "trend"
    )
    summary = _("Correlation {r}.", r=fixed(r, 3 if abs(r) > 0.99 else 2))
    description = _("Scatter plot of {y} against {x}.", y=titles[1], x=titles[0])
    return h.figure[
        plot.figure(f"{description} {summary}", plot.layer(plot.dots(xs, ys, "cloud"), trend)),
        h.figcaption[h.b[lead], f" {summary} {more}"],
    ]


def _by_level(levels: Sequence[str], level: Floats, ys: Floats, titles: tuple[str, str]) -> Node:
    level, ys = level[~np.isnan(ys)], ys[~np.isnan(ys)]
    labels = [(float(place), shortened(text, 10)) for place, text in enumerate(levels)]
    x = Axis(titles[0], -0.5, len(levels) - 0.5, labels if len(levels) <= 4 else [])
    plot = Plot(x, Axis.around(titles[1], ys))
    nudged = level + (np.arange(len(level)) * 0.618 % 1 - 0.5) * 0.4
    means = [
        f"{text}: {ys[level == place].mean():.4g}"
        for place, text in enumerate(levels)
        if (level == place).any()
    ]
    caption = _("Mean by level: {means}.", means=listed(means, most=8))
    return h.figure[
        plot.figure(caption, plot.layer(plot.dots(nudged, ys, "cloud"))), h.figcaption[caption]
    ]
