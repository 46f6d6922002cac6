"""The models of each size: their errors, and the size that each yardstick would choose."""

from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis.sizes import BEST, ONE_SE, SizedModel, SizePaths
from featrace.engine.rules import RULES, Rule
from featrace.messages import _
from featrace.view.html.chart import Axis, Plot, captioned, legend, score_title
from featrace.view.html.widgets import grid, hint
from featrace.view.text import numbers
from featrace.view.text.names import method_name, rule_name
from featrace.view.text.sizes import (
    detour_summary,
    detour_table,
    how_chosen,
    size_choices,
    size_table,
)


def chosen_sizes(sizes: SizePaths, rule: Rule) -> Node:
    """`rule` is the one that chose each size's models."""
    return [h.p[" ".join(size_choices(sizes))], hint(how_chosen(sizes, rule))]


def size_charts(sizes: SizePaths, rule: Rule) -> Node:
    criteria = (_criterion(sizes, RULES[name]) for name in sizes.leading[0].criteria)
    return [
        h.div(".plots.pair")[_errors(sizes), _beside_the_best(sizes, rule)],
        h.div(".plots.small")[criteria],
    ]


def models_by_size(names: Sequence[str], sizes: SizePaths) -> Node:
    title = size_title(sizes)
    return [
        grid(title, *size_table(names, sizes), "listing"),
        hint(_("★ marks the size that each yardstick chooses.")),
    ]


def detours(names: Sequence[str], sizes: SizePaths, rule: Rule) -> Node:
    if BEST not in sizes.paths:
        return None
    titles, rows = detour_table(names, sizes, rule.name)
    table = grid(_("Where Forward and Backward miss the best"), titles, rows, "listing")
    return [h.p[detour_summary(sizes)], table if rows else None]


def size_title(sizes: SizePaths) -> str:
    leader = next(iter(sizes.paths))
    if leader == BEST:
        return _("The best model of each size")
    return _("{method}'s model of each size", method=method_name(leader))


def _drawn(path: Sequence[SizedModel], sizes: SizePaths) -> list[SizedModel]:
    """The empty model would flatten the rest of a curve, so it is drawn only if it is chosen."""
    return [m for m in path if m.size or 0 in sizes.choices.values()]


def _size_axis(sizes: SizePaths) -> Axis:
    drawn = [model.size for path in sizes.paths.values() for model in _drawn(path, sizes)]
    return Axis.whole(_("Features in the model"), min(drawn), max(drawn))


def _errors(sizes: SizePaths) -> Node:
    models, choices = _drawn(sizes.leading, sizes), sizes.choices
    across = [model.size for model in models]
    training = np.array([1 - model.training_r2 for model in models])
    held_out = np.array([1 - model.cv_r2 for model in models])
    spread = np.array([model.standard_error for model in models])
    lows, highs = held_out - spread, held_out + spread
    plot = Plot(_size_axis(sizes), Axis.around(_("Error: 1 − R²"), [*training, *lows, *highs]))
    lowest, simplest = across.index(choices["cv"]), across.index(choices[ONE_SE])
    marks = [
        plot.uprights(across, lows, highs, "range"),
        plot.line([plot.x.start, plot.x.end], [highs[lowest]] * 2, "cut"),
        plot.line(across, training, "training hue-3"),
        plot.line(across, held_out, "held-out"),
        plot.dots([across[simplest]], [held_out[simplest]], "one-se"),
        plot.dots([across[lowest]], [held_out[lowest]], "chosen"),
    ]
    description = _(
        "Training error goes from {first} to {last}. Held-out error is lowest at size {best}, "
        "and within one standard error of that from size {simplest}.",
        first=numbers.fixed(training[0]),
        last=numbers.fixed(training[-1]),
        best=choices["cv"],
        simplest=choices[ONE_SE],
    )
    keys = [
        ("line training hue-3", _("training")),
        ("line held-out", _("held out")),
        ("dots chosen", _("lowest")),
        ("dots one-se", _("simplest within one standard error")),
    ]
    title = _("Training and held-out error")
    return captioned(title, plot.figure(description, plot.layer(marks)), legend(keys))


def _beside_the_best(sizes: SizePaths, rule: Rule) -> Node:
    lines = {
        name: points
        for name, path in sizes.paths.items()
        if (points := [(m.size, m.value) for m in _drawn(path, sizes) if m.value is not None])
    }
    if not lines:
        return None
    values = [value for points in lines.values() for _size, value in points]
    plot = Plot(_size_axis(sizes), Axis.around(score_title(rule), values))
    marks, keys, summaries = [], [], []
    for name, points in sorted(lines.items(), key=lambda line: line[0] == BEST):
        across, up = zip(*points, strict=True)
        who = _("Best subset") if name == BEST else method_name(name)
        marks.append(plot.dots(across, up, BEST) if name == BEST else plot.line(across, up, name))
        keys.append((f"dots {BEST}" if name == BEST else f"line {name}", who))
        size, value = (max if rule.higher_is_better else min)(points, key=lambda point: point[1])
        summaries.append(_best_at(who, size, numbers.value(rule, value)))
    figure = plot.figure(" ".join(summaries), plot.layer(marks))
    return captioned(_("Each method's model of each size"), figure, legend(keys))


def _criterion(sizes: SizePaths, rule: Rule) -> Node:
    models = _drawn(sizes.leading, sizes)
    points = {m.size: value for m in models if (value := m.criteria[rule.name]) is not None}
    if not points:
        return None
    across, up, best = list(points), list(points.values()), sizes.choices[rule.name]
    plot = Plot(_size_axis(sizes), Axis.around(score_title(rule), up))
    marks = [plot.line(across, up, "held-out"), plot.dots([best], [points[best]], "chosen")]
    description = _best_at(rule_name(rule), best, numbers.value(rule, points[best]))
    title = _("Best size: {n}", n=best)
    return captioned(title, plot.figure(description, plot.layer(marks)))


def _best_at(name: str, size: int, value: str) -> str:
    return _("{name} is at its best at size {n}, with {value}.", name=name, n=size, value=value)
