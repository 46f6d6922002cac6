"""Every model as a dot, size across and score up, with the methods' paths among them."""

from collections.abc import Mapping, Sequence

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab.model_map import ModelMap
from featrace.messages import _
from featrace.view.html.chart import Axis, Plot, legend
from featrace.view.html.slots import Slot, Slots
from featrace.view.text import numbers
from featrace.view.text.names import feature_list, method_name, rule_name

Stop = tuple[frozenset[int], float]  # a model and its value


def draw(
    model_map: ModelMap, zoom: bool, paths: Mapping[str, Sequence[Stop]], own: Stop | None
) -> Node:
    plot = _plot(model_map, zoom)

    def points(stops: Sequence[Stop]) -> tuple[list[float], list[float]]:
        return [model_map.place(model) for model, _value in stops], [value for _m, value in stops]

    best = points([(best.features, best.value) for best in model_map.found.best])
    marks = [_crowd(plot, model_map), plot.dots(*best, "best")]
    for method, stops in paths.items():
        marks += [
            plot.line(*points(stops), method),
            plot.dots(*points(stops[-1:]), f"{method} now"),
        ]
    you: Node = None
    if own:
        marks.append(plot.dots(*points([own]), "you"))
        if 0 <= plot.y.share([own[1]])[0] <= 1:
            you = plot.label(model_map.place(own[0]), own[1], _("You"), "you")
    description = _(
        "Score against size. The best of all has {n} features and scores {value}. "
        "Use the arrow keys to visit the models.",
        n=model_map.top.size,
        value=score(model_map, model_map.top.value),
    )
    touch = h.div("#model-map.touch", tabindex=0, role="application", aria_label=description)
    keys = [("dots best", _("best of its size")), ("dots you", _("You"))]
    return [
        plot.figure(description, plot.layer(marks, h.path("#marker.dots.marker")), you, area=touch),
        legend([*((f"line {method}", method_name(method)) for method in paths), *keys]),
        h.p("#readout.readout", aria_live="polite"),
    ]


def caption(race: NamedRace, model_map: ModelMap) -> str:
    if model_map.found.listed is not None:
        text = _("Each dot is one model, nudged sideways to be seen.")
    elif model_map.found.spread is not None:
        text = _("A thin line spans all the models of a size, and a thick one their middle half.")
    else:
        text = _("Only the best of each size is drawn: most others were ruled out without a fit.")
    borrowed = _("A model has no p-value of its own, so they are ranked by CV R².")
    return text if model_map.judge is race.judge else f"{text} {borrowed}"


def pointer_slots(race: NamedRace, model_map: ModelMap, zoom: bool, point: int | None) -> Slots:
    if point is None:
        invitation = _("Point at a dot, or use the arrow keys on the chart, to see its features.")
        return {"marker": Slot(None, {"d": False}), "readout": Slot(invitation)}
    features, value = model_map.model(point), float(model_map.values[point])
    names = feature_list(race, features) if features else _("no features")
    rank = model_map.rank(features, value)
    place = _("rank {rank}", rank=numbers.count(rank)) if rank else _("best of its size")
    marker = _plot(model_map, zoom).spots(model_map.across[[point]], [value])
    readout = f"{rule_name(model_map.judge.rule)} {score(model_map, value)}, {place}: {names}"
    return {"marker": Slot(None, {"d": marker}), "readout": Slot(readout)}


def score(model_map: ModelMap, value: float | None) -> str:
    """One more digit than on the tracks, since the best models are close."""
    digits = 4 if model_map.judge.rule.higher_is_better else 2
    return "–" if value is None else numbers.fixed(value, digits)


def _plot(model_map: ModelMap, zoom: bool) -> Plot:
    (left, right), (bottom, top) = model_map.bounds(zoom)
    sizes = Axis.whole(_("Features in the model"), *model_map.size_range)
    better = _("{rule} (better is up)", rule=rule_name(model_map.judge.rule))
    return Plot(sizes._replace(start=left, end=right), Axis(better, bottom, top))


def _crowd(plot: Plot, model_map: ModelMap) -> Node:
    """Every model if they are few; otherwise the range and the middle half of each size."""
    found = model_map.found
    if found.listed is not None:
        return plot.dots(model_map.across, model_map.values, "crowd")
    if found.spread is None:
        return None
    sizes, (worst, lower, _median, upper, best) = [one.size for one in found.best], found.spread.T
    return [plot.uprights(sizes, worst, best, "range"), plot.uprights(sizes, lower, upper, "half")]
